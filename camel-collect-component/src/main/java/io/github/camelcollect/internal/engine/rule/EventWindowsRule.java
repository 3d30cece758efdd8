package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Window;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code mode=time} with {@code eventTime}: fixed windows, which with {@code slide} overlap. */
public final class EventWindowsRule extends EventTimeRule {
    public EventWindowsRule(
            Limits limits,
            Bounds bounds,
            Retention keeping,
            long slide,
            long grace,
            @Nullable Supplier<Fold> paneFolds,
            Silence silence) {
        super(Mode.TIME, limits, bounds, keeping, slide, grace, paneFolds, silence);
    }

    /** A pane begins wherever a window begins or ends. */
    @Override
    long paneOf(long time) {
        long start = grid.floor(time);
        if (grid.size() == grid.step()) {
            return start;
        }
        return Math.max(
                start, grid.startingAt(grid.floor(grid.firstCovering(time) - 1)).end());
    }

    @Override
    @Nullable
    Window firstWith(OpenSet set, KeyTime key, long time) {
        long start = key.skipLeft(grid.firstCovering(Math.max(time, key.highest() - grace)));
        if (start > time) {
            return null;
        }
        Window first = key.first();
        return first != null && first.start() <= start ? first : grid.startingAt(start);
    }

    @Override
    long passedAt(Window window) {
        return window.end() + grace;
    }

    @Override
    long keptFrom(KeyTime key, Window left) {
        return key.skipLeft(grid.next(left.start()));
    }

    /** A stored set may have events from before the windows were changed, and each of those must be in some window too. */
    @Override
    Window firstOfRest(KeyTime key, long keptFrom, long earliest) {
        long start = key.skipLeft(Math.max(keptFrom, grid.firstCovering(earliest)));
        return grid.startingAt(Math.min(grid.floor(earliest), start));
    }

    /** A window is known by its start, so this is the step that it begins with. */
    @Override
    Window takenBy(Window window) {
        return new Window(window.start(), grid.next(window.start()));
    }
}
