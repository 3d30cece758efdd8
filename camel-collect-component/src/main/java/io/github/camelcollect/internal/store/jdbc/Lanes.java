package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.WireIds;
import java.util.ArrayList;
import java.util.List;

/**
 * The wires that have sent to one key, in the order in which they first did. A wire's place in this list is its slot in
 * the database, since the numbers that rules know wires by differ from node to node.
 */
final class Lanes {
    private final WireIds wireIds;
    private final List<Lane> lanes = new ArrayList<>();

    static final class Lane {
        final int slot;
        final int position;
        boolean filled;
        /** The wire's queued entries are numbered from the head up to the tail. */
        long head;

        long tail;

        private Lane(int slot, int position) {
            this.slot = slot;
            this.position = position;
        }

        long queueSlot(long number) {
            return (long) slot << 40 | number;
        }
    }

    Lanes(WireIds wireIds) {
        this.wireIds = wireIds;
    }

    List<Lane> all() {
        return lanes;
    }

    Lane at(int position) {
        for (Lane lane : lanes) {
            if (lane.position == position) {
                return lane;
            }
        }
        Lane lane = new Lane(lanes.size(), position);
        lanes.add(lane);
        return lane;
    }

    void write(Output out) {
        out.number(lanes.size());
        lanes.forEach(lane -> out.optionalText(wireIds.nameOf(lane.position))
                .flag(lane.filled)
                .number(lane.head)
                .number(lane.tail));
    }

    void read(Input in) {
        for (int left = in.count(); left > 0; left--) {
            Lane lane = at(wireIds.idOf(in.optionalText()));
            lane.filled = in.flag();
            lane.head = in.number();
            lane.tail = in.number();
        }
    }
}
