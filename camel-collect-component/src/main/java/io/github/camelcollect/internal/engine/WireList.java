package io.github.camelcollect.internal.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The wires that a set waits for, in wire order. */
public final class WireList {
    public static final WireList EMPTY = new WireList(List.of());

    private final List<Wire> wires;
    private final Map<String, Wire> byName = new HashMap<>();

    public WireList(List<Wire> wires) {
        this.wires = List.copyOf(wires);
        wires.forEach(wire -> byName.put(wire.name(), wire));
    }

    public List<Wire> wires() {
        return wires;
    }

    /** These wires and the other's, in the other's order if it has them all. */
    public WireList plus(WireList other) {
        if (other == this || other.byName.keySet().containsAll(byName.keySet())) {
            return other;
        }
        return new WireList(Stream.concat(
                        wires.stream(), other.wires.stream().filter(wire -> named(wire.name()) == null))
                .toList());
    }

    public List<String> names() {
        return wires.stream().map(Wire::name).toList();
    }

    public @Nullable Wire named(@Nullable String name) {
        return byName.get(name);
    }

    public boolean isOptional(@Nullable String name) {
        Wire wire = byName.get(name);
        return wire != null && wire.optional();
    }
}
