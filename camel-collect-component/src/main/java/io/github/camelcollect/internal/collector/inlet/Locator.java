package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.TimeReader;
import io.github.camelcollect.internal.tracking.SendContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Reads a message: which set it is for, and where it goes in that set. In a batch it goes behind those that have come. */
class Locator {
    final EntryReader reader;
    private final KeyFinder keys;

    Locator(KeyFinder keys, EntryReader reader) {
        this.keys = keys;
        this.reader = reader;
    }

    /** The option {@code eventTime}: a message goes where its own time says. */
    static Locator byEventTime(KeyFinder keys, EntryReader reader, TimeReader times) {
        return new Locator(keys, reader) {
            @Override
            Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
                long time = times.read(message);
                return entryOf(message, sender, run).place(0, time);
            }
        };
    }

    /** What tracking knows of the exchange; null if it is in no run, or the mode has no use for that. */
    @Nullable
    SendContext runOf(Exchange exchange) {
        return null;
    }

    SetKey keyOf(MessageView message, @Nullable SendContext run) {
        return keys.keyOf(message, run);
    }

    Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        return reader.read(message, sender, null);
    }

    /** The set has taken the message. */
    void added(SetKey key, Arrival arrival, @Nullable SendContext run) {}

    /** If an open circuit breaker has rejected the call that the message should answer, its entry is a failed one. */
    final Entry entryOf(MessageView message, Sender sender, @Nullable SendContext run) {
        Throwable rejection = run == null ? null : run.takeRejection();
        return rejection == null
                ? reader.read(message, sender, null)
                : reader.failed(message, sender, rejection, false, null);
    }
}
