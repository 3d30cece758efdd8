package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The events that one key holds, in panes: stretches of time that no window divides. An event is appended to its pane, which is
 * sorted only when a window takes it. So neither the disorder nor the overlap adds to the cost of taking an event.
 *
 * <pre>{@code
 * window=30s&slide=10s    panes     [0, 10) [10, 20) [20, 30) [30, 40)
 *                         [0, 30)   leaves  stays    stays
 *                         [10, 40)          leaves   stays    stays
 * }</pre>
 */
public final class Timeline {
    private static final int PANE_BYTES = 200;

    /** A prime, so that panes which are a round time apart get different places. */
    private static final int RECENT = 17;

    private static final Comparator<Entry> BY_TIME = Comparator.comparingLong(Entry::timestamp);

    private final NavigableMap<Long, Pane> panes = new TreeMap<>();
    private final LongUnaryOperator paneOf;
    private final @Nullable Supplier<Fold> folds;
    private final boolean holdsEvents;

    /** Panes by a hash of their start, which spares most events the walk down the tree. */
    private final @Nullable Pane[] recent = new Pane[RECENT];

    private long bytes;

    private static final class Pane {
        final long start;
        final List<Entry> entries = new ArrayList<>();

        final @Nullable Fold fold;

        /** Whether a source, a file or a sender waits for one of the events. */
        boolean hasDependents;

        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        boolean sorted = true;
        int count;
        long bytes;

        Pane(long start, @Nullable Fold fold) {
            this.start = start;
            this.fold = fold;
        }
    }

    /**
     * What one window has.
     *
     * @param entries in the order of their times; none if they are folded
     * @param leaving how many of the first messages are in no later window
     */
    record Cut(List<Entry> entries, @Nullable Fold fold, int size, int leaving) {}

    /**
     * Makes an empty timeline.
     *
     * @param paneOf gives the start of the pane of a time
     * @param folds makes what the events of a pane are folded into, so that a window only adds up its panes
     * @param holdsEvents false with {@code keep=none}
     */
    Timeline(LongUnaryOperator paneOf, @Nullable Supplier<Fold> folds, boolean holdsEvents) {
        this.holdsEvents = holdsEvents;
        this.paneOf = paneOf;
        this.folds = folds;
    }

    public void add(Entry event, Journal journal) {
        long time = event.timestamp();
        Pane pane = paneAt(paneOf.applyAsLong(time), journal);
        // A fold holds about as much as one message, whose headers and body the outgoing one starts from.
        long more = (pane.count > 0 ? 0 : pane.fold == null ? PANE_BYTES : 4 * PANE_BYTES)
                + (pane.count == 0 || holdsEvents ? event.bytes() : 0);
        if (journal != Journal.NONE) {
            long first = pane.first;
            long last = pane.last;
            journal.onUndo(() -> {
                if (holdsEvents) {
                    pane.entries.remove(pane.entries.lastIndexOf(event));
                }
                note(pane, first, last, -1, -more);
            });
        }
        pane.sorted &= time >= pane.last;
        note(pane, Math.min(pane.first, time), Math.max(pane.last, time), 1, more);
        // A fold would take over what depends on the event, though the event is still held.
        pane.hasDependents |= holdsEvents && event.hasDependents();
        if (pane.fold != null && !pane.hasDependents) {
            pane.fold.add(event, journal);
        }
        if (holdsEvents) {
            pane.entries.add(event);
        }
    }

    long bytes() {
        return PANE_BYTES + bytes;
    }

    long firstTime() {
        return Objects.requireNonNull(panes.firstEntry()).getValue().first;
    }

    /** The last event of the latest pane that has one at or before this time; far in the past if none has. */
    long lastOfPaneReaching(long time) {
        for (Pane pane : panes.headMap(time, true).descendingMap().values()) {
            if (pane.first <= time) {
                return pane.last;
            }
        }
        return Long.MIN_VALUE;
    }

    /** Gives the events before {@code end}, and holds on only to those from {@code keepFrom} on. */
    Cut cut(long end, long keepFrom, Journal journal) {
        List<Pane> taken = new ArrayList<>(panes.headMap(end).values());
        // A reset, which takes all, discards each event by itself.
        boolean folded = folds != null
                && (!holdsEvents || (end != Long.MAX_VALUE && taken.stream().noneMatch(pane -> pane.hasDependents)));
        Fold whole = folded ? Objects.requireNonNull(folds).get() : null;
        List<Entry> entries = new ArrayList<>(
                taken.stream().mapToInt(pane -> pane.entries.size()).sum());
        int size = 0;
        int leaving = 0;
        long before = bytes;
        for (Pane pane : taken) {
            if (pane.first >= end) {
                break;
            }
            boolean leaves = pane.first < keepFrom;
            if (!pane.sorted) {
                pane.entries.sort(BY_TIME);
                pane.sorted = true;
            }
            entries.addAll(pane.entries);
            if (whole != null) {
                journal.onCommit(() -> whole.addAll(Objects.requireNonNull(pane.fold), leaves));
            }
            size += pane.count;
            if (leaves) {
                leaving += pane.count;
                remove(pane, journal);
            }
        }
        if (whole != null && holdsEvents) {
            whole.show(entries, before - bytes + (long) Integer.BYTES * size);
        }
        return new Cut(whole == null ? entries : List.of(), whole, size, leaving);
    }

    private void remove(Pane pane, Journal journal) {
        forget(pane.start);
        bytes -= pane.bytes;
        journal.onUndo(() -> {
            panes.put(pane.start, pane);
            bytes += pane.bytes;
        });
    }

    private void note(Pane pane, long first, long last, int more, long moreBytes) {
        pane.first = first;
        pane.last = last;
        pane.count += more;
        pane.bytes += moreBytes;
        bytes += moreBytes;
    }

    private Pane paneAt(long start, Journal journal) {
        Pane pane = recent[hashOf(start)];
        if (pane != null && pane.start == start) {
            return pane;
        }
        pane = panes.get(start);
        if (pane == null) {
            pane = new Pane(start, folds == null ? null : folds.get());
            panes.put(start, pane);
            journal.onUndo(() -> forget(start));
        }
        recent[hashOf(start)] = pane;
        return pane;
    }

    private void forget(long start) {
        panes.remove(start);
        recent[hashOf(start)] = null;
    }

    private static int hashOf(long start) {
        return Math.floorMod(start, RECENT);
    }
}
