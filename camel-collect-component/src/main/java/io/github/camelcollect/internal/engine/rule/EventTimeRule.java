package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Window;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code eventTime}. Each key has its own time, the highest that it has seen, and all its pending events are in its
 * one set. Windows leave that set in order, when the key's time passes them or when the key has been silent for as long as that
 * would have taken. With one-minute windows:
 *
 * <pre>
 * 0:10, 0:50             the key's time is 0:50
 * 1:20                   [0:10 0:50] leaves
 * 40 seconds of silence  [1:20] leaves, and the key's time is still 1:20
 * 1:30                   is late, as its window has left
 * 2:05                   opens the next
 * </pre>
 *
 * <p>The time of an entry is that of its event. A subclass says which windows there are.
 */
abstract class EventTimeRule extends BatchRule {
    /** One event from a clock that is years ahead would otherwise make all the later ones late. */
    private static final long MAX_AHEAD = TimeUnit.MINUTES.toMicros(5);

    final long grace;

    private final Silence silence;
    private final Supplier<Timeline> timelines;

    EventTimeRule(
            Mode mode,
            Limits limits,
            Bounds bounds,
            Retention keeping,
            long slide,
            long grace,
            @Nullable Supplier<Fold> paneFolds,
            Silence silence) {
        super(mode, limits, bounds, keeping, slide);
        this.grace = grace;
        this.silence = silence;
        timelines = () -> new Timeline(this::paneOf, paneFolds, keeping.holdsAll());
    }

    /** The start of the {@link Timeline}'s pane for a time. */
    abstract long paneOf(long time);

    /** The open window that would be first once the set had an event at this time; null if that event is late. */
    abstract @Nullable Window firstWith(OpenSet set, KeyTime key, long time);

    /** The key's time at which a window leaves. */
    abstract long passedAt(Window window);

    /** The events of a window are those before this time. */
    long endOf(Window window) {
        return window.end();
    }

    /** Once a window has left, the events before this time are in no other. */
    long keptFrom(KeyTime key, Window left) {
        return endOf(left);
    }

    /** The first window of the events that are kept from then on, of which one is the earliest. */
    abstract Window firstOfRest(KeyTime key, long keptFrom, long earliest);

    /** The times that {@link #firstWith} must find among {@link KeyTime#left} once this window has left. */
    abstract Window takenBy(Window window);

    /** The first window as it is now, if it may have grown since it was noted. */
    Window grown(OpenSet set, Window first) {
        return first;
    }

    /** How much more of the key's time a window waits for. */
    long remaining(Window window, long highest) {
        return passedAt(window) - highest;
    }

    @Override
    public boolean accept(OpenSet set, Arrival arrival, long now, Effects effects) {
        Entry event = arrival.entry();
        long time = event.timestamp();
        event.requireValue();
        expire(set, now, effects);
        if (time > now + MAX_AHEAD) {
            effects.discarded(set.key, event, DiscardReason.FUTURE);
            return true;
        }
        if (set.filled >= limits.maxSetSize() && !letsSetOut(set, arrival)) {
            throw new CollectorFullException(set.key.describe() + " holds maxSetSize=" + limits.maxSetSize()
                    + " messages in its open windows. Shorten window, timeout or grace, or raise maxSetSize.");
        }
        while (endsWindow(set, time)) {
            KeyTime before = keyOf(set);
            set.time = new KeyTime(time, before.taken(), before.first(), before.left());
            if (passedAt(refreshFirst(set)) <= time) {
                closeFirst(set, expiredBy(set), now, effects);
            }
        }
        KeyTime key = set.time == null ? new KeyTime(time, 0, null, List.of()) : set.time;
        Window first = firstWith(set, key, time);
        if (first != null) {
            open(set, now);
            set.putEvent(event, key.taken(), timelines);
            set.filled++;
            set.touchedAt = now;
        }
        set.time = new KeyTime(
                Math.max(key.highest(), time), key.taken() + 1, first == null ? key.first() : first, key.left());
        set.dueAt = set.open ? Math.max(dueAt(set), silence.leasedUntil(now)) : 0;
        return first != null;
    }

