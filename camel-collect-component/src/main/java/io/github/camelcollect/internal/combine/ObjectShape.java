package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A map of the values, each under its label, or else its wire's name, or else its index. */
public final class ObjectShape implements Shape {
    @Override
    public Object combine(Input input) {
        Set<String> shared = sharedSources(input);
        Map<String, @Nullable Object> result = new LinkedHashMap<>();
        Set<String> labels = null;
        for (Entry item : input.items()) {
            String key = item.details().label();
            if (key == null && !shared.contains(item.source())) {
                key = item.source();
            }
            if (key == null) {
                labels = labels == null ? labels(input) : labels;
                key = Integer.toString(item.index());
                while (labels.contains(key) || result.containsKey(key)) {
                    key += "_";
                }
            }
            result.put(key, item.value());
        }
        if (input.set().mode() == Mode.SLOTS && result.size() < input.items().size()) {
            input.warnings()
                    .accept("combine=object left out a wire, as a later one has the same key (keyBy, by default"
                            + " header.topic). To keep each under its wire's name, set keyBy=wire.");
        }
        return result;
    }

    /** The wires whose name would have to stand for several values. */
    private static Set<String> sharedSources(Input input) {
        Set<String> seen = new HashSet<>();
        Set<String> shared = new HashSet<>();
        for (Entry item : input.items()) {
            String source = item.source();
            if (item.details().label() == null && source != null && !seen.add(source)) {
                shared.add(source);
            }
        }
        return shared;
    }

    private static Set<String> labels(Input input) {
        return input.items().stream()
                .map(item -> item.details().label())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }
}
