package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.tracking.SendContext;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Adds the sender's message to its set.
 *
 * @param conditions null unless an option that ends a set reads the message
 * @param origins null for a collector in memory
 * @param late null unless a held source may go on before its message is stored
 * @param holdsSources whether the message's source waits for its set
 * @param leavesFiles whether a large file may stay unread, where its source keeps it in place
 * @param retries null where a source that comes again must join the same set as before
 */
record AddMessage(
        Locator locator,
        @Nullable EndingConditions conditions,
        @Nullable OriginFinder origins,
        @Nullable LateCommits late,
        ReadOptions options,
        boolean holdsSources,
        boolean leavesFiles,
        @Nullable IsolateRetries retries,
        MessageHolder holder,
        Rule rule,
        OpenSets sets,
        Admission admission)
        implements Intake {

    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        Acknowledgement source = sourceOf(exchange);
        MessageView message = new MessageView(exchange, optionsFor(source));
        SendContext run = locator.runOf(exchange);
        SetKey key;
        Arrival arrival;
        Origin origin;
        try {
            key = keyOf(message, run, source);
            origin = origins == null ? null : origins.ofMessage(message, key);
            arrival = read(message, sender, run);
        } catch (RuntimeException e) {
            message.release();
            throw e;
        }
        holder.hold(arrival.entry(), key, source);
        try {
            long bytes = holder.bytesOf(arrival.entry(), key);
            boolean hasRoom = admission.isOpenFor(bytes);
            if (hasRoom && sets.store() == sets.memory) {
                sets.memory.add(key, arrival, acceptor, outbox);
            } else {
                Addition addition = new Addition(this, key, arrival, origin, acceptor);
                boolean endsBatch = !hasRoom && admission.waitForRoom(exchange, List.of(addition), bytes);
                if (late == null || !late.add(exchange, addition, outbox)) {
                    sets.store().update(key, addition, outbox);
                }
                if (endsBatch) {
                    sets.cutShort(key, outbox);
                }
            }
        } catch (RuntimeException e) {
            MessageHolder.letGo(arrival.entry());
            throw e;
        }
        added(key, arrival, run);
    }

    SetKey keyOf(MessageView message, @Nullable SendContext run, @Nullable Acknowledgement source) {
        SetKey key = locator.keyOf(message, run);
        return retries == null ? key : retries.keyFor(key, source);
    }

    Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        Arrival arrival = locator.read(message, sender, run);
        return conditions == null ? arrival : conditions.addTo(arrival, message, sender);
    }

    void added(SetKey key, Arrival arrival, @Nullable SendContext run) {
        locator.added(key, arrival, run);
        if (retries != null) {
            retries.added(key);
        }
    }

    @Nullable
    Acknowledgement sourceOf(Exchange exchange) {
        return holdsSources ? holder.sourceOf(exchange) : null;
    }

    ReadOptions optionsFor(@Nullable Acknowledgement source) {
        return leavesFiles ? options.from(source) : options;
    }
}
