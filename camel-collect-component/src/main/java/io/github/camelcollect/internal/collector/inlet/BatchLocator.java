package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.tracking.SendContext;
import org.jspecify.annotations.Nullable;

/** The batch modes: a message goes behind those that have come. */
record BatchLocator(KeyFinder keys, EntryReader reader) implements Locator {
    @Override
    public SetKey keyOf(MessageView message, @Nullable SendContext run) {
        return keys.keyOf(message, null);
    }

    @Override
    public Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        return Arrival.of(reader.read(message, sender, null), 0);
    }
}
