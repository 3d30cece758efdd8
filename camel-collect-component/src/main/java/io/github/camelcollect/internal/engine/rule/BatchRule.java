package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.Window;
import io.github.camelcollect.internal.engine.WireList;
import java.time.ZoneId;
import java.util.List;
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
        if (bounds.maxBytes() != 0 && arrival.conditions().bytes() > bounds.maxBytes()) {
            throw new CollectException("this value has " + arrival.conditions().bytes()
                    + " bytes, which with any prefix and suffix is more than maxBytes="
                    + (bounds.maxBytes() + bounds.frameBytes())
                    + " allows a whole set. Make it smaller, or raise maxBytes.");
        }
        boolean changed = set.changeValue != null
                && !set.changeValue.equals(arrival.conditions().changeValue());
        String distinct = arrival.conditions().distinctValue();
        OpenSet.Place repeated = distinct == null || !set.open ? null : set.placeOf(distinct);
        CompletedBy endsEarlierSet = null;
        if (set.open && changed && !bounds.includeChange()) {
            endsEarlierSet = CompletedBy.CHANGE;
        } else if (set.open && bounds.maxBytes() != 0 && bytesWith(set, arrival, repeated) > bounds.maxBytes()) {
            endsEarlierSet = CompletedBy.BYTES;
        }
        repeated = endsEarlierSet == null ? repeated : null;
        Entry previous = repeated == null ? null : set.get(repeated.position());
        Entry entry = arrival.entry()
                .place(repeated != null ? repeated.position() : endsEarlierSet == null ? set.filled : 0, now);
        boolean toldToClose = arrival.conditions().completes() != null
                && predicateHolds(endsEarlierSet == null ? set : new MemorySet(set.key), arrival, previous);

        if (!changed && !toldToClose) {
            entry.requireValue();
        }
        if (endsEarlierSet != null) {
            close(set, endsEarlierSet, now, effects);
        }
        long bytes = bytesWith(set, arrival, repeated);
        if (!set.open) {
            set.admit();
        }
        keep(set, entry, previous, effects);
        if (distinct != null) {
            set.notePlace(distinct, new OpenSet.Place(entry.index(), (int)
                    Math.min(arrival.conditions().bytes(), Integer.MAX_VALUE)));
        }
        open(set, now);
        if (set.sent && set.filled == 1) {
            // It stood open and empty, perhaps for a later window.
            set.openedAt = now;
        }
        set.bytes = bytes;
        set.changeValue = arrival.conditions().changeValue();
        touch(set, arrival, now);

        if (changed && bounds.includeChange()) {
            close(set, CompletedBy.CHANGE, now, effects);
            // The set has gone, but the next message is still compared with this one, unless that will be late.
            set.changeValue = set.rememberedUntil == 0 ? arrival.conditions().changeValue() : null;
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
        return set.filled + 1 >= countOf(set)
                || (set.changeValue != null
                        && !set.changeValue.equals(arrival.conditions().changeValue()));
    }

    /** How many messages make a set; past any size if no number does. */
    final long countOf(OpenSet set) {
        long count = PerMessageLimits.or(set.terms.count(), bounds.count());
        return count == 0 ? Long.MAX_VALUE : count;
    }

    @Override
    public OpenSetSummary summary(OpenSet set) {
        long count = countOf(set);
        return new OpenSetSummary(set, set.filled, count == Long.MAX_VALUE ? Arrival.UNKNOWN : (int) count, List.of());
    }

    private void keep(OpenSet set, Entry entry, @Nullable Entry previous, Effects effects) {
        Supplier<Fold> folds = keeping.folds();
        if (folds != null) {
            set.fold(folds).add(entry, set.journal());
            set.filled++;
            set.arrived++;
            return;
        }
        hold(set, entry, previous, effects);
        if (keeping.onlyLastBody() != null) {
            set.keepLastBody(entry, keeping.onlyLastBody());
        }
    }

    private long bytesWith(OpenSet set, Arrival arrival, OpenSet.@Nullable Place replaced) {
        return set.bytes
                + arrival.conditions().bytes()
                + (replaced != null ? -replaced.bytes() : set.filled == 0 ? 0 : bounds.joinerBytes());
    }

    @Override
    List<Entry> entriesWith(OpenSet set, Entry entry) {
        return keeping.holdsAll() ? new BatchPreview(set, entry) : List.of(entry);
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
        return mode() == Mode.TIME ? endOfStep(set) : set.openedAt + window;
    }

    /** A stored set may be from a start whose windows began at another moment, and have outlasted this one's. */
    private long endOfStep(OpenSet set) {
        long end = grid.next(set.openedAt);
        return end > set.touchedAt ? end : set.openedAt + grid.step();
    }

    /** A batch that only quiet ends is a session. */
    private @Nullable Window windowOf(OpenSet set) {
        if (mode() == Mode.TIME && set.open) {
            return grid.endingAt(endOfStep(set));
        }
        return mode() == Mode.MANUAL && fallsQuietAt(set) != OpenSet.NEVER
                ? new Window(set.openedAt, set.touchedAt)
                : null;
    }

    @Override
    CompletedBy expiredBy(OpenSet set, long now) {
        // A stored set may have got its time from a node whose windows began at another moment.
        boolean fellQuiet = set.dueAt == fallsQuietAt(set) && set.dueAt != endsAt(set);
        return fellQuiet ? CompletedBy.TIMEOUT : CompletedBy.WINDOW;
    }

    @Override
    ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause) {
        return new ClosedSet(
                set.key,
                mode(),
                cause,
                held,
                WireList.EMPTY,
                arrived,
                Arrival.UNKNOWN,
                cause == CompletedBy.TIMEOUT
                        ? !bounds.timeoutSpoils()
                        : cause != CompletedBy.STOP && cause != CompletedBy.MEMORY,
                lastOf(set),
                null,
                set.openedAt,
                null,
                windowOf(set));
    }
}
