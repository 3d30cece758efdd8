package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map of the values, each under its label, or else its wire's name, or else its index.
 *
 * @param keyStated whether the user chose {@code keyBy}. If not, the label is the header {@code topic}, which branches
 *     and parts inherit from the message before them, so there it counts only where it tells them apart.
 */
public record ObjectShape(boolean keyStated) implements Shape {
    @Override
    public Object combine(Input input) {
        Set<String> labels = usableLabels(input);
        Set<String> sharedWires = sharedWires(input, labels);
        Map<String, Entry> byKey = new LinkedHashMap<>();
        for (Entry item : input.items()) {
            String key = item.details().label();
            if (key == null || !labels.contains(key)) {
                key = item.source() == null || sharedWires.contains(item.source())
                        ? Integer.toString(item.index())
                        : item.source();
                while (labels.contains(key) || byKey.containsKey(key)) {
                    key += "_";
                }
            }
            Entry replaced = byKey.put(key, item);
            if (replaced != null) {
                input.warnings()
                        .accept("combine=object left out " + replaced.describe() + ", as " + item.describe()
                                + " has the same key. To keep both, set another keyBy, or combine=groups.");
                input.discards().accept(replaced, DiscardReason.REPLACED);
            }
        }
        Map<String, @Nullable Object> result = new LinkedHashMap<>();
        byKey.forEach((key, item) -> result.put(key, item.value()));
        return result;
    }

    private Set<String> usableLabels(Input input) {
        Map<String, Entry> first = new HashMap<>();
        Set<String> inherited = new HashSet<>();
        // A wire that has failed still shows what it inherited.
        for (Entry item : keyStated || input.set().mode().isBatch()
                ? input.items()
                : input.set().entries()) {
            String label = item.details().label();
            Entry other = label == null ? null : first.putIfAbsent(label, item);
            // In a batch, one wire that repeats a topic is giving its newer value.
            if (other != null
                    && !keyStated
                    && !(input.set().mode().isBatch() && Objects.equals(other.source(), item.source()))) {
                inherited.add(label);
            }
        }

        first.keySet().removeAll(inherited);
        return first.keySet();
    }

    /** The wires whose name would have to stand for several values. */
    private static Set<String> sharedWires(Input input, Set<String> labels) {
        Set<String> seen = new HashSet<>();
        Set<String> shared = new HashSet<>();
        for (Entry item : input.items()) {
            String wire = item.source();
            if (!labels.contains(item.details().label()) && wire != null && !seen.add(wire)) {
                shared.add(wire);
            }
        }
        return shared;
    }
}
