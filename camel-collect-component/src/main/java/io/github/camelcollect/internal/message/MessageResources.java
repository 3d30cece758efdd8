package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What one message keeps alive besides itself. It refers to no view, which would keep the exchange alive.
 *
 * @param files frees its spool files
 * @param values holds the large values that it shares with others
 * @param list for an item, what holds the same for all the items of its list
 */
record MessageResources(
        @Nullable Runnable files,
        @Nullable Weighing values,
        @Nullable Hold list) implements Snapshot.Resources {

    @Override
    public void run() {
        if (files != null) {
            files.run();
        }
        if (values != null) {
            values.release();
        }
        if (list != null) {
            list.release();
        }
    }

    @Override
    public void releaseBody() {
        if (values != null) {
            values.releaseBody();
        }
    }
}
