package io.github.camelcollect.internal.engine;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set that has left its store.
 *
 * @param entries every wire, part or message in order, the skipped and missing ones too
 * @param size how many messages came, failed ones and those that {@code keep=failures} let go included
 * @param expected how many wires or parts there are, or {@link Arrival#UNKNOWN}
 * @param last the last good message to arrive, or else the one that stands in for a set that holds none
 * @param brokenBy why the split ended before its last part, if it did
 */
public record ClosedSet(
        SetKey key,
        Mode mode,
        CompletedBy completedBy,
        List<Entry> entries,
        Roster roster,
        int size,
        int expected,
        boolean complete,
        @Nullable Entry last,
        @Nullable String brokenBy,
        long openedAt) {

    /** The same set in another order. */
    public ClosedSet with(List<Entry> reordered) {
        return reordered == entries
                ? this
                : new ClosedSet(
                        key, mode, completedBy, reordered, roster, size, expected, complete, last, brokenBy, openedAt);
    }

    /** The names of the wires, or the indexes of the parts, that have this status. */
    public List<Object> having(Status status) {
        return entries.stream()
                .filter(entry -> entry.status() == status)
                .map(this::nameOf)
                .toList();
    }

    public Object nameOf(Entry entry) {
        String source = entry.source();
        return mode == Mode.SLOTS && source != null ? source : entry.index();
    }

    /** The indexes from the outermost split down to this entry, as in {@code 1.0}. */
    public String pathOf(Entry entry) {
        String parent = parentPath();
        return parent.isEmpty() ? Integer.toString(entry.index()) : parent + "." + entry.index();
    }

    /** The indexes of the parts that enclose this set; empty outside any split. */
    public String parentPath() {
        if (key instanceof RunKey scope) {
            return scope.path();
        }
        return last == null ? "" : Objects.requireNonNullElse(last.details().parentPath(), "");
    }

    /** Whether {@link #release} has anything to do. */
    public boolean holdsResources() {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).message().cleanUp() != null) {
                return true;
            }
        }
        return last != null && last.message().cleanUp() != null;
    }

    /** Frees what the messages hold. */
    public void release() {
        entries.forEach(entry -> entry.message().release());
        if (last != null) {
            last.message().release();
        }
    }
}
