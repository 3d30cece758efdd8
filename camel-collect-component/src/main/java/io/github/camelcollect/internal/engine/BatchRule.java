package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;
import java.util.List;
import java.util.function.Supplier;

/** The batch modes: entries in arrival order, until a count, a size, a window or a change of value ends the set. */
public final class BatchRule extends Rule {
    private final Bounds bounds;
    private final Keeping keeping;

    /**
     * What ends a batch. A number that is 0 does not.
     *
     * @param window in microseconds: from the first message, or for {@code mode=time} back to back from the origin
     * @param joinerBytes what goes between two values, and counts towards {@code maxBytes}
     */
    public record Bounds(
            int count, long window, long windowOrigin, long maxBytes, int joinerBytes, boolean includeChange) {

        public Bounds from(long origin) {
            return new Bounds(count, window, origin, maxBytes, joinerBytes, includeChange);
        }
    }

    public BatchRule(Mode mode, Limits limits, Bounds bounds) {
        this(mode, limits, bounds, Keeping.ALL);
    }

    public BatchRule(Mode mode, Limits limits, Bounds bounds, Keeping keeping) {
        super(mode, limits);
        this.keeping = keeping;
        this.bounds = bounds;
    }

    @Override
    void add(OpenSet set, Arrival arrival, long now, Effects effects) {
        if (bounds.maxBytes() != 0 && arrival.bytes() > bounds.maxBytes()) {
            throw new CollectException("this value has " + arrival.bytes() + " bytes, more than maxBytes="
                    + bounds.maxBytes() + " allows a whole set. Make it smaller, or raise maxBytes.");
        }
        boolean changed = set.changeValue != null && !set.changeValue.equals(arrival.changeValue());
        CompletedBy endsEarlierSet = null;
        if (set.open && changed && !bounds.includeChange()) {
            endsEarlierSet = CompletedBy.CHANGE;
        } else if (set.open && bounds.maxBytes() != 0 && bytesWith(set, arrival) > bounds.maxBytes()) {
            endsEarlierSet = CompletedBy.BYTES;
        }
        Entry entry = arrival.entry().place(endsEarlierSet == null ? set.filled : 0, now);
        boolean toldToClose = arrival.completes() != null
                && predicateHolds(endsEarlierSet == null ? set : new MemorySet(set.key), arrival, null);
        if (endsEarlierSet != null) {
            close(set, endsEarlierSet, now, effects);
        }

        long bytes = bytesWith(set, arrival);
        if (!set.open) {
            set.admit();
        }
        keep(set, entry, effects);
        open(set, now);
        set.bytes = bytes;
        set.changeValue = arrival.changeValue();
        touch(set, now);

        if (changed && bounds.includeChange()) {
            close(set, CompletedBy.CHANGE, now, effects);
            // The set has gone, but the next message is still compared with this one.
            set.changeValue = arrival.changeValue();

        } else if ((bounds.count() != 0 && set.filled >= bounds.count()) || set.filled >= limits.maxSetSize()) {
            close(set, CompletedBy.COUNT, now, effects);
        } else if (toldToClose) {
            close(set, CompletedBy.PREDICATE, now, effects);
        }
    }

    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        return (bounds.count() != 0 && set.filled + 1 >= bounds.count())
                || (set.changeValue != null && !set.changeValue.equals(arrival.changeValue()));
    }

    @Override
    public OpenSetSummary summary(OpenSet set) {
        return new OpenSetSummary(set, set.filled, bounds.count() == 0 ? Arrival.UNKNOWN : bounds.count(), List.of());
    }

    private void keep(OpenSet set, Entry entry, Effects effects) {
        Supplier<Fold> folds = keeping.folds();
        if (folds != null) {
            set.fold(folds).add(entry, set.journal());
            set.filled++;
            set.arrived++;
            return;
        }
        hold(set, entry, null, effects);
        if (keeping.onlyLastBody()) {
            set.keepLastBody(entry);
        }
    }

    private long bytesWith(OpenSet set, Arrival arrival) {
        return set.bytes + (set.filled == 0 ? 0 : bounds.joinerBytes()) + arrival.bytes();
    }

    @Override
    List<Entry> entriesWith(OpenSet set, Entry entry) {
        return keeping.holdsAll() ? new BatchPreview(set, entry) : List.of(entry);
    }

    @Override
    long endsAt(OpenSet set) {
        if (bounds.window() == 0) {
            return OpenSet.NEVER;
        }
        long intoWindow =
                mode() == Mode.TIME ? Math.floorMod(set.openedAt - bounds.windowOrigin(), bounds.window()) : 0;
        return set.openedAt - intoWindow + bounds.window();
    }

    @Override
    CompletedBy expiredBy(OpenSet set, long now) {
        // A stored set may have got its time from a node whose windows began at another moment.
        boolean fellQuiet = set.dueAt == set.touchedAt + limits.timeout() && set.dueAt != endsAt(set);
        return fellQuiet ? CompletedBy.TIMEOUT : CompletedBy.WINDOW;
    }

    @Override
    ClosedSet describe(OpenSet set, List<Entry> held, int arrived, CompletedBy cause) {
        return new ClosedSet(
                set.key,
                mode(),
                cause,
                held,
                Roster.EMPTY,
                arrived,
                Arrival.UNKNOWN,
                true,
                lastOf(set),
                null,
                set.openedAt);
    }
}
