package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Batches of which one leads straight to the next, for {@code slide} and {@code sendEmpty}. The open set is always the
 * next one to be sent, so it starts with the messages that it shares with the last:
 *
 * <pre>{@code
 * count=3&slide=1    [a b c] is sent, [b c] stays open, and d completes it
 * }</pre>
 */
public final class SlidingRule extends BatchRule {
    /** How many empty windows are made up for, after a time in which no node ran. */
    private static final int MAX_MISSED_WINDOWS = 100;

    private final long slide;
    private final BooleanSupplier sendsEmpty;

    /**
     * Makes the rule of {@code mode=count} or {@code time}.
     *
     * @param slide in messages or in microseconds; the whole window if they do not overlap
     * @param sendsEmpty whether an empty window is worth sending now
     */
    public SlidingRule(
            Mode mode, Limits limits, Bounds bounds, Retention keeping, long slide, BooleanSupplier sendsEmpty) {
        super(mode, limits, bounds, keeping, slide);
        this.slide = slide;
        this.sendsEmpty = sendsEmpty;
    }

    @Override
    public void start(OpenSet set, long now, Effects effects) {
        if (!set.open && sendsEmpty.getAsBoolean()) {
            open(set, now);
            set.sent = true;
            set.dueAt = dueAt(set);
        }
    }

    @Override
    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        if (set.filled == 0 && cause != CompletedBy.WINDOW && cause != CompletedBy.STOP) {
            return;
        }
        boolean goesOnEmpty = cause != CompletedBy.STOP && sendsEmpty.getAsBoolean();
        boolean news =
                cause == CompletedBy.WINDOW ? set.filled > 0 || goesOnEmpty : !set.sent || cause == CompletedBy.REQUEST;
        boolean onTime = cause == CompletedBy.WINDOW && set.dueAt <= now;
        List<Entry> held = set.entriesToClose();
        long nextStart = onTime ? grid.endingAt(grid.next(set.dueAt)).start() : 0;
        List<Entry> staying = new ArrayList<>();
        for (Entry entry : held) {
            if (onTime
                    ? entry.timestamp() >= nextStart
                    : cause == CompletedBy.COUNT && mode == Mode.COUNT && entry.index() >= firstStaying(set)) {
                staying.add(entry.carriedTo(staying.size()));
            }
        }
        ClosedSet closed = takeOut(set, held, cause);
        if (staying.isEmpty() && !goesOnEmpty) {
            shut(set, cause, now);
        } else {
            carry(set, staying);
            set.openedAt = onTime ? set.dueAt : now;
            if (staying.isEmpty()) {
                set.touchedAt = 0;
                // A window that was sent early was not silent.
                set.openedAt = onTime ? Math.max(set.dueAt, now - MAX_MISSED_WINDOWS * slide) : grid.next(now);
            }
            set.dueAt = dueAt(set);
        }
        sendOrDrop(set, closed, news, effects);
    }

    /** A message may have lowered the count. */
    private long firstStaying(OpenSet set) {
        return slide + Math.max(0, set.filled - countOf(set));
    }
}
