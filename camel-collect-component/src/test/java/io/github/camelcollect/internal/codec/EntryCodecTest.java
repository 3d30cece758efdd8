package io.github.camelcollect.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.datatype.XMLGregorianCalendar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EntryCodecTest {
    private static final String HERE = EntryCodecTest.class.getPackageName();
    private static final AtomicInteger MADE = new AtomicInteger();

    private final EntryCodec codec = codec(HERE);

    record Order(String id, BigDecimal total, OffsetDateTime at, List<Line> lines, Map<String, Object> notes) {}

    record Line(int quantity, Size size) {}

    record Box<T>(T content) {}

    record Exact(Timestamp at, XMLGregorianCalendar day, JsonNode amount, Set<String> tags) {}

    record Owner(Animal pet) {}

    record Maybe(Optional<String> note) {}

    static class Animal {
        String name = "Rex";
    }

    static final class Dog extends Animal {
        int tricks = 3;
    }

    static final class Cat extends Animal {}

    record Shipment(
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Runnable step) {}

    enum Size {
        SMALL {},
        LARGE
    }

    static final class Counted implements Runnable {
        private int hidden;

        Counted() {
            MADE.incrementAndGet();
        }

        @Override
        public void run() {
            hidden++;
        }
    }

    static final class OneWay {
        final int value;

        OneWay(int value, int factor) {
            this.value = value * factor;
        }
    }

    @SuppressWarnings({"JavaUtilDate", "JdkObsolete"})
    static Stream<Object[]> values() {
        Order order = new Order(
                "o'1",
                new BigDecimal("1.50"),
                OffsetDateTime.parse("2026-03-04T05:06:07.123456789+05:30"),
                List.of(new Line(2, Size.LARGE)),
                Map.of("long", 7L, "day", LocalDate.EPOCH, "list", List.of(1L, "x")));
        Timestamp nanos = Timestamp.from(Instant.ofEpochSecond(5, 123_456_789));
        return Stream.of(
                        "",
                        "'; DROP TABLE collect_key; --\"\\",
                        "nul\0nul",
                        "\uD83D\uDE00",
                        "half \uD83D",
                        "\uDE00\uD83D",
                        "x".repeat(10_000),
                        true,
                        (byte) -1,
                        (short) 300,
                        Integer.MIN_VALUE,
                        7L,
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        1.1f,
                        -0.0,
                        Double.NaN,
                        '\0',
                        new BigDecimal("1.2300"),
                        new BigDecimal("1E+3"),
                        BigInteger.TEN.pow(40),
                        new byte[] {0, -1},
                        new int[] {1, 2},
                        new char[] {'a'},
                        new String[] {"a", null},
                        new long[][] {{1}},
                        new Line[] {new Line(1, Size.SMALL)},
                        new UUID(1, 2),
                        new java.util.AbstractMap.SimpleEntry<>("k", 1L),
                        URI.create("urn:x"),
                        Instant.MAX,
                        Duration.ofNanos(1),
                        Year.of(99),
                        DayOfWeek.MONDAY,
                        ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Paris]"),
                        new java.util.Date(5),
                        nanos,
                        new Box<>(nanos),
                        ZoneId.of("Europe/Paris"),
                        new Exact(
                                nanos,
                                DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar("2024-01-02+02:00"),
                                new DecimalNode(new BigDecimal("0.12345678901234567890")),
                                new HashSet<>(Set.of("a", "b", "c"))),
                        new java.sql.Date(5),
                        ByteBuffer.wrap(new byte[] {1}),
                        new ArrayList<>(Arrays.asList(1, null, 2L)),
                        new LinkedList<>(List.of(1)),
                        new TreeSet<>(Set.of(2, 1)),
                        new TreeMap<>(Map.of(1, "a")),
                        new LinkedHashMap<>(Map.of(LocalDate.EPOCH, List.of(order))),
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("long", 1L)
                                .put("price", new BigDecimal("1.50"))
                                .putNull("none"),
                        JsonNodeFactory.instance.nullNode(),
                        order,
                        Optional.of(1L),
                        Optional.empty(),
                        Size.SMALL,
                        new Box<>(new Line(1, Size.SMALL)),
                        new Box<>(5L))
                .map(value -> new Object[] {value});
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void aValueComesBackAsItWas(Object value) {
        Entry restored = codec.decode(codec.encode(entry(value, "h", value)));

        assertThat(restored.value()).isEqualTo(value).hasSameClassAs(value).isSameAs(restored.body());
        assertThat(restored.header("h")).isEqualTo(value);
    }

    @Test
    void whatWouldNotComeBackWholeIsRefusedWithItsCause() {
        StoredTypes types = new StoredTypes(List.of(HERE), getClass().getClassLoader());

        assertThatThrownBy(() -> types.write(Owner.class, new Owner(new Dog())))
                .hasMessageContainingAll("subclass", "field 'pet'");
        assertThatThrownBy(() -> types.write(Owner.class, new Owner(new Cat()))).hasMessageContaining("subclass");
        assertThatThrownBy(() -> types.write(Maybe.class, new Maybe(Optional.of("x"))))
                .hasMessageContaining("field 'note'");
    }

    public record Tagged(Set<String> tags) {}

    @Test
    void aSetInARecordKeepsItsOrder() {
        Tagged tagged = new Tagged(new LinkedHashSet<>(List.of("z", "a", "m")));

        assertThat(((Tagged) codec.decode(codec.encode(entry(tagged))).value()).tags())
                .containsExactly("z", "a", "m");
    }

    @Test
    void privateFieldsComeBack() {
        Counted counted = new Counted();
        counted.run();

        assertThat(((Counted) codec.decode(codec.encode(entry(counted))).value()).hidden)
                .isOne();
    }

    @Test
    void aValueThatCannotBeStoredIsRefusedByName() {
        List<Object> endless = new ArrayList<>();
        endless.add(Map.of("self", endless));

        assertThatThrownBy(() -> codec.encode(entry(List.of(new AtomicLong()))))
                .hasMessageContainingAll(
                        "the body cannot be stored", "java.util.concurrent.atomic.AtomicLong", "storedTypes");
        assertThatThrownBy(() -> codec.encode(entry(new OneWay(1, 2)))).hasMessageContainingAll("OneWay", "read back");
        assertThatThrownBy(() -> codec.encode(entry(new Box<>(new AtomicLong()))))
                .hasMessageContaining("Box");
        assertThatThrownBy(() -> codec.encode(entry(endless))).hasMessageContaining("contains itself");
    }

    @Test
    void credentialsAndUnstorableHeadersAreLeftOut() {
        Object[] headers = {
            "Authorization",
            "s3cr3t",
            "x-api-key",
            "s3cr3t",
            "Cookie",
            "s3cr3t",
            "db.password",
            "s3cr3t",
            "accessToken",
            "s3cr3t",
            "socket",
            List.of(1, new Object()),
            "nextPageToken",
            "s3cr3t",
            "clientId",
            "c",
            "kafka.KEY",
            "k"
        };
        Entry message = Entry.absent("w", Status.OK)
                .keep("b", headers, Map.of("clientSecret", "s3cr3t"), Map.of("api_key", "s3cr3t"));
        Object wholeMessage = Map.of("body", "b", "headers", message.headers());

        byte[] content = codec.encode(message.as(Status.OK, wholeMessage, Entry.Details.NONE));

        Map<String, Object> kept = Map.of("clientId", "c", "kafka.KEY", "k");

        assertThat(new String(content, StandardCharsets.ISO_8859_1)).doesNotContain("s3cr3t");
        assertThat(codec.decode(content).headers()).isEqualTo(kept);
        assertThat(codec.decode(content).value()).isEqualTo(Map.of("body", "b", "headers", kept));
    }

    @Test
    void aRowThatNamesAClassOutsideStoredTypesCreatesNothing() {
        byte[] plain = codec.encode(entry(new Counted()));
        byte[] array = codec.encode(entry(new Counted[] {new Counted()}));
        byte[] shipment = codec.encode(entry(new Shipment(new Counted())));
        byte[] box = codec.encode(entry(new Box<>(new Counted())));
        EntryCodec narrow = codec(
                Shipment.class.getName() + "," + Box.class.getName() + "," + HERE.substring(0, HERE.length() - 1));
        int made = MADE.get();

        for (byte[] content : List.of(plain, array, shipment, box)) {
            assertThatThrownBy(() -> narrow.decode(content)).hasMessageContaining("storedTypes");
        }
        assertThat(MADE).hasValue(made);
    }

    private static EntryCodec codec(String storedTypes) {
        return new EntryCodec(
                "x", new StoredTypes(List.of(storedTypes.split(",", -1)), EntryCodecTest.class.getClassLoader()));
    }

    private static Entry entry(Object body, Object... headers) {
        return new Entry("w", Status.OK, body, Entry.Details.NONE).keep(body, headers, Map.of(), Map.of());
    }
}
