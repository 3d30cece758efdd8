package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Waiter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The life of a set: it opens, takes entries, and closes because it is complete, is due or is told to. A subclass
 * says where an entry goes and when the set is complete.
 *
 * <p>A method that throws has left the set as it was, except that a set already past its time has been closed.
 */
public abstract class Rule {
    private static final int MAX_NOTED_FAILURES = 20;
    private static final int MAX_ERROR_LENGTH = 300;

    /** Where a message stands in the order in which the parts of a split are folded. */
    public enum Turn {
        NONE,
        /** It is folded at once, and so are those that wait for it. */
        NOW,
        /** An earlier part is on its way. */
        LATER
    }

    final Limits limits;
    final Mode mode;

    private LongSupplier readUntil = () -> OpenSet.NEVER;

    Rule(Mode mode, Limits limits) {
        this.mode = mode;
        this.limits = limits;
    }

    public final Mode mode() {
        return mode;
    }

    /** Has a set with a key end by its time only once its sources have been read up to that time. Call this before any use. */
    public final void awaitSources(LongSupplier time) {
        readUntil = time;
    }

    /** Adds an entry. Returns false, and does nothing, if it is late: its set has left and no other may open. */
    public boolean accept(OpenSet set, Arrival arrival, long now, Effects effects) {
        expire(set, now, effects);
        if (isLate(set, arrival)) {
            return false;
        }
        add(set, arrival, now, effects);
        return true;
    }

    /** Whether adding this entry would let a set out, which is the only way for a full collector to drain. */
    public boolean letsSetOut(OpenSet set, Arrival arrival) {
        arrival.entry().place(mode.isBatch() ? set.filled : set.positionOf(arrival), set.touchedAt);
        return isLate(set, arrival) || completes(set, arrival) || predicateHolds(set, arrival, null);
    }

    /** Whether a part that is to be folded must wait for others. */
    public Turn turnOf(OpenSet set, Arrival arrival) {
        return Turn.NONE;
    }

    /** Adds what became of a branch that did not deliver. Returns false if it is late, or its position is taken. */
    public boolean acceptIfEmpty(OpenSet set, Arrival arrival, long now, Effects effects) {
        expire(set, now, effects);
        return !(set.open && set.has(set.positionOf(arrival))) && accept(set, arrival, now, effects);
    }

    /** Notes an error that went back to its message's source. The position stays empty, for when the message comes again. */
    public void noteFailure(OpenSet set, Arrival failed, long now, Effects effects) {
        expire(set, now, effects);
        if (hasLeft(set) || (set.open && set.has(set.positionOf(failed)))) {
            return;
        }
        open(set, now);
        String name = Objects.requireNonNullElse(failed.entry().source(), Integer.toString(set.positionOf(failed)));
        if (set.notedFailures.size() < MAX_NOTED_FAILURES || set.notedFailures.containsKey(name)) {
            Map<String, String> noted = new TreeMap<>(set.notedFailures);
            noted.put(name, LogText.printable(failed.entry().error(), MAX_ERROR_LENGTH));
            set.notedFailures = noted;
        }
        // A message that fails each time it is delivered must not keep the set from timing out.
        if (set.touchedAt == 0) {
            touch(set, now);
        }
    }

    /** Opens the set of a run or split before any entry comes, with the message to copy if none does. False if it is not new. */
    public final boolean begin(OpenSet set, Entry origin, long now) {
        if (set.open || hasLeft(set)) {
            return false;
        }
        open(set, now);
        set.spare(origin);
        set.dueAt = dueAt(set);
        return true;
    }

    /** Closes the set, and any queued behind it, if its time has come. */
    public void expire(OpenSet set, long now, Effects effects) {
        while (set.open && set.dueAt <= now && (set.key instanceof RunKey || set.dueAt <= readUntil.getAsLong())) {
            close(set, expiredBy(set), now, effects);
        }
        if (set.rememberedUntil <= now) {
            set.rememberedUntil = 0;
        }
    }

    /** Closes the set, and any queued behind it, as if its time had come. */
    public final void expireNow(OpenSet set, long now, Effects effects) {
        for (boolean more = set.open; more; more = set.open && !set.sent) {
            close(set, set.dueAt == OpenSet.NEVER ? CompletedBy.TIMEOUT : expiredBy(set), now, effects);
        }
    }

    /** Closes the set as it stands; at a stop, also any that are queued behind it. */
    public final void complete(OpenSet set, CompletedBy cause, long now, Effects effects) {
        for (boolean more = set.open; more; more = set.open && cause == CompletedBy.STOP) {
            close(set, cause, now, effects);
        }
    }

