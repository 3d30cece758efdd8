package io.github.camelcollect;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** The options of an immutable builder, under the names that they have in a URI. */
abstract class OptionHolder<B> {
    final Map<String, Object> options;
    private final Function<Map<String, Object>, B> copier;

    OptionHolder(Map<String, Object> options, Function<Map<String, Object>, B> copier) {
        this.options = options;
        this.copier = copier;
    }

    /** Sets any option by its name in a URI, such as one that all of Camel's endpoints have. */
    public B option(String option, Object value) {
        return with(option, value);
    }

    /** A copy with one more option, or several as names and values in turn. */
    final B with(Object... namesAndValues) {
        Map<String, Object> changed = new TreeMap<>(options);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String name = namesAndValues[i].toString();
            Object value = Objects.requireNonNull(namesAndValues[i + 1], () -> "Option " + name + " needs a value.");
            changed.put(name, value instanceof Enum<?> choice ? choice.name() : value);
        }
        return copier.apply(changed);
    }
}
