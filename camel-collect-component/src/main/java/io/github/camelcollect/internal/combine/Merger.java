package io.github.camelcollect.internal.combine;

import io.github.camelcollect.Collect.OnClash;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one object of several, and settles the fields that more than one of them has. */
public record Merger(OnClash onClash, boolean deep) {

    /** One piece's value for a field. */
    private record Claim(@Nullable Object value, Entry from) {}

    /** @param keyNames the fields that the pieces were matched on, which are no clash */
    Map<String, @Nullable Object> merge(List<Piece> pieces, Set<String> keyNames) {
        if (onClash != OnClash.LAST || deep) {
            return merge(pieces, keyNames, 0);
        }
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            for (Map.Entry<?, ?> field : piece.fields().entrySet()) {
                merged.put(Values.fieldName(field.getKey()), field.getValue());
            }
        }
        return merged;
    }

    private Map<String, @Nullable Object> merge(List<Piece> pieces, Set<String> keyNames, int depth) {
        Map<String, List<Claim>> fields = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            piece.fields()
                    .forEach((key, value) -> fields.computeIfAbsent(Values.fieldName(key), name -> new ArrayList<>(2))
                            .add(new Claim(value, piece.from())));
        }
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        for (Map.Entry<String, List<Claim>> field : fields.entrySet()) {
            String name = field.getKey();
            List<Claim> claims = field.getValue();
            List<Piece> objects = deep && claims.size() > 1 ? objectsToMerge(claims) : List.of();
            if (objects.size() > 1) {
                merged.put(name, merge(objects, keyNames, Values.deeper(depth)));
            } else if (onClash == OnClash.SUFFIX
                    && claims.size() > 1
                    && !(keyNames.contains(name) && dissenter(claims) == null)) {
                putSuffixed(name, claims, merged, fields.keySet());
            } else {
                merged.put(name, winner(name, claims));
            }
        }
        return merged;
    }

    /** The objects among a field's values that no other kind of value wins over. */
    private List<Piece> objectsToMerge(List<Claim> claims) {
        List<Piece> objects = new ArrayList<>();
        for (Claim claim : claims) {
            if (Values.nested(claim.value()) instanceof Map<?, ?> fields) {
                objects.add(new Piece(fields, claim.from()));
            } else if (onClash == OnClash.LAST) {
                objects.clear();
            } else if (onClash != OnClash.FIRST || objects.isEmpty()) {
                return List.of();
            }
        }
        return objects;
    }

    private @Nullable Object winner(String name, List<Claim> claims) {
        Claim dissenter = onClash == OnClash.FAIL ? dissenter(claims) : null;
        if (dissenter != null) {
            throw new CombineException("The field '" + LogText.printable(name) + "' has one value in "
                    + claims.get(0).from().describe() + " and another in "
                    + dissenter.from().describe()
                    + ", and onClash=fail. To go on, set onClash to last, first or suffix.");
        }
        return claims.get(onClash == OnClash.LAST ? claims.size() - 1 : 0).value();
    }

    /** The first claim whose value is not that of the first. */
    private static @Nullable Claim dissenter(List<Claim> claims) {
        for (Claim claim : claims.subList(1, claims.size())) {
            if (!same(claims.get(0).value(), claim.value(), 0)) {
                return claim;
            }
        }
        return null;
    }

    private static boolean same(@Nullable Object first, @Nullable Object second, int depth) {
        Object a = Values.nested(first);
        Object b = Values.nested(second);
        if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
            if (!x.keySet().equals(y.keySet())) {
                return false;
            }
            for (Map.Entry<?, ?> field : x.entrySet()) {
                if (!same(field.getValue(), y.get(field.getKey()), Values.deeper(depth))) {
                    return false;
                }
            }
            return true;
        }
        if (a instanceof List<?> x && b instanceof List<?> y) {
            boolean same = x.size() == y.size();
            for (int i = 0; same && i < x.size(); i++) {
                same = same(x.get(i), y.get(i), Values.deeper(depth));
            }
            return same;
        }
        return Objects.equals(Values.text(a), Values.text(b));
    }

    /** Keeps every value, under the field's name and its wire's, or its index where the wires do not tell them apart. */
    private static void putSuffixed(
            String name, List<Claim> claims, Map<String, @Nullable Object> merged, Set<String> taken) {
        boolean byWire = claims.stream()
                        .map(claim -> claim.from().source())
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                == claims.size();
        for (Claim claim : claims) {
            Entry from = claim.from();
            String suffixed = name + "_" + (byWire ? from.source() : Integer.toString(from.index()));
            while (taken.contains(suffixed) || merged.containsKey(suffixed)) {
                suffixed += "_";
            }
            merged.put(suffixed, claim.value());
        }
    }
}
