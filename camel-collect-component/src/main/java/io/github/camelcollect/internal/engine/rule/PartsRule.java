package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.WireList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code mode=auto}: one position per part, complete when the count is known and every part is accounted for. */
public final class PartsRule extends Rule {
    private static final int MISSING_SHOWN = 20;
    /** A glance holds the set's lock, so it looks for gaps among only this many of the latest parts. */
    private static final int MAX_SEARCHED = 1_000_000;

    private final Retention keeping;

    public PartsRule(Limits limits, boolean keepsOnlyFailures) {
        this(limits, new Retention(keepsOnlyFailures, null, null));
    }

    public PartsRule(Limits limits, Retention keeping) {
        super(Mode.AUTO, limits);
        this.keeping = keeping;
    }

    @Override
    void add(OpenSet set, Arrival arrival, long now, Effects effects) {
        int index = set.positionOf(arrival);
        int expected = agreedCount(set, arrival);
        Entry entry = arrival.entry().place(index, now);
        checkSameParent(set, entry);
        boolean repeated = set.has(index);
        Entry previous = repeated ? set.get(index) : null;
        if (index < turnIn(set)) {
            // What has been folded cannot be replaced.
            effects.discarded(set.key, entry, DiscardReason.DUPLICATE);
            return;
        }
        if (!repeated && (!keeping.onlyFailures() || entry.status() == Status.FAILED)) {
            checkRoom(set, heldWith(set, index));
        }
        boolean toldToClose = predicateHolds(set, arrival, previous);
        if (!toldToClose) {
            entry.requireValue();
        }
        open(set, now);
        set.expected = expected;
        set.expect(keeping.holdsAll() && set.key instanceof RunKey ? expected : 0);
        if (keeping.onlyFailures()) {
            keepIfFailed(set, entry, repeated, previous, effects);
        } else {
            hold(set, entry, previous, effects);
        }
        if (keeping.onlyLastBody() != null && entry.status() == Status.OK) {
            set.keepLastBody(entry, keeping.onlyLastBody());
        }
        foldInTurn(set, entry);
        touch(set, arrival, now);
        if (set.filled == set.expected) {
            close(set, CompletedBy.PARTS, now, effects);
        } else if (toldToClose) {
            close(set, CompletedBy.PREDICATE, now, effects);
        }
    }

    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        return !set.has(set.positionOf(arrival)) && set.filled + 1 == Math.max(set.expected, arrival.count());
    }

    @Override
    public Turn turnOf(OpenSet set, Arrival arrival) {
        if (keeping.folds() == null || !set.open) {
            return Turn.NONE;
        }
        return arrival.position() <= turnIn(set) ? Turn.NOW : set.key instanceof RunKey ? Turn.LATER : Turn.NONE;
    }

    /** A set that is given up on has the parts behind its gaps folded too. */
    @Override
    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        Supplier<Fold> folds = keeping.folds();
        if (folds != null) {
            Fold fold = set.fold(folds);
            set.entries().stream().filter(early -> early.index() >= fold.turn).forEach(early -> fold(set, fold, early));
        }
        super.close(set, cause, now, effects);
    }

    /**
     * Tells the set of a Camel split that no more parts will start.
     *
     * @param started how many parts did
     * @param brokenBy why the rest never will, or null if those were all
     */
    public void end(OpenSet set, int started, @Nullable String brokenBy, long now, Effects effects) {
        if (set.key instanceof RunKey split && split.hasLeft()) {
            return;
        }
        // Behind a dynamic step, the split can end before any part has come.
        open(set, now);
        if (brokenBy != null) {
            set.extent = Math.max(set.extent, set.expected);
        }
        set.expected = started;
        set.brokenBy = brokenBy;
        if (set.filled >= started) {
            close(set, CompletedBy.PARTS, now, effects);
        } else if (set.touchedAt == 0) {
            // Or a split of which no part ever comes back would outlast any timeout.
            touch(set, now);
        }
    }

    @Override
    public OpenSetSummary summary(OpenSet set) {
        int gaps = set.extent - set.filled;
        IntStream skippedOver = gaps <= 0
                ? IntStream.empty()
                : IntStream.range(Math.max(0, set.extent - MAX_SEARCHED), set.extent)
                        .filter(set.positions().negate())
                        .limit(gaps);
        List<String> missing = IntStream.concat(skippedOver, IntStream.range(set.extent, set.expected))
                .limit(MISSING_SHOWN)
                .mapToObj(Integer::toString)
                .toList();
        return OpenSetSummary.of(set, set.filled, set.expected, missing);
    }

    /** How many parts the set would hold with one more. */
    private long heldWith(OpenSet set, int index) {
        int waitingForTurn = keeping.onlyFailures() ? 0 : set.filled - turnIn(set);
        return 1L + (keeping.holdsAll() ? index : set.failuresHeld + waitingForTurn);
    }

    private static int turnIn(OpenSet set) {
        return set.residue() instanceof Fold fold ? fold.turn : 0;
    }

    private void foldInTurn(OpenSet set, Entry newest) {
        Supplier<Fold> folds = keeping.folds();
        if (folds == null) {
            return;
        }
        set.lastPosition = -1;
        if (set.spare() == null && newest.details().parentPath() != null) {
            // The set goes by its last message's path.
            set.spare(new Entry(null, Status.SKIPPED, Entry.NOTHING, newest.details()));
        }
        Fold fold = set.fold(folds);
        int before = fold.turn;
        set.journal.onUndo(() -> fold.turn = before);
        for (Entry next = set.get(fold.turn); next != null; next = set.get(++fold.turn)) {
            fold(set, fold, next);
        }
    }

    /** A part that failed stays, for the set to be judged by. */
    private static void fold(OpenSet set, Fold fold, Entry part) {
        fold.addInTurn(part, set.journal);
        if (part.status() == Status.FAILED) {
            set.failuresHeld++;
        } else {
            set.tally(part.index());
        }
    }

    private static void keepIfFailed(
            OpenSet set, Entry entry, boolean repeated, @Nullable Entry previous, Effects effects) {
        set.tally(entry.index());
        if (entry.status() == Status.FAILED) {
            set.put(entry);
            set.failuresHeld++;
        } else if (entry.status() == Status.OK) {
            Entry spare = set.spare();
            // A split's outgoing message has its last part's headers, whichever part was slowest.
            boolean later = spare == null || !(set.key instanceof RunKey) || entry.index() >= spare.index();
            Entry dropped = later ? spare : entry;
            if (later) {
                set.spare(entry);
            }
            if (dropped != null) {
                set.letGo(dropped);
            }
        } else {
            set.letGo(entry);
        }
        if (previous != null) {
            set.failuresHeld--;
            effects.discarded(set.key, previous, DiscardReason.REPLACED);
        }
        if (!repeated) {
            set.filled++;
            set.arrived += entry.status().arrived() ? 1 : 0;
        }
        set.extent = Math.max(set.extent, entry.index() + 1);
    }

    private int agreedCount(OpenSet set, Arrival arrival) {
        if (set.key instanceof RunKey && set.expected != Arrival.UNKNOWN) {
            // If the split ended early, a part that was already on its way still states the count it was meant to have.
            return Math.max(set.expected, arrival.position() + 1);
        }
        int count = arrival.count() == Arrival.UNKNOWN ? set.expected : arrival.count();
        if (count == Arrival.UNKNOWN) {
            return count;
        }
        if (set.expected != Arrival.UNKNOWN && count != set.expected) {
            throw new CollectException("this part says that " + set.key.describe() + " has " + count
                    + " parts, but an earlier one said " + set.expected + ". Check partCount, and that correlate"
                    + " gives each split its own key.");
        }
        int highest = Math.max(set.positionOf(arrival) + 1, set.extent);
        if (highest > count) {
            throw new CollectException(set.key.describe() + " has " + count + " parts, so part number " + highest
                    + " is out of range. Check partIndex and partCount; if the first index is 1, set firstIndex=1.");
        }
        if (keeping.holdsAll()) {
            checkRoom(set, count);
        }
        return count;
    }

    /** Inner splits that share a key would otherwise replace each other's parts. */
    private static void checkSameParent(OpenSet set, Entry entry) {
        String path = entry.details().parentPath();
        Entry last = path == null ? null : lastOf(set);
        String earlier = last == null ? null : last.details().parentPath();
        if (path != null && earlier != null && !earlier.equals(path)) {
            throw new CollectException("this part has the partPath '" + LogText.printable(path) + "', but "
                    + set.key.describe() + " is under '" + LogText.printable(earlier) + "'. Make correlate give each"
                    + " split its own key, as in ${header.id}/${header.path}.");
        }
    }

    private void checkRoom(OpenSet set, long parts) {
        if (parts > limits.maxSetSize()) {
            throw new CollectorFullException(set.key.describe() + " would hold " + parts
                    + " parts, more than maxSetSize=" + limits.maxSetSize() + ". Raise maxSetSize"
                    + (keeping.holdsAll()
                            ? ", or set keep=none to fold the parts as they come, or keep=failures to hold only those that fail."
                            : "."));
        }
    }

    @Override
    ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause) {
        int known = Math.max(set.extent, set.expected);
        List<Entry> ordered = set.filled >= known ? held : withMissing(set, held, known);
        boolean complete = set.brokenBy == null && set.filled == set.expected;
        int expected = set.expected == Arrival.UNKNOWN ? Arrival.UNKNOWN : known;
        Entry last = lastOf(set);
        if (last == null) {
            // Only excluded or failed parts came, and one of those has to do.
            last = held.isEmpty() ? null : held.get(held.size() - 1);
        }
        WireList none = WireList.EMPTY;
        return new ClosedSet(
                set.key, mode, cause, ordered, none, arrived, expected, complete, last, set.brokenBy, set.openedAt);
    }

    /** Lists no more missing parts than a set may hold, whatever count a message claimed. */
    private List<Entry> withMissing(OpenSet set, List<Entry> held, int known) {
        List<Entry> ordered = new ArrayList<>();
        int next = 0;
        int listed = 0;
        for (int index = 0; index < known && listed < limits.maxSetSize(); index++) {
            if (next < held.size() && held.get(next).index() == index) {
                ordered.add(held.get(next++));
            } else if (keeping.holdsAll() || !set.has(index)) {
                ordered.add(missing(set, null, index).place(index, 0));
                listed++;
            }
        }
        ordered.addAll(held.subList(next, held.size()));
        return ordered;
    }
}
