package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Everything that does not go through the collector's route ends here: counted, logged, and sent to {@code discardUri}. */
public final class Discards {
    private static final int MAX_REASON_LENGTH = 1000;

    public final Statistics statistics = new Statistics();

    final CollectorContext collector;

    private @Nullable ProducerTemplate template;
    private volatile boolean stopped;

    Discards(CollectorContext collector) {
        this.collector = collector;
    }

    /** Discards one message. Returns why {@code discardUri} did not take it, if it did not. */
    public @Nullable Exception message(SetKey key, Entry entry, DiscardReason reason) {
        if (reason == DiscardReason.REPEATED) {
            statistics.count(reason);
            entry.release();
            return null;
        }
        // To replace repeats is what distinctBy is for.
        if (reason != DiscardReason.REPLACED || collector.settings().batch().distinctBy() == null) {
            collector.warnings.limited(
                    reason.label() + " messages",
                    () -> describe(key, entry, reason) + " is discarded: " + reason.label());
        }
        return end(entry, reason, send(entry, reason, null));
    }

    /** The other endpoints have stopped, so {@code discardUri} gets nothing more. */
    public synchronized void stop() {
        stopped = true;
        ServiceHelper.stopService(template);
    }

    /** Discards an item of a list, which carries the cause as a dead letter would. */
    void refused(Entry item, CollectException why) {
        warn("refused items", "discardUri gets " + why.getMessage());
        end(item, DiscardReason.REFUSED, send(item, DiscardReason.REFUSED, why));
    }

    /** Discards a whole set as one message. Returns why {@code discardUri} did not take it, if it did not. */
    @Nullable
    Exception set(DiscardReason reason, CollectException cause, Consumer<Exchange> fill) {
        String unhandled = reason == DiscardReason.FAILED ? ", as nothing handled its error" : "";
        String why = "(" + reason.label() + ")" + unhandled + ": " + cause.getMessage();
        warn(reason.label() + " sets", "a set is discarded " + why);
        return send(reason, cause, fill);
    }

    /** Warns in a text that may begin with the collector's name, and may quote an error of any length. */
    void warn(String kind, String text) {
        collector.warnings.limited(
                kind, () -> LogText.printable(text.replace(collector.label + ": ", ""), MAX_REASON_LENGTH));
    }

    CollectException failureOf(DiscardReason reason) {
        return new CollectException(collector.label + " discarded the message: " + reason.label());
    }

    private @Nullable Exception end(Entry entry, DiscardReason reason, @Nullable Exception refusal) {
        entry.release();
        Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.lost(failureOf(reason), refusal == null);
        }
        return refusal;
    }

    private static String describe(SetKey key, Entry entry, DiscardReason reason) {
        if (reason == DiscardReason.LATE && entry.status() == Status.FAILED && entry.source() == null) {
            return "an error handler's send fills no slot, as the exchange that failed ("
                    + LogText.printable(entry.error(), MAX_REASON_LENGTH) + ") owed none, and so it";
        }
        return "a message" + (entry.source() == null ? "" : " from wire '" + entry.source() + "'") + " for "
                + key.describe();
    }

    /** Counts and sends a message, and does not release it. If {@code discardUri} does not take it, its source is rolled back. */
    @Nullable
    Exception send(Entry entry, DiscardReason reason, @Nullable CollectException cause) {
        Acknowledgement source = entry.acknowledgement();
        Exception refusal = send(reason, cause, exchange -> {
            Exchanges.restore(entry, exchange);
            ExchangeAcknowledgement.handOn(Stream.ofNullable(source).toList(), collector.name, exchange, () -> {});
        });
        if (refusal != null && source != null) {
            source.fail(refusal);
        }
        return refusal;
    }

    private @Nullable Exception send(DiscardReason reason, @Nullable CollectException cause, Consumer<Exchange> fill) {
        statistics.count(reason);
        String uri = collector.settings().discardUri();
        if (uri == null || stopped) {
            return uri == null ? null : new CollectException("discardUri has stopped");
        }
        Exchange exchange = new DefaultExchange(collector.camel);
        try {
            fill.accept(exchange);
            exchange.getMessage().setHeader(CollectHeaders.DISCARD_REASON, reason.label());
            if (cause != null) {
                exchange.setProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, cause);
            }
            template().send(uri, exchange);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        // A send that fails before it begins has no unit of work to run these.
        UnitOfWorkHelper.doneSynchronizations(
                exchange, exchange.getExchangeExtension().handoverCompletions());
        Exception refusal = exchange.getException();
        if (refusal != null) {
            warn("undelivered discards", "discardUri did not take a discard: " + ErrorInfo.textOf(refusal));
        }
        return refusal;
    }

    private synchronized ProducerTemplate template() {
        if (template == null) {
            template = collector.camel.createProducerTemplate();
        }
        return template;
    }
}
