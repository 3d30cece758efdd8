package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.tracking.SendContext;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** {@code mode=auto}: a message goes at its index. */
final class PartLocator extends Locator {
    /** Reads the index from a message; null for the parts of Camel's own splits, whose index tracking knows. */
    private final @Nullable PartReader parts;

    private final BranchOutcomes outcomes;

    PartLocator(KeyFinder keys, Settings settings, BranchOutcomes outcomes) {
        super(keys, settings.result().reader());
        this.outcomes = outcomes;
        parts = settings.parts();
    }

    @Override
    @Nullable
    SendContext runOf(Exchange exchange) {
        return SendContext.of(exchange, outcomes);
    }

    @Override
    SetKey keyOf(MessageView message, @Nullable SendContext run) {
        if (parts != null && run != null) {
            // If the send is refused, a keyed set must stay as it was, and not get that failure at this index.
            run.delivered(0);
        }
        return super.keyOf(message, run);
    }

    @Override
    Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        if (parts == null) {
            Entry entry = entryOf(message, sender, run);
            return Arrival.ofPart(entry, Objects.requireNonNull(run).partIndex(), run.partCount());
        }
        Throwable rejection = run == null ? null : run.takeRejection();
        if (rejection == null) {
            return parts.arrivalOf(message, reader, sender, null);
        }
        Entry failed = reader.failed(message, sender, rejection, false, parts.parentPathOf(message));
        return Arrival.ofPart(failed, parts.indexOf(message), parts.countOf(message));
    }

    @Override
    void added(SetKey key, Arrival arrival, @Nullable SendContext run) {
        outcomes.warnIfFailed(arrival.entry(), key);
        if (run != null && key instanceof RunKey) {
            run.delivered(0);
        }
    }
}
