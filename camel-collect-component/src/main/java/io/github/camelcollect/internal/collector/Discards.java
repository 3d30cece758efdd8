package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.Snapshots;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Everything that does not go through the collector's route ends here: counted, logged, and sent to {@code discardUri}. */
final class Discards {
    private static final int MAX_REASON_LENGTH = 1000;

    private final CamelContext context;
    private final CurrentSetup setup;
    private final Statistics statistics;
    private final Warnings warnings;
    private @Nullable ProducerTemplate template;
    private volatile boolean stopped;

    Discards(CamelContext context, CurrentSetup setup, Statistics statistics, Warnings warnings) {
        this.context = context;
        this.setup = setup;
        this.statistics = statistics;
        this.warnings = warnings;
    }

    /** Discards one message. Returns why {@code discardUri} did not take it, if it did not. */
    @Nullable
    Exception message(SetKey key, Entry entry, DiscardReason reason, Runnable done) {
        warnings.limited(
                reason.label() + " messages", () -> describe(key, entry, reason) + " is discarded: " + reason.label());
        Exception refusal = send(entry, reason, exchange -> {});
        end(entry, reason, done);
        return refusal;
    }

    /** Discards an item of a list, which carries the cause as a dead letter would. */
    void refused(Entry item, CollectException why, Runnable done) {
        warnings.limited(
                "refused items",
                () -> "discardUri gets " + LogText.printable(String.valueOf(why.getMessage()), MAX_REASON_LENGTH));
        send(item, DiscardReason.REFUSED, exchange -> exchange.setProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, why));
        end(item, DiscardReason.REFUSED, done);
    }

    private void end(Entry entry, DiscardReason reason, Runnable done) {
        entry.message().release();
        tell(entry, entry.details().waiter() == null ? null : failureOf(reason));
        done.run();
    }

    private static String describe(SetKey key, Entry entry, DiscardReason reason) {
        if (reason == DiscardReason.LATE && entry.status() == Status.FAILED && entry.source() == null) {
            return "an error handler's send fills no slot, as the exchange that failed ("
                    + LogText.printable(entry.error(), MAX_REASON_LENGTH) + ") owed none, and so it";
        }
        return "a message" + (entry.source() == null ? "" : " from wire '" + entry.source() + "'") + " for "
                + key.describe();
    }

    /** Discards a whole set, as one message that carries the cause as a dead letter would. */
    void set(
            DiscardReason reason,
            CollectException cause,
            String why,
            Consumer<Exchange> fill,
            Consumer<@Nullable Exception> done) {
        String unhandled = reason == DiscardReason.FAILED ? ", as nothing handled its error" : "";
        warnings.limited(
                reason.label() + " sets",
                () -> "a set is discarded (" + reason.label() + ")" + unhandled + ": "
                        + LogText.printable(why, MAX_REASON_LENGTH));
        done.accept(send(
                reason, fill.andThen(exchange -> exchange.setProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, cause))));
    }

    /** Counts and sends a message whose discarding has been logged. If {@code discardUri} fails, so does its source. */
    void send(Entry entry, DiscardReason reason) {
        send(entry, reason, exchange -> {});
    }

    private @Nullable Exception send(Entry entry, DiscardReason reason, Consumer<Exchange> more) {
        Consumer<Exchange> restore = exchange -> {
            Snapshots.restore(entry.message(), exchange);
            more.accept(exchange);
            ExchangeAcknowledgement.handOn(
                    Stream.ofNullable(entry.message().source()).toList(), setup.name(), exchange, () -> {});
        };
        Exception refusal = send(reason, restore);
        if (refusal != null) {
            entry.message().fail(refusal);
        }
        return refusal;
    }

    CollectException failureOf(DiscardReason reason) {
        return new CollectException(setup.label() + " discarded the message: " + reason.label());
    }

    /** Lets the sender of an entry go on, if it waits. */
    static void tell(Entry entry, @Nullable Exception failure) {
        Entry.Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.finished(failure);
        }
    }

    synchronized void stop() {
        stopped = true;
        ServiceHelper.stopService(template);
    }

    private @Nullable Exception send(DiscardReason reason, Consumer<Exchange> fill) {
        statistics.count(reason);
        String uri = setup.get().settings().discardUri();
        if (uri == null || stopped) {
            return uri == null ? null : new CollectException("discardUri has stopped");
        }
        Exchange exchange = new DefaultExchange(context);
        try {
            fill.accept(exchange);
            exchange.getMessage().setHeader(CollectHeaders.DISCARD_REASON, reason.label());

            template().send(uri, exchange);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        // A send that fails before it begins has no unit of work to run these.
        UnitOfWorkHelper.doneSynchronizations(
                exchange, exchange.getExchangeExtension().handoverCompletions());
        if (exchange.getException() != null) {
            warnings.limited(
                    "undelivered discards",
                    () -> "discardUri did not take a discard: " + ErrorInfo.textOf(exchange.getException()));
        }
        return exchange.getException();
    }

    private synchronized ProducerTemplate template() {
        if (template == null) {
            template = context.createProducerTemplate();
        }
        return template;
    }
}
