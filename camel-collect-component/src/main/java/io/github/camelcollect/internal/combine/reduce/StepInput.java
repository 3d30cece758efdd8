package io.github.camelcollect.internal.combine.reduce;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message as an expression sees it: {@code payload}, {@code ch}, the headers, and all of these again under
 * {@code msg}. Only what the expression names is converted.
 */
final class StepInput extends AbstractMap<String, Object> {
    private final io.github.camelcollect.internal.engine.Entry entry;
    private final JsonataValues values;
    private @Nullable Object payload;
    private @Nullable Map<String, @Nullable Object> others;

    StepInput(io.github.camelcollect.internal.engine.Entry entry, JsonataValues values) {
        this.entry = entry;
        this.values = values;
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        if ("payload".equals(name)) {
            payload = payload == null ? values.in(entry.value()) : payload;
            return payload;
        }
        others = others == null ? new HashMap<>(4) : others;
        return others.computeIfAbsent(String.valueOf(name), this::convert);
    }

    private @Nullable Object convert(String name) {
        Map<String, Object> variables = entry.variables();
        if (name.equals("ch") && !variables.isEmpty()) {
            return values.in(variables);
        }
        @Nullable Object[] pairs = entry.headerPairs();
        for (int i = 0; i < pairs.length; i += 2) {
            if (name.equalsIgnoreCase((String) pairs[i])) {
                return values.in(pairs[i + 1]);
            }
        }
        return name.equals("msg") ? this : null;
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return get(name) != null;
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        List<String> names = new ArrayList<>(List.of("payload"));
        entry.forEachHeader((name, value) -> names.add(name));
        names.add("ch");
        Map<String, Object> all = new LinkedHashMap<>();
        names.forEach(name -> all.computeIfAbsent(name, this::get));
        return all.entrySet();
    }
}
