package io.github.camelcollect.internal.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.xml.XMLConstants;
import org.w3c.dom.Attr;
import org.w3c.dom.Document;
import org.w3c.dom.DocumentType;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.w3c.dom.Text;

/** DOM nodes. */
public final class Xml {
    private Xml() {}

    /** Xerces builds its nodes as they are read, so parallel branches that share a document must read it in turn. */
    public static Object lockOf(Node node) {
        return Objects.requireNonNullElse(node.getOwnerDocument(), node);
    }

    /** The attributes of a node, and then its children. The text of an attribute is its value, and no child. */
    public static List<Node> partsOf(Node node) {
        List<Node> parts = new ArrayList<>();
        NamedNodeMap attributes = node.getAttributes();
        for (int i = 0; attributes != null && i < attributes.getLength(); i++) {
            parts.add(attributes.item(i));
        }
        for (Node child = node instanceof Attr ? null : node.getFirstChild();
                child != null;
                child = child.getNextSibling()) {
            parts.add(child);
        }
        return parts;
    }

    /** A clone would keep its whole document alive. XPath gives the first of several adjacent text nodes for all of them. */
    public static Node copy(Node node) {
        synchronized (lockOf(node)) {
            if (node instanceof Document || node instanceof DocumentType) {
                return node.cloneNode(true);
            }
            Document own = node.getOwnerDocument().getImplementation().createDocument(null, null, null);
            Node copy =
                    node instanceof Text text ? own.createTextNode(text.getWholeText()) : own.importNode(node, true);
            if (copy instanceof Element element) {
                for (Node outer = node.getParentNode(); outer instanceof Element; outer = outer.getParentNode()) {
                    inheritNamespaces(outer.getAttributes(), element);
                }
            }
            return copy;
        }
    }

    /** Whether a node is still as it was when it was copied. */
    public static boolean isEqual(Node copy, Node node) {
        synchronized (lockOf(node)) {
            synchronized (lockOf(copy)) {
                return copy.isEqualNode(node);
            }
        }
    }

    /** A prefix may be used in a value, as in {@code xsi:type="t:Book"}, where no serializer sees that it is needed. */
    private static void inheritNamespaces(NamedNodeMap attributes, Element element) {
        for (int i = 0; i < attributes.getLength(); i++) {
            String name = attributes.item(i).getNodeName();
            if ((name.equals("xmlns") || name.startsWith("xmlns:")) && !element.hasAttribute(name)) {
                element.setAttributeNS(
                        XMLConstants.XMLNS_ATTRIBUTE_NS_URI,
                        name,
                        attributes.item(i).getNodeValue());
            }
        }
    }
}
