package io.github.camelcollect.internal.engine;

import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set that has left its store.
 *
 * @param entries every wire, part or message in order, the skipped and missing ones too
 * @param size how many messages came, failed ones and those that {@code keep=failures} let go included
 * @param expected how many wires or parts there are, or {@link Arrival#UNKNOWN}
 * @param last the last good message to arrive, or else the one that stands in for a set that holds none
 * @param brokenBy why the split ended before its last part, if it did
 * @param residue what stands for the messages that {@code keep} let go
 * @param window null unless the set is a time window or a session
 */
public record ClosedSet(
        SetKey key,
        Mode mode,
        CompletedBy completedBy,
        List<Entry> entries,
        WireList roster,
        int size,
        int expected,
        boolean complete,
        @Nullable Entry last,
        @Nullable String brokenBy,
        long openedAt,
        @Nullable Residue residue,
        @Nullable Window window) {

    public ClosedSet(
            SetKey key,
            Mode mode,
            CompletedBy completedBy,
            List<Entry> entries,
            WireList roster,
            int size,
            int expected,
            boolean complete,
            @Nullable Entry last,
            @Nullable String brokenBy,
            long openedAt) {
        this(key, mode, completedBy, entries, roster, size, expected, complete, last, brokenBy, openedAt, null, null);
    }

    /** The same set with another message to copy, and another residue. */
    public ClosedSet with(@Nullable Entry standIn, @Nullable Residue rest) {
        return with(entries, size, standIn, rest, window);
    }

    public ClosedSet in(@Nullable Window span) {
        return with(entries, size, last, residue, span);
    }

    /** The same set in another order. */
    public ClosedSet with(List<Entry> reordered) {
        return reordered == entries ? this : with(reordered, size, last, residue, window);
    }

    /** Some messages of a batch, as a batch of their own. */
    public ClosedSet part(List<Entry> some) {
        return with(some, some.size(), some.get(some.size() - 1), null, window);
    }

    private ClosedSet with(
            List<Entry> all, int count, @Nullable Entry copied, @Nullable Residue rest, @Nullable Window span) {
        return new ClosedSet(
                key, mode, completedBy, all, roster, count, expected, complete, copied, brokenBy, openedAt, rest, span);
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
        return mode.hasWires() && source != null ? source : entry.index();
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

    /** The files and shared values that the messages keep alive. */
    public List<RefCount> resources() {
        return all(Entry::resources, Residue::resources);
    }

    /** Whether anything waits for the set to be done with its messages: a source, a file or a sender. */
    public boolean hasDependents() {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).hasDependents()) {
                return true;
            }
        }
        return residue != null || (last != null && last.hasDependents());
    }

    /** The senders that wait for the messages, each once for every message that it waits for. */
    public List<Waiter> waiters() {
        return Stream.concat(
                        entries.stream().map(entry -> entry.details().waiter()).filter(Objects::nonNull),
                        residue == null ? Stream.empty() : residue.waiters.stream())
                .toList();
    }

    /** What the sources of the messages wait for. One may be given more than once. */
    public List<Acknowledgement> sources() {
        return all(Entry::acknowledgement, Residue::sources);
    }

    /** An estimate of the heap that the set takes. */
    public long bytes() {
        long sum = residue == null ? 0 : residue.bytes();
        for (int i = 0; i < entries.size(); i++) {
            sum += entries.get(i).bytes();
        }
        return sum;
    }

    /** Lets the sources go, as the messages are safe. */
    public void acknowledge() {
        entries.forEach(Entry::acknowledge);
        if (last != null) {
            last.acknowledge();
        }
    }

    /** The set is done with its messages. */
    public void release() {
        entries.forEach(Entry::release);
        if (last != null) {
            last.release();
        }
        if (residue != null) {
            residue.release();
        }
    }

    /** What the messages hold of one kind. Neighbours mostly hold the same, which is then listed once. */
    private <T> List<T> all(Function<Entry, @Nullable T> ofEntry, Function<Residue, @Nullable T> ofResidue) {
        List<T> found = new ArrayList<>(0);
        Consumer<@Nullable T> add = held -> {
            if (held != null && (found.isEmpty() || held != found.get(found.size() - 1))) {
                found.add(held);
            }
        };
        entries.forEach(entry -> add.accept(ofEntry.apply(entry)));
        add.accept(last == null ? null : ofEntry.apply(last));
        add.accept(residue == null ? null : ofResidue.apply(residue));
        return found;
    }
}
