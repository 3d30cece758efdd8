package io.github.camelcollect.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class XmlAndAvroTest {
    private final ValueCodec codec =
            new ValueCodec(new StoredTypes(List.of(), getClass().getClassLoader()));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyKindOfNodeComesBackEqual(boolean namespaces) throws Exception {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
        parsers.setNamespaceAware(namespaces);
        String xml =
                "<?go now?><a xmlns='urn:a' xmlns:p='urn:p'><p:i id='1' p:n='&lt;'>x<![CDATA[<y>]]><!--c--></p:i><j xmlns=''/></a>";
        Document document = parsers.newDocumentBuilder().parse(new InputSource(new StringReader(xml)));
        NodeList all = (NodeList) XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate("/ | //node() | //@*", document, XPathConstants.NODESET);

        NodeList restored = (NodeList) roundTrip(all);

        assertThat(restored.getLength()).isEqualTo(all.getLength()).isGreaterThan(8);
        for (int i = 0; i < all.getLength(); i++) {
            Node node = all.item(i);
            assertThat(restored.item(i)).as("%s", node).matches(node::isEqualNode);
        }
    }

    @Test
    void aGenericRecordComesBackEqualWithItsSchema() {
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "acme.Reading", "fields": [
                  {"name": "device", "type": "string"},
                  {"name": "unit", "type": {"type": "enum", "name": "Unit", "symbols": ["C", "F"]}},
                  {"name": "mac", "type": {"type": "fixed", "name": "Mac", "size": 2}},
                  {"name": "raw", "type": "bytes"},
                  {"name": "tags", "type": {"type": "map", "values": "long"}},
                  {"name": "earlier", "type": {"type": "array", "items": ["null", "Reading"]}}]}""");
        GenericRecord inner = reading(schema, List.of());
        GenericRecord reading = reading(schema, Arrays.asList(null, inner));

        GenericRecord restored = (GenericRecord) roundTrip(reading);

        assertThat(restored).isEqualTo(reading);
        assertThat(restored.getSchema()).isEqualTo(schema);
        assertThat(GenericData.get().validate(schema, restored)).isTrue();
    }

    private static GenericRecord reading(Schema schema, List<?> earlier) {
        GenericRecord reading = new GenericData.Record(schema);
        reading.put("device", new Utf8("d"));
        reading.put("unit", new GenericData.EnumSymbol(schema.getField("unit").schema(), "F"));
        reading.put("mac", new GenericData.Fixed(schema.getField("mac").schema(), new byte[] {1, 2}));
        reading.put("raw", ByteBuffer.wrap(new byte[] {3}));
        reading.put("tags", Map.of("n", 1L));
        reading.put("earlier", earlier);
        return reading;
    }

    private Object roundTrip(Object value) {
        Output out = new Output();
        codec.write(out, value);
        return codec.read(new Input(out.toBytes()));
    }
}
