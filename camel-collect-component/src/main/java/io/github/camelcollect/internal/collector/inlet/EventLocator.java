package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.TimeReader;
import io.github.camelcollect.internal.tracking.SendContext;
import org.jspecify.annotations.Nullable;

/** The option {@code eventTime}: a message goes where its own time says. */
record EventLocator(KeyFinder keys, EntryReader reader, TimeReader times) implements Locator {
    @Override
    public SetKey keyOf(MessageView message, @Nullable SendContext run) {
        return keys.keyOf(message, null);
    }

    @Override
    public Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        long time = times.read(message);
        return reader.read(message, sender, null).place(0, time);
    }
}
