package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.tracking.SendContext;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * {@code mode=auto}: a message goes at its index.
 *
 * @param parts reads the index from a message; null for the parts of Camel's own splits, whose index tracking knows
 */
record PartLocator(
        KeyFinder keys, EntryReader reader, @Nullable PartReader parts, BranchOutcomes outcomes) implements Locator {
    @Override
    public @Nullable SendContext runOf(Exchange exchange) {
        return SendContext.of(exchange, outcomes);
    }

    @Override
    public SetKey keyOf(MessageView message, @Nullable SendContext run) {
        if (parts != null && run != null) {
            // If the send is refused, a keyed set must stay as it was, and not get that failure at this index.
            run.delivered(0);
        }
        return keys.keyOf(message, run);
    }

    @Override
    public Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        Throwable rejection = run == null ? null : run.takeRejection();
        if (parts != null) {
            return rejection == null
                    ? parts.arrivalOf(message, reader, sender, null)
                    : Arrival.ofPart(
                            reader.failed(message, sender, rejection, false, parts.parentPathOf(message)),
                            parts.indexOf(message),
                            parts.countOf(message));
        }
        Entry entry = rejection == null
                ? reader.read(message, sender, null)
                : reader.failed(message, sender, rejection, false, null);
        return Arrival.ofPart(entry, Objects.requireNonNull(run).partIndex(), run.partCount());
    }

    @Override
    public void added(SetKey key, Arrival arrival, @Nullable SendContext run) {
        outcomes.warnIfFailed(arrival.entry(), key);
        if (run != null && key instanceof RunKey) {
            run.delivered(0);
        }
    }
}
