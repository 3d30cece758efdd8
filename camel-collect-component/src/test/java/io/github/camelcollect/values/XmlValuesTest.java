package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** DOM nodes come out as they were sent. */
class XmlValuesTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    private static Document parse(String xml) throws Exception {
        return DocumentBuilderFactory.newDefaultNSInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db"})
    void aNodeKeepsTheNamespacesAroundIt(String store) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1" + store).process(routes.out));
        Document shop = parse("<shop xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xmlns:t='urn:far'>"
                + "<shelf xmlns:t='urn:near'><item xsi:type='t:Book'/></shelf></shop>");
        routes.send("collect:x", shop.getElementsByTagName("item").item(0));

        Node item = (Node) ((List<?>) routes.out.nextBody()).get(0);
        assertThat(item.lookupNamespaceURI("t")).isEqualTo("urn:near");
    }

    @Test
    void parallelBranchesMaySendOneDocument() throws Exception {
        routes.start(r -> {
            r.from("direct:in").multicast().parallelProcessing().to("collect:x", "collect:x", "collect:x", "collect:x");
            r.from("collect:x").process(routes.out);
        });

        for (int run = 0; run < 30; run++) {
            routes.send("direct:in", parse("<r>" + "<i n='1'>ab</i>".repeat(2000) + "</r>"));
            assertThat((List<?>) routes.out.nextBody())
                    .extracting(copy -> ((Document) copy)
                            .getDocumentElement()
                            .getTextContent()
                            .length())
                    .containsExactly(4000, 4000, 4000, 4000);
        }
    }
}
