package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.WireList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code mode=slots}: one position per wire, complete when every wire is accounted for. The value of a sticky wire is carried
 * into the next set, which then waits for nothing until another wire sends:
 *
 * <pre>{@code
 * order 1, order 2    both wait
 * customer A          [A 1] and [A 2] are sent, and [A] stays
 * customer B          [B] stays
 * order 3             [B 3] is sent
 * }</pre>
 */
public class SlotsRule extends Rule {
    private final Supplier<WireList> currentRoster;
    private final @Nullable OnDuplicate onDuplicate;

    /** Gives a set that leaves its own copies of the values, as its route could change the ones that stay. */
    private final UnaryOperator<ClosedSet> copier;

    /** Without an {@code onDuplicate}, a second message queues where there is a key, and replaces where there is none. */
    public SlotsRule(Limits limits, Supplier<WireList> currentRoster, @Nullable OnDuplicate onDuplicate) {
        this(Mode.SLOTS, limits, currentRoster, onDuplicate, set -> set);
    }

    public SlotsRule(
            Mode mode,
            Limits limits,
            Supplier<WireList> currentRoster,
            @Nullable OnDuplicate onDuplicate,
            UnaryOperator<ClosedSet> copier) {
        super(mode, limits);
        this.copier = copier;
        this.currentRoster = currentRoster;
        this.onDuplicate = onDuplicate;
    }

    @Override
    void add(OpenSet set, Arrival arrival, long now, Effects effects) {
        Entry entry = arrival.entry().place(arrival.position(), now);
        Entry previous = set.get(arrival.position());
        boolean sticky = arrival instanceof Arrival.Sticky && mode == Mode.SLOTS && entry.source() != null;
        if (previous != null && !sticky && !isSticky(set, previous) && !takesSlot(set, entry, previous, effects)) {
            touch(set, arrival, now);
            return;
        }
        boolean toldToClose = predicateHolds(set, arrival, previous);
        if (!toldToClose) {
            entry.requireValue();
        }
        open(set, now);
        WireList roster = rosterOf(set);
        set.roster = roster;
        set.expect(roster.wires().size());
        if (sticky || !set.sticky.isEmpty()) {
            holdBesideSticky(set, arrival, previous, sticky, now, effects);
        } else {
            hold(set, entry, previous, effects);
            touch(set, arrival, now);
        }
        set.satisfied |= toldToClose;
        if (isFull(set, roster)) {
            close(set, CompletedBy.WIRES, now, effects);
        } else if (set.satisfied && hasAll(set, roster, Wire::isCaller)) {
            close(set, CompletedBy.PREDICATE, now, effects);
        }
    }

    /** A sticky value waits for nothing. So it neither starts nor moves the time of its set, and is no loss if it is replaced. */
    private void holdBesideSticky(
            OpenSet set, Arrival arrival, @Nullable Entry previous, boolean sticky, long now, Effects effects) {
        Entry entry = arrival.entry();
        if (set.sent) {
            set.openedAt = now;
            set.touchedAt = 0;
            set.terms = PerMessageLimits.NONE;
        }
        set.sent = previous != null && isSticky(set, previous);
        hold(set, entry, previous, effects);
        if (sticky != isSticky(set, entry)) {
            Set<String> names = new HashSet<>(set.sticky);
            if (!names.remove(entry.source())) {
                names.add(entry.source());
            }
            set.sticky = names;
        }
        if (sticky) {
            set.sent = set.filled == set.sticky.size();
            set.dueAt = dueAt(set);
        } else {
            touch(set, arrival, now);
        }
    }

    private static boolean isSticky(OpenSet set, Entry entry) {
        return !set.sticky.isEmpty() && entry.source() != null && set.sticky.contains(entry.source());
    }

    /** Whether an entry is carried into the next set. */
    boolean stays(OpenSet set, Entry entry, CompletedBy cause) {
        return cause != CompletedBy.STOP && isSticky(set, entry);
    }

    @Override
    long dueAt(OpenSet set) {
        return set.sent && mode == Mode.SLOTS ? OpenSet.IDLE : super.dueAt(set);
    }

    /** A message that would queue is for the key's next set, and a key that is remembered has none. */
    @Override
    boolean isLate(OpenSet set, Arrival arrival) {
        if (!set.open || !remembers(set) || policyFor(set, arrival.position()) != OnDuplicate.QUEUE) {
            return super.isLate(set, arrival);
        }
        Entry previous = set.get(arrival.position());
        return previous != null && previous.isReported();
    }

    /** Settles a clash over a slot. If the newcomer does not take it, it has been dealt with. */
    private boolean takesSlot(OpenSet set, Entry entry, Entry previous, Effects effects) {
        OnDuplicate policy = policyFor(set, entry.index());
        // A real message always outranks what was only inferred about its branch.
        if (policy == OnDuplicate.REPLACE || !previous.isReported()) {
            return true;
        }
        if (policy == OnDuplicate.FAIL) {
            throw new CollectException("wire '" + entry.source() + "' has already delivered to "
                    + set.key.describe() + ", and onDuplicate=fail. To accept a second message, set"
                    + " onDuplicate to replace, queue or keepFirst.");
        }
        // A run has one set, so there is no next one to queue for.
        if (policy == OnDuplicate.KEEP_FIRST || set.key instanceof RunKey) {
            effects.discarded(set.key, entry, DiscardReason.DUPLICATE);
            return false;
        }
        if (set.arrived + set.queued >= limits.maxSetSize()) {
            throw new CollectorFullException(set.key.describe() + " holds maxSetSize=" + limits.maxSetSize()
                    + " messages, most of them waiting for another wire. Check that wire, set a timeout, or raise"
                    + " maxSetSize.");
        }
        entry.requireValue();
        set.enqueue(entry);
        set.queued++;
        return false;
    }