    /** Discards every message held for this key, which then starts afresh. */
    public final void reset(OpenSet set, long now, Effects effects) {
        if (set.open) {
            effects.wasReset(set.key);
        }
        boolean copiesSpare = set.open && set.lastPosition < 0 && set.spare() != null;
        empty(set, now, effects.withSetsTo(closed -> {
            closed.entries().stream()
                    .filter(Entry::hasMessage)
                    .forEach(entry -> effects.discarded(set.key, entry, DiscardReason.RESET));
            if (closed.last() != null && copiesSpare) {
                closed.last().release();
            }
            if (closed.residue() != null) {
                closed.residue().release();
                closed.residue().waiters.forEach(Waiter::finished);
            }
        }));
        set.rememberedUntil = 0;
        set.changeValue = null;
        start(set, now, effects);
    }

    /** Lets out all that the key holds. */
    void empty(OpenSet set, long now, Effects effects) {
        complete(set, CompletedBy.STOP, now, effects);
    }

    /** Forgets that the set of this key has left, so that another may open. */
    public static void forget(OpenSet set, long now, Effects effects) {
        set.rememberedUntil = 0;
    }

    /** Opens a set that is to be sent even if no message comes. */
    public void start(OpenSet set, long now, Effects effects) {}

    /** The set as it stands, which stays open. */
    public final ClosedSet view(OpenSet set) {
        return describe(set, set.entries(), set.arrived, CompletedBy.REQUEST);
    }

    /** How far the set has come. Unlike {@link #view}, this reads none of its entries. */
    public abstract OpenSetSummary summary(OpenSet set);

    abstract void add(OpenSet set, Arrival arrival, long now, Effects effects);

    /** Whether {@link #add} would close a set, the completion predicate aside. */
    abstract boolean completes(OpenSet set, Arrival arrival);

