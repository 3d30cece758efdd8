package io.github.camelcollect.internal.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.CollectException;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class ValuesTest {
    private static final String JSON = "{\"id\":7,\"name\":\"Zoë\"}";

    record Person(int id, String name) {}

    static final class Account {
        @JsonProperty("id")
        public final int number = 7;

        @JsonIgnore
        public String getPassword() {
            return "hidden";
        }

        @JsonAnyGetter
        public Map<String, Object> others() {
            return Map.of("name", "Zoë");
        }
    }

    static Stream<Object> forms() throws Exception {
        String marked = "\uFEFF \r\n" + JSON + "\r\n";
        Stream<Object> encoded = Stream.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")
                .map(Charset::forName)
                .flatMap(charset -> Stream.of(
                        JSON.getBytes(charset),
                        marked.getBytes(charset),
                        new ByteArrayInputStream(marked.getBytes(charset))));
        return Stream.concat(
                encoded,
                Stream.of(
                        JSON,
                        marked,
                        CharBuffer.wrap(JSON),
                        ByteBuffer.wrap(("xx" + JSON).getBytes(UTF_8)).position(2),
                        new Person(7, "Zoë"),
                        new Account(),
                        new ObjectMapper().readTree(JSON),
                        new JsonMapper().readTree(JSON)));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("forms")
    void everyFormReadsAlikeAndMoreThanOnce(Object form) {
        assertEquals(Map.of("id", 7, "name", "Zoë"), Values.structure(form));
        assertEquals("Zoë", FieldPath.parse("name").read(form));
        assertEquals(7, FieldPath.parse("id").read(form));
    }

    @Test
    void arraysAndCollectionsAreLists() {
        for (Object form :
                List.of(new int[] {1}, new Integer[] {1}, Set.of(1), "[1]", new JsonMapper().readTree("[1]"))) {
            assertEquals(List.of(1), Values.structure(form));
        }
    }

    @Test
    void valuesWithoutStructureAndPlainOnesAreUntouched() {
        for (Object value : List.of(
                "",
                "7",
                "[INFO] started",
                "[2024-01-02 10:00:00] started",
                "[10:00] started",
                "[02/Jan/2024] GET",
                "[test] x",
                new byte[] {1, 2},
                7L,
                Instant.EPOCH,
                DayOfWeek.MONDAY,
                new UUID(1, 2),
                Path.of("a"),
                new Object(),
                new IllegalStateException(),
                Map.of("a", "{"),
                List.of(1))) {
            assertSame(value, Values.structure(value));
        }
    }

    @Test
    void numbersKeepEveryDigit() {
        String json = "[9007199254740993,123456789012345678901234567890,0.12345678901234567890,19.90]";
        assertEquals(json, Json.write(Values.structure(json)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"secret":            | it ends too early at line 1, column 11
            {"a":1,secret}        | an unexpected character at line 1, column 8
            {"a":1} secret        | more follows its end at line 1
            {"a":1}{"secret":1}   | more follows its end at line 1, column 8
            ["secret",1e9999999999] | passes a limit
            """)
    void brokenJsonNamesCauseAndPlaceButNoContent(String json, String cause) {
        for (Object form : List.of(json, json.getBytes(UTF_8))) {
            CollectException error = assertThrows(CollectException.class, () -> Values.structure(form));
            assertTrue(error.getMessage().contains(cause), error.getMessage());
            assertFalse(error.getMessage().contains("secret"));
            assertNull(error.getCause());
        }
    }

    @Test
    void limitsAreRefused() {
        assertRefused("500 levels", () -> Values.structure("[".repeat(100_000)));
        assertRefused("1000 digits", () -> Values.structure("[" + "1".repeat(5000) + "]"));
        assertRefused(
                "128 MB",
                () -> Values.structure(new ByteArrayInputStream(new byte[] {'{'}) {
                    @Override
                    public synchronized long transferTo(OutputStream out) {
                        return Json.MAX_BYTES + 1L;
                    }
                }));
        assertEquals("1E+999999999", Values.text(new BigDecimal("1e999999999"), Converter.NONE));
    }

    @Test
    void cyclesAreNamed() {
        Map<String, Object> map = new HashMap<>();
        map.put("self", List.of(map));
        var node = new ObjectMapper().createArrayNode();
        node.add(node);
        var node3 = new JsonMapper().createArrayNode();
        node3.add(node3);
        assertRefused("contains itself", () -> Values.text(map, Converter.NONE));
        assertRefused("contains itself", () -> Values.structure(node));
        assertRefused("contain itself", () -> Values.structure(node3));
        assertTrue(Values.writable(map, Converter.NONE).toString().contains("contains itself"));
    }

    private static void assertRefused(String words, Executable action) {
        String message = assertThrows(CollectException.class, action).getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void keysMeetByText() {
        for (Object seven : List.of(
                7,
                7L,
                7.0,
                7f,
                (short) 7,
                '7',
                "7",
                new BigDecimal("7.00"),
                BigInteger.valueOf(7),
                "7".getBytes(UTF_8),
                new ObjectMapper().valueToTree("7"),
                new JsonMapper().readTree("7.0"))) {
            assertEquals("7", Values.text(seven, Converter.NONE));
        }
        assertEquals("0.1", Values.text(0.1f, Converter.NONE));
        assertEquals("12000000", Values.text(1.2e7, Converter.NONE));
        assertEquals(JSON, Values.text(new Person(7, "Zoë"), Converter.NONE));
        assertNull(Values.text(new ObjectMapper().nullNode(), Converter.NONE));
        assertNull(Values.text(new JsonMapper().readTree("null"), Converter.NONE));
        assertNotEquals(
                Values.text(new byte[] {-1, 1}, Converter.NONE), Values.text(new byte[] {-2, 1}, Converter.NONE));
    }

    @Test
    void theOrderIsTotal() {
        List<Object> ordered = Arrays.asList(
                Double.NEGATIVE_INFINITY,
                "-3",
                2,
                2.5f,
                " 9 ",
                "10",
                9007199254740992d,
                9007199254740993L,
                Double.POSITIVE_INFINITY,
                false,
                true,
                LocalDate.of(999, 1, 1),
                OffsetDateTime.parse("1970-01-01T01:00+02:00"),
                Instant.EPOCH,
                "1970-01-01T00:00:00.5Z",
                LocalDate.of(2020, 1, 1),
                "10a",
                "a",
                List.of(1, 9),
                List.of(1, "10"),
                null);
        for (int i = 0; i < ordered.size(); i++) {
            for (int j = 0; j < ordered.size(); j++) {
                Object a = ordered.get(i);
                Object b = ordered.get(j);
                assertEquals(Integer.compare(i, j), Integer.signum(ValueOrder.compare(a, b, false)), a + " and " + b);
                assertEquals(
                        ValueOrder.compare(a, b, false),
                        ValueOrder.compare(
                                ValueOrder.key(a, Converter.NONE), ValueOrder.key(b, Converter.NONE), false));
            }
        }
        assertEquals(0, ValueOrder.compare("7.0", 7, false));
        assertEquals(0, ValueOrder.compare(" ", null, false));
    }

    @Test
    void bothJacksonsWriteWhatIsWritable() throws Exception {
        Object value = Values.writable(
                Arrays.asList(
                        Instant.EPOCH,
                        new ObjectMapper().readTree("[1]"),
                        new JsonMapper().readTree("[2]"),
                        new ByteArrayInputStream(new byte[] {1}),
                        Collections.singletonMap(null, DayOfWeek.MONDAY),
                        null),
                Converter.NONE);
        String expected = "[\"1970-01-01T00:00:00Z\",[1],[2],\"AQ==\",{\"null\":\"MONDAY\"},null]";
        assertEquals(expected, new ObjectMapper().writeValueAsString(value));
        assertEquals(expected, new JsonMapper().writeValueAsString(value));
    }

    @Test
    void sizesAreThoseOfUtf8() {
        String text = "aé東🐪";
        assertEquals(text.getBytes(UTF_8).length, Bytes.size(text));
        assertEquals(3, Bytes.size(new ByteArrayInputStream(new byte[3])));
        assertEquals(-1, Bytes.size(7));
    }
}