    private OnDuplicate policyFor(OpenSet set, int position) {
        if (position == WireIds.EXTRA) {
            return OnDuplicate.REPLACE;
        }
        boolean keyless = set.key instanceof RunKey || TextKey.SHARED.equals(set.key);
        return Objects.requireNonNullElse(
                onDuplicate, keyless && set.sticky.isEmpty() ? OnDuplicate.REPLACE : OnDuplicate.QUEUE);
    }

    @Override
    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        closeOne(set, cause, now, effects);
        while (set.queued > 0 && promoteQueued(set, effects)) {
            closeOne(set, CompletedBy.WIRES, now, effects);
        }
    }

    private void closeOne(OpenSet set, CompletedBy cause, long now, Effects effects) {
        if (set.sticky.isEmpty() && mode == Mode.SLOTS) {
            super.close(set, cause, now, effects);
            return;
        }
        List<Entry> held = set.entriesToClose();
        List<Entry> staying = held.stream()
                .filter(entry -> stays(set, entry, cause))
                .map(entry -> entry.carriedTo(entry.index()))
                .toList();
        boolean news = !set.sent || cause == CompletedBy.WIRES || (mode == Mode.LATEST && !cause.gaveUp());
        int last = set.lastPosition;
        ClosedSet closed = takeOut(set, held, cause);
        carry(set, staying);
        if (set.filled > 0) {
            set.roster = closed.roster();
            set.lastPosition = last >= 0 && set.has(last) ? last : set.lastPosition;
            set.dueAt = dueAt(set);
        } else if (set.queued > 0) {
            set.sticky = Set.of();
        } else {
            shut(set, cause, now);
        }
        sendOrDrop(set, staying.isEmpty() ? closed : copier.apply(closed), news, effects);
    }

    /** Starts the next set from the queue, and says whether that alone completes it. */
    private boolean promoteQueued(OpenSet set, Effects effects) {
        List<Entry> round = set.dequeueRound();
        round.sort(Comparator.comparingLong(Entry::timestamp));
        set.queued -= round.size();
        set.sent = false;
        set.openedAt = round.get(0).timestamp();
        round.forEach(entry -> hold(set, entry, null, effects));
        set.roster = rosterOf(set);
        set.dueAt = dueAt(set);
        return isFull(set, set.roster);
    }

    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        return hasAll(set, rosterOf(set), wire -> wire.id() != arrival.position());
    }

    boolean isFull(OpenSet set, WireList roster) {
        int wires = roster.wires().size();
        return wires > 0 && set.filled >= wires && hasAll(set, roster, wire -> true);
    }

    static boolean hasAll(OpenSet set, WireList roster, Predicate<Wire> needed) {
        List<Wire> wires = roster.wires();
        for (int i = 0; i < wires.size(); i++) {
            Wire wire = wires.get(i);
            if (needed.test(wire) && !set.has(wire.id())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public OpenSetSummary summary(OpenSet set) {
        List<Wire> wires = rosterOf(set).wires();
        List<String> missing = wires.stream()
                .filter(wire -> !set.has(wire.id()))
                .map(Wire::name)
                .toList();
        return OpenSetSummary.of(set, wires.size() - missing.size(), wires.size(), missing);
    }

    /** A set waits for the wires that it opened with, though their routes are removed, and for any added since. */
    private WireList rosterOf(OpenSet set) {
        if (set.key instanceof RunKey run) {
            return run.roster();
        }
        return set.roster == null ? currentRoster.get() : set.roster.plus(currentRoster.get());
    }

    @Override
    ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause) {
        WireList roster = rosterOf(set);
        List<Wire> wires = roster.wires();
        boolean full = isInWireOrder(held, wires);
        List<Entry> ordered = full ? held : inWireOrder(set, held, wires);
        boolean complete = full || ordered.stream().noneMatch(entry -> entry.status() == Status.MISSING);
        Entry last = lastOf(set);
        return new ClosedSet(
                set.key, mode, cause, ordered, roster, arrived, wires.size(), complete, last, null, set.openedAt);
    }

    /** As a full set is, unless the routes have changed. */
    private static boolean isInWireOrder(List<Entry> held, List<Wire> wires) {
        boolean same = held.size() == wires.size();
        for (int i = 0; same && i < wires.size(); i++) {
            same = held.get(i).index() == i && wires.get(i).id() == i;
        }
        return same;
    }

    /** The wires first; then what came from wires that have since been removed, and by no wire. */
    private static List<Entry> inWireOrder(OpenSet set, List<Entry> held, List<Wire> wires) {
        Map<Integer, Entry> byId = new TreeMap<>();
        held.forEach(entry -> byId.put(entry.index(), entry));
        List<Entry> ordered = new ArrayList<>(wires.size());
        for (Wire wire : wires) {
            Entry entry = byId.remove(wire.id());
            ordered.add((entry == null ? missing(set, wire.name(), wire.id()) : entry).movedTo(ordered.size()));
        }
        byId.values().forEach(entry -> ordered.add(entry.movedTo(ordered.size())));
        return ordered;
    }
}