    /** Lays held entries out in the set's order, with one for each wire or part that is missing. */
    abstract ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause);

    /** When the set ends however busy it is. */
    long endsAt(OpenSet set) {
        long start = set.key instanceof RunKey scope ? scope.startedAt() : set.openedAt;
        long deadline = lifetime(set.terms);
        return deadline == 0 ? OpenSet.NEVER : start + deadline;
    }

    long lifetime(PerMessageLimits terms) {
        return PerMessageLimits.or(terms.lifetime(), limits.deadline());
    }

    /** Whether some time ends every set, whatever its messages say. */
    public final boolean isTimed() {
        return isTimed(PerMessageLimits.NONE);
    }

    /** As {@link #expire}, for a set that may have been opened under a rule with no time, and now gets this one's. */
    public final void catchUp(OpenSet set, long now, Effects effects) {
        if (set.open && set.dueAt == OpenSet.NEVER) {
            set.dueAt = dueAt(set);
        }
        expire(set, now, effects);
    }

    /** Whether some time would end the set, once a message has said this. */
    public final boolean isTimed(OpenSet set, PerMessageLimits said, long now) {
        return isTimed(set.dueAt <= now ? said : set.terms.then(said));
    }

    private boolean isTimed(PerMessageLimits terms) {
        return lifetime(terms) != 0 || PerMessageLimits.or(terms.timeout(), limits.timeout()) != 0;
    }

    CompletedBy expiredBy(OpenSet set) {
        return CompletedBy.TIMEOUT;
    }

    long dueAt(OpenSet set) {
        return Math.min(endsAt(set), fallsQuietAt(set));
    }

    final long fallsQuietAt(OpenSet set) {
        long timeout = PerMessageLimits.or(set.terms.timeout(), limits.timeout());
        return timeout == 0 || set.touchedAt == 0 ? OpenSet.NEVER : set.touchedAt + timeout;
    }

    final void open(OpenSet set, long now) {
        if (!set.open) {
            set.admit();
            set.open = true;
            set.openedAt = now;
            set.rememberedUntil = 0;
        }
    }

    /** The set has taken this message. */
    final void touch(OpenSet set, Arrival arrival, long now) {
        PerMessageLimits said = arrival.conditions().terms();
        if (said != null) {
            set.terms = set.terms.then(said);
        }
        set.sent = false;
        touch(set, now);
    }

    final void touch(OpenSet set, long now) {
        set.touchedAt = now;
        set.dueAt = dueAt(set);
    }

    /** Puts a placed entry in the set, in place of {@code previous} if there is one. */
    static void hold(OpenSet set, Entry entry, @Nullable Entry previous, Effects effects) {
        set.put(entry);
        set.filled += previous == null ? 1 : 0;
        set.arrived += arrivals(entry) - arrivals(previous);
        set.extent = Math.max(set.extent, entry.index() + 1);
        // A failed message is copied only for want of a good one, so arrival order does not change what is sent.
        if (entry.status() == Status.OK || (entry.status() == Status.FAILED && set.lastPosition < 0)) {
            set.lastPosition = entry.index();
        }
        if (previous != null && set.sent) {
            set.journal.onCommit(previous::release);
        } else if (previous != null && previous.hasMessage()) {
            effects.discarded(set.key, previous, DiscardReason.REPLACED);
        }
    }

    /** Asks the completion predicate before anything changes, since it may throw. */
    final boolean predicateHolds(OpenSet set, Arrival arrival, @Nullable Entry previous) {
        Predicate<Arrival.Preview> completes = arrival.conditions().completes();
        if (completes == null) {
            return false;
        }
        Entry entry = arrival.entry();
        int arrived = set.arrived + arrivals(entry) - arrivals(previous);
        return completes.test(new Arrival.Preview(
                set.key, arrived, () -> describe(set, entriesWith(set, entry), arrived, CompletedBy.PREDICATE)));
    }

    /** The entries as they would be with this one. */
    List<Entry> entriesWith(OpenSet set, Entry entry) {
        List<Entry> held = set.entries();
        held.removeIf(other -> other.index() == entry.index());
        held.add(entry);
        held.sort(Comparator.comparingInt(Entry::index));
        return held;
    }

    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        ClosedSet closed = takeOut(set, set.entriesToClose(), cause);
        if (set.queued == 0) {
            shut(set, cause, now);
        }
        effects.closed(closed);
    }

    /** Empties the set, which is still open, and returns what it held. */
    final ClosedSet takeOut(OpenSet set, List<Entry> held, CompletedBy cause) {
        ClosedSet closed = describe(set, held, set.arrived, cause);
        closed = set.residue() == null ? closed : closed.with(closed.last(), set.residue());
        Entry spare = set.spare();
        if (spare != null && spare != closed.last()) {
            spare.release();
        }
        set.clear();
        set.filled = 0;
        set.arrived = 0;
        set.extent = 0;
        set.bytes = 0;
        set.expected = Arrival.UNKNOWN;
        set.lastPosition = -1;
        set.failuresHeld = 0;
        set.changeValue = null;
        set.brokenBy = null;
        set.roster = null;
        set.notedFailures = Map.of();
        set.satisfied = false;
        set.time = null;
        return closed;
    }

    /** Has a set that was just emptied go on with some of its entries, in their new places. */
    final void carry(OpenSet set, List<Entry> staying) {
        set.sent = true;
        // The value of a wire may stay for ever, so its source waits only for the first set that has it.
        if (!staying.isEmpty() && set.carry(staying, mode.isBatch())) {
            set.filled = staying.size();
            set.arrived = staying.size();
            set.lastPosition = staying.get(staying.size() - 1).index();
            set.extent = set.lastPosition + 1;
        }
    }

    /** A set with nothing to tell lets go of its messages without a word, as each has been sent. */
    static void sendOrDrop(OpenSet set, ClosedSet closed, boolean news, Effects effects) {
        if (news) {
            effects.closed(closed);
        } else {
            set.journal.onCommit(closed::release);
        }
    }

    /** The entry of a wire or part that has not come, with any failure that was noted for it. */
    static Entry missing(OpenSet set, @Nullable String wire, int index) {
        Map<String, String> noted = set.notedFailures;
        return Entry.missing(wire, noted.isEmpty() ? null : noted.get(wire == null ? Integer.toString(index) : wire));
    }

    static @Nullable Entry lastOf(OpenSet set) {
        return set.lastPosition < 0 ? set.spare() : set.get(set.lastPosition);
    }

    final void shut(OpenSet set, CompletedBy cause, long now) {
        set.open = false;
        set.sent = false;
        set.sticky = Set.of();
        set.terms = PerMessageLimits.NONE;
        set.touchedAt = 0;
        set.dueAt = 0;
        if (set.key instanceof RunKey scope) {
            scope.leave();
        } else if (remembers(set) && cause != CompletedBy.BYTES) {
            // A batch that is cut short for its size has more to come.

            set.rememberedUntil = now + limits.rememberFor();
        }
    }

    /** Whether the message is for a set that will never open. */
    boolean isLate(OpenSet set, Arrival arrival) {
        return hasLeft(set);
    }

    /** Whether no other set may open for a while once this one has left. */
    final boolean remembers(OpenSet set) {
        return limits.rememberFor() != 0 && set.key instanceof TextKey && !TextKey.SHARED.equals(set.key);
    }

    private boolean hasLeft(OpenSet set) {
        if (set.key instanceof RunKey scope) {
            return scope.hasLeft();
        }
        // A reload may have ended the remembering.
        return set.rememberedUntil != 0 && limits.rememberFor() != 0;
    }

    private static int arrivals(@Nullable Entry entry) {
        return entry != null && entry.status().arrived() ? 1 : 0;
    }
}
