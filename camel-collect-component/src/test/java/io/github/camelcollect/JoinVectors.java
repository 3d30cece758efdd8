package io.github.camelcollect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Joins with the answers that Node-RED's join node and JSONata gave, for every way of collecting to be checked against. */
public final class JoinVectors {

    public record Message(Object body, Map<String, Object> headers) {}

    /** One join. Its options are not URI-escaped, and its messages are in wire order. */
    public record Case(
            String name, Map<String, Object> options, List<Message> messages, Object expect, boolean expectError) {

        /** Runs the join, which gives its result or throws what it failed with, at start-up or later. */
        public void check(Callable<Object> join) throws Exception {
            if (expectError) {
                assertThrows(Exception.class, join::call, name);
            } else {
                assertResult(join.call());
            }
        }

        public void assertResult(Object actual) {
            assertEquals(comparable(expect), comparable(actual), name);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private JoinVectors() {}

    /** The cases recorded from Node-RED, freshly read. */
    public static List<Case> all() {
        return load("/join.json");
    }

    @SuppressWarnings("unchecked")
    public static List<Case> load(String resource) {
        try (InputStream in = JoinVectors.class.getResourceAsStream(resource)) {
            List<Case> cases = new ArrayList<>();
            for (Map<String, Object> json :
                    new ObjectMapper().readValue(in, new TypeReference<List<Map<String, Object>>>() {})) {
                List<Message> messages = ((List<Map<String, Object>>) withBytes(json.get("messages")))
                        .stream()
                                .map(message -> new Message(message.get("body"), (Map<String, Object>)
                                        message.getOrDefault("headers", Map.of())))
                                .toList();
                cases.add(new Case(
                        (String) json.get("name"),
                        (Map<String, Object>) json.get("options"),
                        messages,
                        withBytes(json.get("expect")),
                        json.containsKey("expectError")));
            }
            return cases;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object withBytes(Object json) {
        if (json instanceof List<?> list) {
            return new ArrayList<>(list.stream().map(JoinVectors::withBytes).toList());
        }
        if (!(json instanceof Map<?, ?> map)) {
            return json;
        }
        if (map.get("$bytes") instanceof List<?> numbers) {
            byte[] bytes = new byte[numbers.size()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = ((Number) numbers.get(i)).byteValue();
            }
            return bytes;
        }
        Map<Object, Object> copy = new LinkedHashMap<>();
        map.forEach((key, value) -> copy.put(key, withBytes(value)));
        return copy;
    }

    /**
     * A form in which numbers are equal by value and bytes by content. The order of keys counts, except for whole numbers,
     * which JavaScript moves to the front.
     */
    public static Object comparable(Object value) {
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        if (value instanceof byte[] bytes) {
            return Map.entry("bytes", Arrays.toString(bytes));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(JoinVectors::comparable).toList();
        }
        if (!(value instanceof Map<?, ?> map)) {
            return value;
        }
        Map<Object, Object> fields = new LinkedHashMap<>();
        map.forEach((key, field) -> fields.put(key, comparable(field)));
        return Map.entry(
                fields,
                fields.keySet().stream()
                        .filter(key -> !key.toString().matches("\\d+"))
                        .toList());
    }
}
