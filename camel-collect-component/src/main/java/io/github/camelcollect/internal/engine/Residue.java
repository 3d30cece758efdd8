package io.github.camelcollect.internal.engine;

import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a set keeps of the messages that it has let go, however many there were: one hold on their sources, and their waiters. */
public class Residue {
    public final Set<Waiter> waiters = new LinkedHashSet<>(0);
    private @Nullable Acknowledgement sources;

    /** An estimate of the heap that this takes. */
    public long bytes() {
        return 0;
    }

    /** The files that this keeps alive; null if it keeps none. */
    public @Nullable RefCount resources() {
        return null;
    }

    final @Nullable Acknowledgement sources() {
        return sources;
    }

    /** Holds a message's source and its waiter back in its place. The message is still to be released. */
    public final void takeOver(Entry entry) {
        if (entry.acknowledgement() != null) {
            sources = sources == null ? new Acknowledgement() : sources;
            sources.cover(entry.acknowledgement());
        }
        Waiter waiter = entry.details().waiter();
        if (waiter != null && !waiters.add(waiter)) {
            // A waiter for many messages need hear only once that they are through.
            waiter.finished();
        }
    }

    public final void release() {
        RefCount files = resources();
        if (files != null) {
            files.release();
        }
        if (sources != null) {
            sources.users.release();
        }
    }
}
