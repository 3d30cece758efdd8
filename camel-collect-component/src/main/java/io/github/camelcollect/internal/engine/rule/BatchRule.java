package io.github.camelcollect.internal.engine.rule;

import static io.github.camelcollect.internal.engine.Arrival.UNKNOWN;
import static io.github.camelcollect.internal.engine.WireList.EMPTY;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Window;
import java.time.ZoneId;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The batch modes: entries in arrival order, until a count, a size, a window or a change of value ends the set. */
public class BatchRule extends Rule {
    final Bounds bounds;
    final WindowGrid grid;
    final Retention keeping;

    /**
     * What ends a batch. A number that is 0 does not.
     *
     * @param window in microseconds: from the first message, or for {@code mode=time} back to back from the origin
     * @param zone if set, the windows of {@code mode=time} go by its clock in place of the origin
     * @param joinerBytes what goes between two values, and counts towards {@code maxBytes}
     * @param frameBytes what goes around the values, which {@code maxBytes} is without
     * @param timeoutSpoils whether a batch that falls quiet is incomplete, as with {@code onTimeout=fail}
     */
    public record Bounds(
            int count,
            long window,
            long windowOrigin,
            @Nullable ZoneId zone,
            long maxBytes,
            int joinerBytes,
            int frameBytes,
            boolean includeChange,
            boolean timeoutSpoils) {
        public Bounds(
                int count, long window, long windowOrigin, long maxBytes, int joinerBytes, boolean includeChange) {
            this(count, window, windowOrigin, null, maxBytes, joinerBytes, 0, includeChange, false);
        }

        public Bounds from(long origin) {
            return new Bounds(
                    count, window, origin, zone, maxBytes, joinerBytes, frameBytes, includeChange, timeoutSpoils);
        }
    }

    public BatchRule(Mode mode, Limits limits, Bounds bounds) {
        this(mode, limits, bounds, Retention.ALL);
    }

    public BatchRule(Mode mode, Limits limits, Bounds bounds, Retention keeping) {
        this(mode, limits, bounds, keeping, bounds.window());
    }

    BatchRule(Mode mode, Limits limits, Bounds bounds, Retention keeping, long slide) {
        super(mode, limits);
        grid = new WindowGrid(bounds.window(), slide, bounds.windowOrigin(), bounds.zone());
        this.keeping = keeping;
        this.bounds = bounds;
    }

