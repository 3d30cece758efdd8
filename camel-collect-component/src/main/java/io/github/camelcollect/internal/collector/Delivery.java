package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Verdict;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.SetView;
import io.github.camelcollect.internal.message.Snapshots;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.wiring.RunScope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One closed set on its way: judged, combined, and then routed, raised as an error or discarded. */
final class Delivery extends Job {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    private final Collector collector;
    private final Settings settings;
    private final ClosedSet set;
    private final @Nullable Receipt receipt;
    /** How long the set was open. The clock is read only if someone listens. */
    private final @Nullable Duration open;

    private @Nullable DefaultConsumer route;
    private @Nullable Exception outcome;

    Delivery(Collector collector, Settings settings, ClosedSet set, @Nullable Receipt receipt) {
        this.collector = collector;
        this.settings = settings;
        this.set = set;
        this.receipt = receipt;
        boolean timed = collector.statistics().listener() != null && (receipt == null || !receipt.isRedelivered());
        open = timed
                ? new Inspector(collector)
                        .since(set.key(), set.key() instanceof RunKey scope ? scope.startedAt() : set.openedAt())
                : null;
    }

    boolean isStored() {
        return receipt != null;
    }

    SetKey key() {
        return set.key();
    }

    @Nullable
    ExecutorService executor() {
        return settings.executor();
    }

    /** A run or a split has only one set, so there is nothing to keep in order. */
    boolean isOrdered() {
        return settings.executor() == null && !(set.key() instanceof RunKey);
    }

    /** Sets the route to go through; null if it will never run again. */
    void route(@Nullable DefaultConsumer consumer) {
        route = consumer;
    }

    @Override
    void run(Runnable done) {
        if (receipt == null) {
            deliver(done);
        } else if (route != null && receipt.isStillHeld()) {
            deliver(() -> {
                receipt.finish();
                done.run();
            });
        } else {
            receipt.giveBack();
            set.release();
            done.run();
        }
    }

    private void deliver(Runnable done) {
        BiConsumer<ClosedSet, Duration> listener = collector.statistics().listener();
        if (listener != null && open != null) {
            listener.accept(set, open);
        }
        Verdict verdict = settings.judge().judge(collector.label(), set);
        SetView view = settings.result()
                .writer()
                .view(collector.name(), set, this::newId, receipt != null && receipt.isRedelivered());
        String notice = verdict.notice();
        if (route == null) {
            drop(
                    verdict,
                    view,
                    DiscardReason.STOPPED,
                    new CollectException(collector.label() + ": Camel stopped before its route could take the set"),
                    done);
        } else if (verdict.kind() == Verdict.Kind.SKIP) {
            skip(notice, verdict.fault(), done);
        } else if (verdict.kind() == Verdict.Kind.DISCARD) {
            collector.statistics().count(Statistics.Outcome.TIMED_OUT);
            drop(
                    verdict,
                    view,
                    DiscardReason.TIMEOUT,
                    new CollectTimeoutException(String.valueOf(notice), view.getKey(), view.getMissing()),
                    done);
        } else {
            if (notice != null) {
                collector.warnings.limited("partial sets", () -> unlabelled(notice) + "; what arrived is sent");
            }
            send(route, verdict, view, done);
        }
    }

    void lost(Throwable cause) {
        String why = collector.label() + ": " + set.key().describe() + " cannot be delivered: " + cause;
        LOG.error("{}", why, cause);
        outcome = new CollectException(why, cause);
        collector.statistics().count(DiscardReason.FAILED);
        abandon(outcome);
        set.release();
        if (receipt != null) {
            receipt.noteFailure(why, true);
            receipt.finish();
        }
    }

    void tellAwaitingSenders() {
        if (collector.awaiting.get() > 0) {
            set.entries().forEach(entry -> Discards.tell(entry, outcome));
        }
    }

