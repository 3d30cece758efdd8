package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Window;
import org.jspecify.annotations.Nullable;

/**
 * {@code mode=manual} with {@code eventTime}: events that are at most {@code timeout} apart belong together. With a timeout of
 * 30 minutes and enough grace:
 *
 * <pre>
 * 9:00, 9:50    two sessions are open
 * 9:25          joins them into one, from 9:00 to 9:50
 * </pre>
 */
public final class SessionsRule extends EventTimeRule {
    private final long gap;

    public SessionsRule(Limits limits, Bounds bounds, Retention keeping, long grace, Silence silence) {
        super(Mode.MANUAL, limits, bounds, keeping, 0, grace, keeping.folds(), silence);
        gap = limits.timeout();
    }

    /** The events of a pane are less than the gap apart, and so are all of one session. */
    @Override
    long paneOf(long time) {
        return time - Math.floorMod(time, gap);
    }

    @Override
    @Nullable
    Window firstWith(OpenSet set, KeyTime key, long time) {
        Window first = key.first();
        boolean cannotOpen = time + gap + grace < key.highest() || key.skipLeft(time) != time;
        if (cannotOpen && (first == null || timeline(set).lastOfPaneReaching(time + gap) < time - gap)) {
            return null;
        }
        if (first == null || time < first.start() - gap) {
            return new Window(time, time);
        }
        return time > first.end() + gap
                ? first
                : new Window(Math.min(first.start(), time), Math.max(first.end(), time));
    }

    /** An event may have joined the first session to later ones. That is looked into only when it would otherwise leave. */
    @Override
    Window grown(OpenSet set, Window first) {
        Timeline events = timeline(set);
        long last = first.end();
        for (long next = events.lastOfPaneReaching(last + gap);
                next > last;
                next = events.lastOfPaneReaching(last + gap)) {
            last = next;
        }
        return new Window(first.start(), last);
    }

    /** An event at exactly the gap still belongs to the session. */
    @Override
    long passedAt(Window session) {
        return session.end() + gap + grace + 1;
    }

    @Override
    long remaining(Window session, long highest) {
        return Math.max(1, session.end() + gap + grace - highest);
    }

    @Override
    long endOf(Window session) {
        return session.end() + 1;
    }

    @Override
    Window firstOfRest(KeyTime key, long keptFrom, long earliest) {
        return new Window(earliest, earliest);
    }

    @Override
    Window takenBy(Window session) {
        return new Window(session.start() - gap, session.end() + gap + 1);
    }
}
