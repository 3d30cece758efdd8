package io.github.camelcollect.internal.store.memory;

import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.memory.MemoryStore.Held;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sets of one stripe by the time they are due, as a binary heap in which each set knows its place. A set whose
 * time moves later, as a timeout does with each arrival, is left where it is until it comes to the top.
 */
final class DueHeap {
    static final int NOWHERE = -1;

    private final List<Held> heap = new ArrayList<>();

    /** Brings the heap up to date after a change to a set. Returns whether the set is now due earlier than before. */
    boolean file(Held set) {
        if (!set.open || set.dueAt == OpenSet.NEVER) {
            remove(set);
            return false;
        }
        if (set.place == NOWHERE) {
            set.place = heap.size();
            heap.add(set);
        } else if (set.dueAt >= set.filedAt) {
            return false;
        }
        set.filedAt = set.dueAt;
        sift(set, set.place);
        return true;
    }

    /** The set that is due first. */
    @Nullable
    Held first() {
        while (!heap.isEmpty()) {
            Held top = heap.get(0);
            if (top.filedAt >= top.dueAt) {
                return top;
            }
            top.filedAt = top.dueAt;
            sift(top, 0);
        }
        return null;
    }

    private void remove(Held set) {
        if (set.place != NOWHERE) {
            Held last = heap.remove(heap.size() - 1);
            if (last != set) {
                sift(last, set.place);
            }
            set.place = NOWHERE;
        }
    }

    /** Puts a set in a free place, or as far above or below that as its time asks. */
    private void sift(Held set, int free) {
        int place = free;
        while (place > 0 && set.filedAt < heap.get((place - 1) / 2).filedAt) {
            put(heap.get((place - 1) / 2), place);
            place = (place - 1) / 2;
        }
        for (int child = 2 * place + 1; child < heap.size(); child = 2 * place + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).filedAt < heap.get(child).filedAt) {
                child++;
            }
            if (set.filedAt <= heap.get(child).filedAt) {
                break;
            }
            put(heap.get(child), place);
            place = child;
        }
        put(set, place);
    }

    private void put(Held set, int place) {
        heap.set(place, set);
        set.place = place;
    }
}