    private void send(DefaultConsumer consumer, Verdict verdict, SetView view, Runnable done) {
        Exchange exchange = DefaultExchange.newFromEndpoint(consumer.getEndpoint());
        exchange.getExchangeExtension().setFromRouteId(consumer.getRouteId());
        CollectException combineFault = write(exchange, verdict, view);
        CollectException fault = verdict.fault() == null ? combineFault : verdict.fault();
        collector.statistics().count(outcomeOf(fault));
        exchange.setException(fault);
        if (set.key() instanceof RunScope scope) {
            scope.continueOn(exchange);
        }
        if (set.holdsResources()) {
            exchange.getExchangeExtension().addOnCompletion(new Release(exchange));
        }
        consumer.getAsyncProcessor().process(exchange, sync -> {
            if (!hasFailed(exchange)) {
                done.run();
                return;
            }
            Exception cause = exchange.getException();
            if (receipt != null) {
                // A timeout or a failed branch would be the same the next time.
                receipt.noteFailure(ErrorInfo.textOf(cause), verdict.fault() == null);
                set.release();
                done.run();
                return;
            }
            String why = collector.label() + ": its route failed on "
                    + set.key().describe() + ": " + ErrorInfo.textOf(cause);
            drop(
                    verdict,
                    view,
                    DiscardReason.FAILED,
                    cause != null && cause == fault ? fault : new CollectException(why, cause),
                    done);
        });
    }

    private @Nullable CombineException write(Exchange exchange, Verdict verdict, SetView view) {
        Entry last = set.last();
        if (last != null) {
            Snapshots.restoreForSet(last.message(), exchange);
        }
        return settings.result().writer().write(exchange, view, verdict.items(), collector.warnings::ofShape);
    }

    /** Discards the set as one message, as it would have been sent. */
    private void drop(Verdict verdict, SetView view, DiscardReason reason, CollectException why, Runnable done) {
        outcome = why;
        if (reason != DiscardReason.FAILED) {
            abandon(why);
        }
        collector.discards.set(
                reason,
                why,
                unlabelled(String.valueOf(why.getMessage())),
                exchange -> write(exchange, verdict, view),
                refusal -> {
                    if (refusal != null && receipt != null) {
                        receipt.noteFailure("discardUri did not take it: " + ErrorInfo.textOf(refusal), true);
                    }
                    set.release();
                    done.run();
                });
    }

    /** Discards each message of a set that is not sent for want of a wire. */
    private void skip(@Nullable String notice, @Nullable CollectException cause, Runnable done) {
        collector.statistics().count(Statistics.Outcome.SKIPPED);
        abandon(cause);
        List<Entry> messages =
                set.entries().stream().filter(entry -> entry.status().arrived()).toList();
        if (notice != null && (cause != null || !messages.isEmpty())) {
            collector.warnings.limited("skipped sets", () -> unlabelled(notice));
        }
        AtomicInteger left = new AtomicInteger(messages.size() + 1);
        Runnable oneDone = () -> {
            if (left.decrementAndGet() == 0) {
                set.release();
                done.run();
            }
        };
        outcome = Discards.failureOf(collector, DiscardReason.SKIPPED);
        messages.forEach(entry -> collector.discards.send(entry, DiscardReason.SKIPPED, oneDone));
        oneDone.run();
    }

    private void abandon(@Nullable Throwable cause) {
        if (set.key() instanceof RunScope scope) {
            scope.abandon(cause);
        }
    }

    private Statistics.Outcome outcomeOf(@Nullable CollectException fault) {
        if (fault instanceof CollectTimeoutException) {
            return Statistics.Outcome.TIMED_OUT;
        } else if (fault != null) {
            return fault instanceof CombineException
                    ? Statistics.Outcome.COMBINE_FAILED
                    : Statistics.Outcome.BRANCH_FAILED;
        }
        return set.complete() ? Statistics.Outcome.SENT : Statistics.Outcome.PARTIAL;
    }

    private String unlabelled(String text) {
        return text.replace(collector.label() + ": ", "");
    }

    private String newId() {
        return receipt != null
                ? receipt.id()
                : collector.shared.context.getUuidGenerator().generateUuid();
    }

    private static boolean hasFailed(Exchange exchange) {
        return exchange.getException() != null || exchange.isRollbackOnly();
    }

    /** Frees the set's spool files when its exchange is done, or the one that a {@code seda:} send hands this on to. */
    private final class Release extends SynchronizationAdapter {
        private final Exchange first;

        Release(Exchange first) {
            this.first = first;
        }

        @Override
        public void onDone(Exchange exchange) {
            // A set that failed is about to be discarded, for which its streams must still be there.
            if (exchange != first || !hasFailed(exchange)) {
                set.release();
            }
        }
    }
}
