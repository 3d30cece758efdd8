package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.time.Instant;
import java.util.List;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecordBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Avro's records in a database. The classes here have the form that Avro's compiler gives them. */
class StoredAvroTest {
    private static final String EACH = "collect:x?mode=count&count=1&combine=first";
    private static final String OWN_TYPES = "&storedTypes=io.github.camelcollect.storage";
    private static final Schema READING = new Schema.Parser().parse("""
            {"type": "record", "name": "acme.Reading", "fields": [
              {"name": "device", "type": "string"},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
              {"name": "unit", "type": {"type": "enum", "name": "Unit", "symbols": ["C", "F"]}},
              {"name": "mac", "type": {"type": "fixed", "name": "Mac", "size": 2}},
              {"name": "earlier", "type": {"type": "array", "items": "Reading"}}]}""");

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    public enum Unit implements GenericEnumSymbol<Unit> {
        C,
        F;

        @Override
        public Schema getSchema() {
            return READING.getField("unit").schema();
        }
    }

    public static final class Mac extends SpecificFixed {
        private static final long serialVersionUID = 1L;

        @Override
        public Schema getSchema() {
            return READING.getField("mac").schema();
        }

        @Override
        public void writeExternal(java.io.ObjectOutput out) {}

        @Override
        public void readExternal(java.io.ObjectInput in) {}
    }

    public static final class Reading extends SpecificRecordBase {
        private static final long serialVersionUID = 1L;

        /** A test changes this as a deployment would. */
        private static volatile Schema deployed = READING;

        private final transient Schema schema = deployed;
        private final transient Object[] fields = new Object[schema.getFields().size()];

        @Override
        public Schema getSchema() {
            return schema;
        }

        @Override
        public Object get(int field) {
            return fields[field];
        }

        @Override
        public void put(int field, Object value) {
            fields[field] = value;
        }
    }

    private static Reading reading(Reading... earlier) {
        Reading reading = new Reading();
        Mac mac = new Mac();
        mac.bytes(new byte[] {1, 2});
        reading.put("device", "d");
        reading.put("at", Instant.ofEpochMilli(5));
        reading.put("unit", Unit.F);
        reading.put("mac", mac);
        reading.put("earlier", List.of(earlier));
        return reading;
    }

    @Test
    void aGeneratedRecordComesBackAsItsClass() throws Exception {
        Routes node = nodes.start(Db.H2.create(), EACH + OWN_TYPES);
        node.send("collect:x", reading(reading()));

        Reading restored = (Reading) node.out.nextBody();
        assertThat(List.of(restored.get("device"), restored.get("at"), restored.get("unit")))
                .containsExactly("d", Instant.ofEpochMilli(5), Unit.F);
        assertThat(((Mac) restored.get("mac")).bytes()).containsExactly(1, 2);
        assertThat((List<?>) restored.get("earlier")).singleElement().isInstanceOf(Reading.class);
    }

    @Test
    void aGeneratedRecordNeedsStoredTypesLikeAnyClassOfTheApplication() throws Exception {
        Routes node = nodes.start(Db.H2.create(), EACH);
        assertThat(node.trySend("collect:x", reading()).getException())
                .hasMessageContainingAll(Reading.class.getName(), "storedTypes");
    }

    @Test
    void aDeploymentMayAddAndRenameFieldsButOneThatDropsAValueParksItsSet() throws Exception {
        Routes node =
                nodes.start(Db.H2.create(), "collect:x?mode=manual&combine=first&correlate=header.id" + OWN_TYPES);
        List.of(1, 2).forEach(id -> node.send("collect:x", reading(), "id", id));
        try {
            Reading.deployed = new Schema.Parser().parse(READING.toString().replace("{\"name\":\"device\"", """
                    {"name": "floor", "type": "int", "default": 3}, {"name": "sensor", "aliases": ["device"]"""));
            node.send("collect:x?action=complete", null, "id", 1);
            Reading restored = (Reading) node.out.nextBody();
            assertThat(List.of(restored.get("floor"), restored.get("sensor"))).containsExactly(3, "d");

            Reading.deployed = new Schema.Parser().parse(READING.toString().replace("device", "sensor"));
            node.send("collect:x?action=complete", null, "id", 2);
            assertThat(TestNodes.awaitParked(node, "x", 1).get(0).error()).contains("its field 'device'");
        } finally {
            Reading.deployed = READING;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pay", "shop-1.Pay"})
    void aSchemaThatOnlyALenientParserTakesIsStored(String name) throws Exception {
        GenericRecord pay = new GenericData.Record(new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse("""
                        {"type": "record", "name": "%s", "fields": [{"name": "note", "type": "string", "default": null}]}""".formatted(name)));
        pay.put("note", "n");
        Routes node = nodes.start(Db.H2.create(), EACH);
        node.send("collect:x", pay);
        assertThat(node.out.nextBody()).isEqualTo(pay);
    }
}
