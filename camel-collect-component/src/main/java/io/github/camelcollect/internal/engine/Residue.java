package io.github.camelcollect.internal.engine;

import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a set keeps of the messages that it has let go, however many there were: one hold on their sources, and their waiters. */
public class Residue {
    public final Set<Waiter> waiters = new LinkedHashSet<>(0);
    private @Nullable Acknowledgement sources;
    private List<Entry> shown = List.of();
    private long shownBytes;

    /** An estimate of the heap that this takes. */
    public long bytes() {
        return shownBytes;
    }

    /** Has the variable {@code collect} list these messages, which nothing else reads, and which take so many bytes. */
    public final void show(List<Entry> messages, long estimate) {
        shown = messages;
        shownBytes = estimate;
    }

    public final List<Entry> shown() {
        return shown;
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
        cover(entry.acknowledgement());
        takeOver(entry.details().waiter());
    }

    /** The same for the messages of another residue. Their waiters wait for the last set that has them. */
    protected final void takeOver(Residue other, boolean isLastSet) {
        cover(other.sources);
        if (isLastSet) {
            other.waiters.forEach(this::takeOver);
        }
    }

    private void cover(@Nullable Acknowledgement source) {
        if (source != null) {
            sources = sources == null ? new Acknowledgement() : sources;
            sources.cover(source);
        }
    }

    private void takeOver(@Nullable Waiter waiter) {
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
