package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.rule.OpenSet;
import java.util.List;
import org.apache.camel.Exchange;

/** Decides whether a collector takes a send now. There is one for memory and stored sets alike. */
public interface Admission {

    /** The quick test that almost every send passes. Any other must ask {@link #waitForRoom}. */
    boolean isOpenFor(long bytes);

    /**
     * Returns once the send may go on, or throws.
     *
     * @param bytes 0 if the messages go straight to a database. They may have to wait, but are never refused.
     * @return whether their batches must be sent early as soon as the messages are in them
     */
    boolean waitForRoom(Exchange sender, List<? extends Addition> messages, long bytes);

    /** For a thread that cannot wait, as one that tells of a failure. It holds the set's lock. Throws if there is no room now. */
    void requireRoom(OpenSet set, long bytes);

    /** Whether the collector's route could be waiting for this send, so that the send must not wait for that route. */
    boolean isAwaitedByRoute(Exchange sender);
}
