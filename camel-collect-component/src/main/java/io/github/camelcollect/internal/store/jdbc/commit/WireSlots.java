package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.WireIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The wires that have sent to one key, in the order in which they first did. Rules know a wire by a number that differs from node
 * to node, so its slot in the database is its place in this list. If {@code payment} sends before {@code order}, it has slot 0
 * for that key on every node, whichever of the two a node's routes name first.
 */
final class WireSlots {
    private final WireIds wireIds;
    private final List<WireSlot> slots = new ArrayList<>();

    static final class WireSlot {
        final int slot;
        final int position;
        boolean filled;
        /** The wire's queued entries are numbered from the head up to the tail. */
        long head;

        long tail;

        private WireSlot(int slot, int position) {
            this.slot = slot;
            this.position = position;
        }

        long queueSlot(long number) {
            return (long) slot << 40 | number;
        }
    }

    WireSlots(WireIds wireIds) {
        this.wireIds = wireIds;
    }

    List<WireSlot> all() {
        return slots;
    }

    WireSlot at(int position) {
        for (WireSlot wire : slots) {
            if (wire.position == position) {
                return wire;
            }
        }
        WireSlot wire = new WireSlot(slots.size(), position);
        slots.add(wire);
        return wire;
    }

    List<String> filledNames() {
        return slots.stream()
                .filter(wire -> wire.filled)
                .map(wire -> wireIds.nameOf(wire.position))
                .filter(Objects::nonNull)
                .toList();
    }

    void write(Output out) {
        out.number(slots.size());
        slots.forEach(wire -> out.optionalText(wireIds.nameOf(wire.position))
                .flag(wire.filled)
                .number(wire.head)
                .number(wire.tail));
    }

    void read(Input in) {
        for (int left = in.count(); left > 0; left--) {
            WireSlot wire = at(wireIds.idOf(in.optionalText()));
            wire.filled = in.flag();
            wire.head = in.number();
            wire.tail = in.number();
        }
    }
}
