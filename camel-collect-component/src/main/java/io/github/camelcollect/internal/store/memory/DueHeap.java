package io.github.camelcollect.internal.store.memory;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sets of one stripe by the time they are due, as a binary heap in which each set knows its place. A set whose
 * time moves later, as a timeout does with each arrival, is left where it is until it comes to the top.
 */
final class DueHeap<S extends DueHeap.Member> {
    private final List<S> heap = new ArrayList<>();

    static class Member extends MemorySet {
        private int place = -1;
        private long filedAt;

        Member(SetKey key) {
            super(key);
        }
    }

    /** Brings the heap up to date after a change to a set. Returns whether the set is now due earlier than before. */
    boolean file(S set) {
        Member member = set;
        long dueAt = set.open ? set.dueAt : OpenSet.NEVER;
        if (dueAt == OpenSet.NEVER) {
            remove(member);
            return false;
        }
        if (member.place >= 0 && dueAt >= member.filedAt) {
            return false;
        }
        if (member.place < 0) {
            member.place = heap.size();
            heap.add(set);
        }
        member.filedAt = dueAt;
        siftUp(member.place);
        return true;
    }

    /** The set that is due first. */
    @Nullable
    S first() {
        while (!heap.isEmpty()) {
            Member top = heap.get(0);
            if (top.filedAt >= top.dueAt) {
                return heap.get(0);
            }
            top.filedAt = top.dueAt;
            siftDown(0);
        }
        return null;
    }

    private void remove(Member member) {
        int place = member.place;
        if (place < 0) {
            return;
        }
        int last = heap.size() - 1;
        swap(place, last);
        heap.remove(last);
        member.place = -1;
        if (place < last) {
            siftDown(place);
            siftUp(place);
        }
    }

    private void siftUp(int start) {
        for (int place = start; place > 0 && filedAt(place) < filedAt((place - 1) / 2); place = (place - 1) / 2) {
            swap(place, (place - 1) / 2);
        }
    }

    private void siftDown(int start) {
        int place = start;
        while (2 * place + 1 < heap.size()) {
            int child = 2 * place + 1;
            if (child + 1 < heap.size() && filedAt(child + 1) < filedAt(child)) {
                child++;
            }
            if (filedAt(place) <= filedAt(child)) {
                return;
            }
            swap(place, child);
            place = child;
        }
    }

    private long filedAt(int place) {
        return ((Member) heap.get(place)).filedAt;
    }

    private void swap(int a, int b) {
        Collections.swap(heap, a, b);
        ((Member) heap.get(a)).place = a;
        ((Member) heap.get(b)).place = b;
    }
}
