package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one key has come in the time of its events. All times are in microseconds.
 *
 * @param highest the key's own time, which is the highest that it has seen
 * @param taken how many events it has taken, which orders those of equal time
 * @param first the open window that leaves first; null if none is open
 * @param left what recent windows that have left would have taken, in order. Silence can send a window that is not yet past.
 */
public record KeyTime(long highest, long taken, @Nullable Window first, List<Window> left) {
    KeyTime withFirst(@Nullable Window newFirst) {
        return new KeyTime(highest, taken, newFirst, left);
    }

    /** Notes one more stretch, joins it with those that it touches, and forgets those that end before {@code needed}. */
    KeyTime withLeft(Window stretch, long needed) {
        List<Window> all = new ArrayList<>();
        Window joined = stretch;
        for (Window other : left) {
            if (other.end() >= Math.max(needed, joined.start()) && other.start() <= joined.end()) {
                joined = new Window(Math.min(other.start(), joined.start()), Math.max(other.end(), joined.end()));
            } else {
                all.add(other);
            }
        }
        all.add(joined);
        all.removeIf(each -> each.end() < needed);
        all.sort(Comparator.comparingLong(Window::start));
        return new KeyTime(highest, taken, first, all);
    }

    /** The first time from this one on that is in none of {@link #left}. */
    long skipLeft(long time) {
        for (int i = 0; i < left.size() && left.get(i).start() <= time; i++) {
            time = Math.max(time, left.get(i).end());
        }
        return time;
    }
}
