package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Decides whether a collector takes a send now. There is one for memory and stored sets alike. */
public interface Admission {
    /** What a send asks room for. */
    interface Request {
        /** 0 for a message that goes straight to a database. It may have to wait, but is never refused. */
        long bytes();

        /** The set that the message is for; null for a list. */
        default @Nullable SetKey key() {
            return null;
        }

        /** Whether the send completes a set, and so frees more than it takes. */
        boolean letsSetOut();

        default Rule.Turn turn() {
            return Rule.Turn.NONE;
        }
    }

    /** The quick test that almost every send passes. Any other must ask {@link #waitForRoom}. */
    boolean isOpenFor(long bytes);

    /**
     * Returns once the send may go on, or throws.
     *
     * @return whether its batch must be sent early as soon as the message is in it
     */
    boolean waitForRoom(Exchange sender, Request request);

    /** For a thread that cannot wait, as one that tells of a failure. It holds the set's lock. Throws if there is no room now. */
    void requireRoom(OpenSet set, long bytes);

    /** Whether the collector's route could be waiting for this send, so that the send must not wait for that route. */
    boolean isAwaitedByRoute(Exchange sender);
}
