package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;

/** Waits to hear what becomes of one or more messages: a sender with {@code await=true}, or a split with {@code endWithSource}. */
public interface Waiter {
    /** One more message is held, of which {@link #finished} will be told once. */
    void expect();

    /**
     * A message did not get through the route.
     *
     * @param meant whether it was discarded as the options ask
     */
    void lost(CollectException why, boolean meant);

    void finished();

    /** Whether the sender gets the message with which the route ends. */
    default boolean takesReply() {
        return false;
    }
}
