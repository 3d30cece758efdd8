package io.github.camelcollect.internal.engine;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.Objects;

/** What a set keeps of the messages that it has let go: one hold on their sources, however many messages there were. */
public class Remainder extends Hold {

    final Set<Entry.Waiter> waiters = new LinkedHashSet<>(0);

protected Remainder() {
        super(null);
    }

    /** Holds a message's source and its waiter back in its place. The message is still to be released. */
    protected final void takeOver(Entry entry) {
        Acknowledgement source = entry.message().source();
        if (source != null) {
            Acknowledgement all = Objects.requireNonNullElseGet(source(), Acknowledgement::new);
            all.cover(source);
            holdBack(all);
        }
        Entry.Waiter waiter = entry.details().waiter();
        if (waiter != null && !waiters.add(waiter)) {
            // A waiter for many messages need hear only once that they are through.
            waiter.finished();
        }
    }
}