    @Override
    void add(OpenSet set, Arrival arrival, long now, Effects effects) {
        Arrival.Conditions said = arrival.conditions();
        long maxBytes = bounds.maxBytes();
        if (maxBytes != 0 && said.bytes() > maxBytes) {
            throw new CollectException("this value has " + said.bytes()
                    + " bytes, which with any prefix and suffix is more than maxBytes="
                    + (maxBytes + bounds.frameBytes()) + " allows a whole set. Make it smaller, or raise maxBytes.");
        }
        boolean changed = changes(set, said);
        String distinct = said.distinctValue();
        OpenSet.Place repeated = distinct == null || !set.open ? null : set.placeOf(distinct);
        boolean endsByChange = changed && !bounds.includeChange();
        boolean beginsNext = set.open && (endsByChange || (maxBytes != 0 && bytesWith(set, said, repeated) > maxBytes));
        repeated = beginsNext ? null : repeated;
        Entry previous = repeated == null ? null : set.get(repeated.position());
        Entry entry = arrival.entry().place(repeated != null ? repeated.position() : beginsNext ? 0 : set.filled, now);
        boolean toldToClose = said.completes() != null
                && predicateHolds(beginsNext ? new MemorySet(set.key) : set, arrival, previous);
        if (!changed && !toldToClose) {
            entry.requireValue();
        }

        if (beginsNext) {
            close(set, endsByChange ? CompletedBy.CHANGE : CompletedBy.BYTES, now, effects);
        }
        long bytes = bytesWith(set, said, repeated);
        if (!set.open) {
            set.admit();
            // Of many keys, most may never get their count.
            set.expect(keeping.holdsAll() && TextKey.SHARED.equals(set.key) ? bounds.count() : 0);
        }
        keep(set, entry, previous, effects);
        if (distinct != null) {
            set.notePlace(distinct, new OpenSet.Place(entry.index(), (int) Math.min(said.bytes(), Integer.MAX_VALUE)));
        }
        open(set, now);
        if (set.sent && set.filled == 1) {
            // It stood open and empty, perhaps for a later window.
            set.openedAt = now;
        }
        set.bytes = bytes;
        set.changeValue = said.changeValue();
        touch(set, arrival, now);

        if (changed && bounds.includeChange()) {
            close(set, CompletedBy.CHANGE, now, effects);
            // The set has gone, but the next message is still compared with this one, unless that will be late.
            set.changeValue = set.rememberedUntil == 0 ? said.changeValue() : null;
        } else if (set.filled >= Math.min(countOf(set), limits.maxSetSize())) {
            close(set, CompletedBy.COUNT, now, effects);
        }
        if (toldToClose) {
            // A sliding window is still open after its count.
            complete(set, CompletedBy.PREDICATE, now, effects);
        }
    }

    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        return set.filled + 1 >= countOf(set) || changes(set, arrival.conditions());
    }

    private static boolean changes(OpenSet set, Arrival.Conditions said) {
        return set.changeValue != null && !set.changeValue.equals(said.changeValue());
    }

    /** How many messages make a set; past any size if no number does. */
    final long countOf(OpenSet set) {
        long count = PerMessageLimits.or(set.terms.count(), bounds.count());
        return count == 0 ? Long.MAX_VALUE : count;
    }

    @Override
    public OpenSetSummary summary(OpenSet set) {
        long count = countOf(set);
        return OpenSetSummary.of(set, set.filled, count == Long.MAX_VALUE ? UNKNOWN : (int) count, List.of());
    }

    private void keep(OpenSet set, Entry entry, @Nullable Entry previous, Effects effects) {
        Supplier<Fold> folds = keeping.folds();
        if (folds != null) {
            set.fold(folds).add(entry, set.journal);
            set.filled++;
            set.arrived++;
            return;
        }
        hold(set, entry, previous, effects);
        if (keeping.onlyLastBody() != null) {
            set.keepLastBody(entry, keeping.onlyLastBody());
        }
    }

    private long bytesWith(OpenSet set, Arrival.Conditions said, OpenSet.@Nullable Place replaced) {
        int joiner = set.filled == 0 ? 0 : bounds.joinerBytes();
        return set.bytes + said.bytes() + (replaced == null ? joiner : -replaced.bytes());
    }

    @Override
    List<Entry> entriesWith(OpenSet set, Entry entry) {
        return keeping.holdsAll() ? new WithNewest(set, entry) : List.of(entry);
    }

    @Override
    long lifetime(PerMessageLimits terms) {
        return PerMessageLimits.or(terms.lifetime(), bounds.window());
    }

    @Override
    long endsAt(OpenSet set) {
        long window = lifetime(set.terms);
        if (window == 0) {
            return OpenSet.NEVER;
        }
        return mode == Mode.TIME ? endOfStep(set) : set.openedAt + window;
    }

    /** A stored set may be from a start whose windows began at another moment, and have outlasted this one's. */
    private long endOfStep(OpenSet set) {
        long end = grid.next(set.openedAt);
        return end > set.touchedAt ? end : set.openedAt + grid.step();
    }

    /** A batch that only quiet ends is a session. */
    private @Nullable Window windowOf(OpenSet set) {
        if (mode == Mode.TIME && set.open) {
            return grid.endingAt(endOfStep(set));
        }
        return mode == Mode.MANUAL && fallsQuietAt(set) != OpenSet.NEVER
                ? new Window(set.openedAt, set.touchedAt)
                : null;
    }

    @Override
    CompletedBy expiredBy(OpenSet set) {
        // A stored set may have got its time from a node whose windows began at another moment.
        boolean fellQuiet = set.dueAt == fallsQuietAt(set) && set.dueAt != endsAt(set);
        return fellQuiet ? CompletedBy.TIMEOUT : CompletedBy.WINDOW;
    }

    @Override
    ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause) {
        return batchOf(set, cause, held, arrived, lastOf(set), windowOf(set));
    }

    final ClosedSet batchOf(
            OpenSet set, CompletedBy cause, List<Entry> held, int size, @Nullable Entry last, @Nullable Window window) {
        boolean isSpoilt = cause == CompletedBy.TIMEOUT && bounds.timeoutSpoils();
        boolean complete = !isSpoilt && cause != CompletedBy.STOP && cause != CompletedBy.MEMORY;
        return new ClosedSet(
                set.key, mode, cause, held, EMPTY, size, UNKNOWN, complete, last, null, set.openedAt, null, window);
    }

    /** An open batch and the entry about to join it. A predicate that looks at a few entries does not pay for the rest. */
    private static final class WithNewest extends AbstractList<Entry> {
        /** After this many, the reader is taken to want them all, which a database gives far quicker at once. */
        private static final int MAX_SINGLE_READS = 8;

        private final OpenSet set;
        private final Entry newest;
        private final int size;
        private int reads;
        private @Nullable List<Entry> all;

        WithNewest(OpenSet set, Entry newest) {
            this.set = set;
            this.newest = newest;
            size = Math.max(set.filled, newest.index() + 1);
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Entry get(int index) {
            if (Objects.checkIndex(index, size()) == newest.index()) {
                return newest;
            }
            if (all == null && ++reads > MAX_SINGLE_READS) {
                all = set.entries();
            }
            return all == null ? Objects.requireNonNull(set.get(index)) : all.get(index);
        }
    }
}
