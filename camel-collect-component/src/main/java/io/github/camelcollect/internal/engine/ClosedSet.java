package io.github.camelcollect.internal.engine;

import java.util.stream.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A set that has left its store.
 *
 * @param entries every wire, part or message in order, the skipped and missing ones too
 * @param size how many messages came, failed ones and those that {@code keep=failures} let go included
 * @param expected how many wires or parts there are, or {@link Arrival#UNKNOWN}
 * @param last the last good message to arrive, or else the one that stands in for a set that holds none
 * @param brokenBy why the split ended before its last part, if it did
 * @param remainder what stands for the messages that {@code keep} let go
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
        long openedAt,
        @Nullable Remainder remainder) {

    public ClosedSet(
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
        this(key, mode, completedBy, entries, roster, size, expected, complete, last, brokenBy, openedAt, null);
    }

    /** The same set with another message to copy, and another remainder. */
    public ClosedSet with(@Nullable Entry standIn, @Nullable Remainder rest) {
        return new ClosedSet(
                key, mode, completedBy, entries, roster, size, expected, complete, standIn, brokenBy, openedAt, rest);
    }

    /** The same set in another order. */
    public ClosedSet with(List<Entry> reordered) {
        return reordered == entries
                ? this
                : new ClosedSet(
                        key,
                        mode,
                        completedBy,
                        reordered,
                        roster,
                        size,
                        expected,
                        complete,
                        last,
                        brokenBy,
                        openedAt,
                        remainder);
    }

    /** Some messages of a batch, as a batch of their own. */
    public ClosedSet part(List<Entry> some) {
        return new ClosedSet(
                key,
                mode,
                completedBy,
                some,
                roster,
                some.size(),
                expected,
                complete,
                some.get(some.size() - 1),
                brokenBy,
                openedAt);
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

    /** Gives each hold once: those of the entries, of a message that only stands in, and of the remainder. */
    public void forEachHold(Consumer<Hold> action) {
        for (int i = 0; i < entries.size(); i++) {
            action.accept(entries.get(i).message());
        }
        forOtherHolds(action);
    }

    /** Whether any of the messages keeps files or shared values alive. */
    public boolean holdsResources() {
        boolean[] any = {false};
        forEachHold(hold -> any[0] |= hold.holdsResources());
        return any[0];
    }

    /** Whether anything waits for the set to be done with its messages: a source, a file or a sender. */
    public boolean hasDependents() {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).hasDependents()) {
                return true;
            }
        }
        return remainder != null || (last != null && last.hasDependents());
    }

    /** The senders that wait for the messages, each once for every message that it waits for. */
    public List<Entry.Waiter> waiters() {
        return Stream.concat(
                        entries.stream().map(entry -> entry.details().waiter()).filter(Objects::nonNull),
                        remainder == null ? Stream.empty() : remainder.waiters.stream())
                .toList();
    }

    /** What the sources of the messages wait for. One may be given more than once. */
    public List<Acknowledgement> sources() {
        boolean any = remainder != null || (last != null && last.message().source() != null);
        for (int i = 0; !any && i < entries.size(); i++) {
            any = entries.get(i).message().source() != null;
        }
        if (!any) {
            return List.of();
        }
        List<Acknowledgement> sources = new ArrayList<>(0);
        forEachHold(hold -> {
            Acknowledgement source = hold.source();
            if (source != null && (sources.isEmpty() || source != sources.get(sources.size() - 1))) {
                sources.add(source);
            }
        });
        return sources;
    }

    /** An estimate of the heap that the set takes. */
    public long bytes() {
        long sum = remainder == null ? 0 : remainder.bytes();
        for (int i = 0; i < entries.size(); i++) {
            sum += entries.get(i).message().bytes();
        }
        return last == null || isAmongEntries(last.message()) ? sum : sum + last.message().bytes();
    }

    /** The set is done with its messages. */
    public void release() {
        Hold.releaseAll(entries);
        forOtherHolds(Hold::release);
    }

    private void forOtherHolds(Consumer<Hold> action) {
        if (last != null && !isAmongEntries(last.message())) {
            action.accept(last.message());
        }
        if (remainder != null) {
            action.accept(remainder);
        }
    }

    private boolean isAmongEntries(Snapshot message) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (entries.get(i).message() == message) {
                return true;
            }
        }
        return false;
    }
}
