package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A map of lists: the values under their label, or else their wire's name, or else the empty key. */
public final class GroupsShape implements Shape {
    @Override
    public Object combine(Input input) {
        Map<String, List<@Nullable Object>> groups = new LinkedHashMap<>();
        for (Entry item : input.items()) {
            String key =
                    Objects.requireNonNullElse(item.details().label(), Objects.requireNonNullElse(item.source(), ""));
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(item.value());
        }
        return groups;
    }
}
