package io.github.camelcollect.internal.codec;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Attr;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/**
 * A DOM node as nested lists: its type, name, namespace and value, and then its attributes and children. Unlike XML text,
 * that also holds a lone attribute or text node, and nothing has to be parsed.
 */
final class DomNodes {
    private static final int FIRST_CHILD = 4;

    private DomNodes() {}

    static Object flatten(Object node) {
        return flatten((Node) node, 0);
    }

    static Object restore(Object flat) {
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
            document.setStrictErrorChecking(false);
            return restore((List<?>) flat, document);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<@Nullable Object> flatten(Node node, int depth) {
        // A node that was made without namespaces has no local name, and gets no namespace, not even the empty one.
        String namespace = node.getLocalName() == null ? null : Objects.requireNonNullElse(node.getNamespaceURI(), "");
        Object value = node instanceof Document document ? (Object) document.getXmlStandalone() : node.getNodeValue();
        List<@Nullable Object> flat =
                new ArrayList<>(Arrays.asList((int) node.getNodeType(), node.getNodeName(), namespace, value));
        for (Node part : Xml.partsOf(node)) {
            if (part.getNodeType() != Node.DOCUMENT_TYPE_NODE) {
                flat.add(flatten(part, part instanceof Attr ? depth : Values.deeper(depth)));
            }
        }
        return flat;
    }

    private static Node restore(List<?> flat, Document document) {
        String name = (String) flat.get(1);
        String namespace = (String) flat.get(2);
        String value = String.valueOf(flat.get(3));
        Node node = switch (((Integer) flat.get(0)).shortValue()) {
            case Node.DOCUMENT_NODE -> document;
            case Node.ELEMENT_NODE ->
                namespace == null ? document.createElement(name) : document.createElementNS(namespace, name);
            case Node.ATTRIBUTE_NODE ->
                namespace == null
                        ? document.createAttribute(name)
                        : document.createAttributeNS(namespace.isEmpty() ? null : namespace, name);
            case Node.TEXT_NODE -> document.createTextNode(value);
            case Node.CDATA_SECTION_NODE -> document.createCDATASection(value);
            case Node.COMMENT_NODE -> document.createComment(value);
            case Node.PROCESSING_INSTRUCTION_NODE -> document.createProcessingInstruction(name, value);
            default -> document.createDocumentFragment();
        };
        if (node instanceof Attr attribute) {
            attribute.setValue(value);
        } else if (node instanceof Document) {
            document.setXmlStandalone(Boolean.parseBoolean(value));
        }
        for (Object each : flat.subList(FIRST_CHILD, flat.size())) {
            Node child = restore((List<?>) each, document);
            if (child instanceof Attr attribute) {
                ((Element) node).setAttributeNode(attribute);
            } else {
                node.appendChild(child);
            }
        }
        return node;
    }
}
