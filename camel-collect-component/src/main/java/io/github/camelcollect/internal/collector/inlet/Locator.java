package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.tracking.SendContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Reads a message for one kind of mode: which set it is for, and where it goes in that set. */
interface Locator extends KeyFinder {
    /** What tracking knows of the exchange; null if it is in no run, or the mode has no use for that. */
    default @Nullable SendContext runOf(Exchange exchange) {
        return null;
    }

    Arrival read(MessageView message, Sender sender, @Nullable SendContext run);

    /** The set has taken the message. */
    default void added(SetKey key, Arrival arrival, @Nullable SendContext run) {}
}
