package io.github.camelcollect.internal.combine;

import io.github.camelcollect.Collect.OnClash;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Plain;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes one object of several, and settles the fields that more than one of them has. */
public record Merger(OnClash onClash, boolean deep, Converter converter) {

    /** One source's value for a field. */
    private record Candidate(@Nullable Object value, Entry from) {}

    /** @param keyNames the fields that the sources were matched on, which are no clash */
    Map<String, @Nullable Object> merge(List<SourcedObject> sources, Set<String> keyNames) {
        if (onClash != OnClash.LAST || deep) {
            return merge(sources, keyNames, 0);
        }
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        for (SourcedObject source : sources) {
            for (Map.Entry<?, ?> field : source.fields().entrySet()) {
                merged.put(Values.fieldName(field.getKey()), field.getValue());
            }
        }
        return merged;
    }

    private Map<String, @Nullable Object> merge(List<SourcedObject> sources, Set<String> keyNames, int depth) {
        Map<String, List<Candidate>> fields = new LinkedHashMap<>();
        for (SourcedObject source : sources) {
            source.fields()
                    .forEach((key, value) -> fields.computeIfAbsent(Values.fieldName(key), name -> new ArrayList<>(2))
                            .add(new Candidate(value, source.from())));
        }
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        for (Map.Entry<String, List<Candidate>> field : fields.entrySet()) {
            String name = field.getKey();
            List<Candidate> candidates = field.getValue();
            List<SourcedObject> objects = deep && candidates.size() > 1 ? objectsToMerge(candidates) : List.of();
            if (objects.size() > 1) {
                merged.put(name, merge(objects, keyNames, Values.deeper(depth)));
            } else if (onClash == OnClash.SUFFIX
                    && candidates.size() > 1
                    && !(keyNames.contains(name) && differing(candidates) == null)) {
                putSuffixed(name, candidates, merged, fields.keySet());
            } else {
                merged.put(name, winner(name, candidates));
            }
        }
        return merged;
    }

    /** The objects among a field's values that no other kind of value wins over. */
    private List<SourcedObject> objectsToMerge(List<Candidate> candidates) {
        List<SourcedObject> objects = new ArrayList<>();
        for (Candidate candidate : candidates) {
            if (Values.nested(candidate.value()) instanceof Map<?, ?> fields) {
                objects.add(new SourcedObject(fields, candidate.from()));
            } else if (onClash == OnClash.LAST) {
                objects.clear();
            } else if (onClash != OnClash.FIRST || objects.isEmpty()) {
                return List.of();
            }
        }
        return objects;
    }

    private @Nullable Object winner(String name, List<Candidate> candidates) {
        Candidate differing = onClash == OnClash.FAIL ? differing(candidates) : null;
        if (differing != null) {
            throw new CombineException("The field '" + LogText.printable(name) + "' has one value in "
                    + candidates.get(0).from().describe() + " and another in "
                    + differing.from().describe()
                    + ", and onClash=fail. To go on, set onClash to last, first or suffix.");
        }
        return candidates
                .get(onClash == OnClash.LAST ? candidates.size() - 1 : 0)
                .value();
    }

    /** The first candidate whose value is not that of the first. */
    private @Nullable Candidate differing(List<Candidate> candidates) {
        for (Candidate candidate : candidates.subList(1, candidates.size())) {
            if (!same(candidates.get(0).value(), candidate.value())) {
                return candidate;
            }
        }
        return null;
    }

    /** Values are the same if they read the same, at any depth, as 7 and "7" or a record and a map do. */
    private boolean same(@Nullable Object first, @Nullable Object second) {
        UnaryOperator<@Nullable Object> text = leaf -> Values.text(leaf, converter);
        return Objects.equals(first, second) || Objects.equals(Plain.copy(first, text), Plain.copy(second, text));
    }

    /** Keeps every value, under the field's name and its wire's, or its index where the wires do not tell them apart. */
    private static void putSuffixed(
            String name, List<Candidate> candidates, Map<String, @Nullable Object> merged, Set<String> taken) {
        boolean byWire = candidates.stream()
                        .map(candidate -> candidate.from().source())
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                == candidates.size();
        for (Candidate candidate : candidates) {
            Entry from = candidate.from();
            String suffixed = name + "_" + (byWire ? from.source() : Integer.toString(from.index()));
            while (taken.contains(suffixed) || merged.containsKey(suffixed)) {
                suffixed += "_";
            }
            merged.put(suffixed, candidate.value());
        }
    }
}
