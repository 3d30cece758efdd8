package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the field of stored JSON that today's class did not take. The restored object is written again, and the two texts are
 * compared by path, in any order. If a deployment renames {@code price} to {@code cents}, then {@code {"price":5}} comes back as
 * {@code {"cents":0}}, and {@code .price} is lost. With {@code @JsonAlias} it comes back as {@code {"cents":5}}, and nothing is.
 */
final class JsonLoss {
    private JsonLoss() {}

    /** What a text has at one path, over all the elements of its arrays. */
    private record Values(int count, int notDefault, int numbers, long hash) {
        Values plus(Values other) {
            return new Values(
                    count + other.count, notDefault + other.notDefault, numbers + other.numbers, hash + other.hash);
        }

        /** Text may rightly come back in another form, but a number that changes was cut to fit its new type. */
        boolean isLessThan(Values stored) {
            boolean allNumbers = numbers == count && stored.numbers == stored.count && count == stored.count;
            return count < stored.count || notDefault < stored.notDefault || (allNumbers && hash != stored.hash);
        }
    }

    /** The path of the first field that was lost, as in {@code .lines.price}; null if none was. */
    static @Nullable String between(JsonFactory parsers, byte[] stored, byte[] again, Object restored)
            throws IOException {
        if (Arrays.equals(stored, again)) {
            return null;
        }
        Map<String, Values> before = read(parsers, stored);
        Map<String, Values> after = read(parsers, again);
        Set<String> fields = FieldLoss.fieldNamesIn(restored);
        // As through @JsonAlias.
        Set<Values> underNewNames = after.keySet().stream()
                .filter(path -> !before.containsKey(path))
                .map(after::get)
                .collect(Collectors.toSet());
        for (Map.Entry<String, Values> path : before.entrySet()) {
            Values had = path.getValue();
            Values has = after.get(path.getKey());
            // A getter without a field computes its value, and may rightly give another.
            boolean isField =
                    fields.contains(path.getKey().substring(path.getKey().lastIndexOf('.') + 1));
            boolean lost = has == null ? had.count() > 0 : isField && has.isLessThan(had);
            if (lost && !underNewNames.contains(had)) {
                return path.getKey();
            }
        }
        return null;
    }

    private static Map<String, Values> read(JsonFactory parsers, byte[] json) throws IOException {
        Map<String, Values> byPath = new LinkedHashMap<>();
        try (JsonParser parser = parsers.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    Object value = token.isNumeric() ? parser.getDecimalValue().stripTrailingZeros() : parser.getText();
                    boolean isDefault =
                            token == JsonToken.VALUE_FALSE || (token.isNumeric() && parser.getDoubleValue() == 0);
                    Values one = token == JsonToken.VALUE_NULL
                            ? new Values(0, 0, 0, 0)
                            : new Values(1, isDefault ? 0 : 1, token.isNumeric() ? 1 : 0, value.hashCode());
                    byPath.merge(pathOf(parser.getParsingContext()), one, Values::plus);
                }
            }
        }
        return byPath;
    }

    private static String pathOf(JsonStreamContext at) {
        return at.inRoot() ? "" : pathOf(at.getParent()) + (at.inObject() ? "." + at.getCurrentName() : "");
    }
}