    @Override
    public boolean letsSetOut(OpenSet set, Arrival arrival) {
        return endsWindow(set, arrival.entry().timestamp());
    }

    @Override
    public void expire(OpenSet set, long now, Effects effects) {
        if (set.open && firstOf(set) == null) {
            // A stored batch from before the option was set has no windows, and leaves as it stands.
            super.close(set, CompletedBy.REQUEST, now, effects);
        }
        while (set.open && set.dueAt <= now) {
            long remaining = remaining(refreshFirst(set), keyOf(set).highest());
            set.dueAt = silence.endsAt(set.touchedAt, remaining, now);
            if (set.dueAt <= now) {
                closeFirst(set, expiredBy(set), now, effects);
            }
        }
        if (!set.open && set.rememberedUntil <= now) {
            set.rememberedUntil = 0;
            set.time = null;
        }
    }

    /** A window ends in the same way by the key's time and by silence, so that a replay looks like the day itself. */
    @Override
    CompletedBy expiredBy(OpenSet set) {
        return mode == Mode.TIME ? CompletedBy.WINDOW : CompletedBy.TIMEOUT;
    }

    /** The earliest that silence could end the first window. Senders that are held back make it later. */
    @Override
    long dueAt(OpenSet set) {
        Window first = firstOf(set);
        return first == null ? 0 : set.touchedAt + remaining(first, keyOf(set).highest());
    }

    /** A stop, an action or the end of a source sends every open window. */
    @Override
    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        if (firstOf(set) == null) {
            super.close(set, cause, now, effects);
        }
        while (set.open) {
            refreshFirst(set);
            closeFirst(set, cause, now, effects);
        }
    }

    /** Each event is discarded once, however many windows it is in. */
    @Override
    void empty(OpenSet set, long now, Effects effects) {
        Window first = firstOf(set);
        if (first != null) {
            send(set, first, Long.MAX_VALUE, Long.MAX_VALUE, CompletedBy.STOP, effects);
            shut(set, CompletedBy.STOP, now);
        }
        super.empty(set, now, effects);
        set.time = null;
    }

    final Timeline timeline(OpenSet set) {
        return set.timeline(timelines);
    }

    /** Sends the events before {@code end} as one window, and keeps those from {@code keepFrom} on for later ones. */
    private void send(OpenSet set, Window window, long end, long keepFrom, CompletedBy cause, Effects effects) {
        Timeline.Cut cut = timeline(set).cut(end, keepFrom, set.journal);
        List<Entry> entries = cut.entries();
        set.filled -= cut.leaving();
        set.takeEvents(entries, cut.leaving());
        Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
        effects.closed(batchOf(set, cause, entries, cut.size(), last, window).with(last, cut.fold()));
    }

    private boolean endsWindow(OpenSet set, long time) {
        Window first = firstOf(set);
        return first != null && passedAt(first) <= time;
    }

    private Window refreshFirst(OpenSet set) {
        KeyTime key = keyOf(set);
        Window first = grown(set, Objects.requireNonNull(key.first()));
        set.time = key.withFirst(first);
        return first;
    }

    private void closeFirst(OpenSet set, CompletedBy cause, long now, Effects effects) {
        KeyTime key = keyOf(set);
        Window first = Objects.requireNonNull(key.first());
        long keptFrom = keptFrom(key, first);
        send(set, first, endOf(first), keptFrom, cause, effects);
        Window next = set.filled == 0
                ? null
                : firstOfRest(key, keptFrom, timeline(set).firstTime());
        // An event before this is late whether or not its window is known to have left.
        long needed = key.highest() - grace - 2 * (mode == Mode.TIME ? bounds.window() : limits.timeout());
        set.time = key.withLeft(takenBy(first), needed).withFirst(next);
        if (next == null) {
            shut(set, cause, now);
            set.rememberedUntil = limits.rememberFor() == 0 ? 0 : now + limits.rememberFor();
        } else {
            set.openedAt = now;
            set.dueAt = dueAt(set);
        }
    }

    private static KeyTime keyOf(OpenSet set) {
        return Objects.requireNonNull(set.time);
    }

    private static @Nullable Window firstOf(OpenSet set) {
        return set.open && set.time != null ? set.time.first() : null;
    }
}
