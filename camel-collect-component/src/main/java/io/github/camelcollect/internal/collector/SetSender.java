package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Verdict;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.SetView;
import io.github.camelcollect.internal.message.Snapshots;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UuidGenerator;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges and combines a closed set, and then routes it, raises it as an error or discards it. */
final class SetSender {

    private static final Logger LOG = LoggerFactory.getLogger(SetSender.class);

    private final CurrentSetup setup;
    private final Statistics statistics;
    private final Warnings warnings;
    private final Discards discards;
    private final MemoryBudget.Account account;
    private final UuidGenerator ids;
    private final BooleanSupplier awaited;
    private final ToLongFunction<SetKey> clock;
    private final Consumer<SetKey> forgetKey;

    /**
     * Makes the sender of one collector.
     *
     * @param clock the time that the set with a key goes by
     * @param forgetKey keeps the messages of a set from being late when their sources give them again
     */
    SetSender(
            CurrentSetup setup,
            Statistics statistics,
            Warnings warnings,
            Discards discards,
            MemoryBudget.Account account,
            UuidGenerator ids,
            BooleanSupplier awaited,
            ToLongFunction<SetKey> clock,
            Consumer<SetKey> forgetKey) {
        this.setup = setup;
        this.statistics = statistics;
        this.warnings = warnings;
        this.discards = discards;
        this.account = account;
        this.ids = ids;
        this.awaited = awaited;
        this.clock = clock;
        this.forgetKey = forgetKey;
    }

    /** For a set that has just closed. */
    Delivery newDelivery(ClosedSet set, @Nullable Receipt receipt) {
        Duration openFor = null;
        if (statistics.listener() != null && (receipt == null || !receipt.isRedelivered())) {
            long since = set.key() instanceof RunKey run ? run.startedAt() : set.openedAt();
            openFor = Duration.of(clock.applyAsLong(set.key()) - since, ChronoUnit.MICROS);
        }
        Delivery delivery = new Delivery(this, setup.get().settings(), set, receipt, openFor);
        delivery.countOwnBytes(account);
        return delivery;
    }

    /** @param route null if it will never run again */
    void deliver(Delivery delivery, @Nullable DefaultConsumer route, Runnable done) {
        // The route may change a value, which must not show in the next set that has it.
        ClosedSet set = delivery.sharesValues() && route != null
                ? Snapshots.withOwnValues(delivery.set, route.getEndpoint().getCamelContext())
                : delivery.set;
        Receipt receipt = delivery.receipt;
        BiConsumer<ClosedSet, Duration> listener = statistics.listener();
        if (listener != null && delivery.openFor != null) {
            listener.accept(set, delivery.openFor);
        }
        Verdict verdict = delivery.settings.judge().judge(setup.label(), set);
        SetView view = delivery.settings
                .result()
                .writer()
                .view(
                        setup.name(),
                        set,
                        receipt == null ? ids::generateUuid : delivery::storedId,
                        receipt != null && receipt.isRedelivered());
        String notice = verdict.notice();
        if (route == null) {
            CollectException why = new CollectException(setup.label() + ": Camel stopped before its route could take "
                    + set.key().describe());
            drop(delivery, verdict, view, DiscardReason.STOPPED, why, done);
        } else if (verdict.kind() == Verdict.Kind.SKIP) {
            skip(delivery, notice, verdict.fault(), done);
        } else if (verdict.kind() == Verdict.Kind.DISCARD) {
            statistics.count(Statistics.Outcome.TIMED_OUT);
            CollectException why =
                    new CollectTimeoutException(String.valueOf(notice), view.getKey(), view.getMissing());
            drop(delivery, verdict, view, DiscardReason.TIMEOUT, why, done);
        } else {
            if (notice != null) {
                warnings.limited("partial sets", () -> unlabelled(notice) + "; what arrived is sent");
            }
            send(delivery, route, verdict, view, done);
        }
    }

    List<ClosedSet> piecesOf(ClosedSet set) {
        return EarlyBatches.piecesOf(set, setup.get().settings());
    }

    /** Gives up on a set whose delivery threw. */
    void lost(Delivery delivery, Throwable cause) {
        String text = setup.label() + ": " + delivery.key().describe() + " cannot be delivered: " + cause;
        LOG.error("{}", text, cause);
        CollectException why = new CollectException(text, cause);
        delivery.fail(why);
        statistics.count(DiscardReason.FAILED);
        abandonRun(delivery, why);
        rollBack(delivery, why);
        delivery.noteFailure(text, true);
    }

    private void send(Delivery delivery, DefaultConsumer route, Verdict verdict, SetView view, Runnable done) {
        ClosedSet set = delivery.set;
        Exchange exchange = DefaultExchange.newFromEndpoint(route.getEndpoint());
        exchange.getExchangeExtension().setFromRouteId(route.getRouteId());
        CollectException combineFault = write(delivery, exchange, verdict, view, (entry, reason) -> {
            // These went to discardUri when the set was first tried.
            if (!view.isRedelivered() && !delivery.isHalf()) {
                discards.send(entry, reason);
            }
        });
        CollectException fault = verdict.fault() == null ? combineFault : verdict.fault();
        if (fault != null) {
            statistics.count(outcomeOf(fault));
        }
        exchange.setException(fault);
        if (set.key() instanceof TrackedKey run) {
            run.continueOn(exchange);
        }
        handOn(set, exchange);
        if (set.holdsResources()) {
            keepFilesFor(set, exchange);
        }
        if (awaited.getAsBoolean()) {
            Caller.answerAll(
                    set, exchange, delivery.settings.result().writer().headers().stated());
        }
        route.getAsyncProcessor().process(exchange, sync -> {
            Exception cause = exchange.getException();
            if (!Failures.isUnhandled(exchange)) {
                if (fault == null) {
                    statistics.count(set.complete() ? Statistics.Outcome.SENT : Statistics.Outcome.PARTIAL);
                }
                done.run();
            } else if (delivery.settings.bisects()
                    && verdict.fault() == null
                    && set.entries().size() > 1) {
                delivery.bisect(done);
            } else if (delivery.isStored()) {
                // An error that the collector raised would be the same the next time.
                delivery.noteFailure(ErrorInfo.textOf(cause), fault == null);
                done.run();
            } else {
                CollectException why = cause != null && cause == fault
                        ? fault
                        : new CollectException(
                                setup.label() + ": its route failed on "
                                        + set.key().describe() + ": " + ErrorInfo.textOf(cause),
                                cause);
                drop(delivery, verdict, view, DiscardReason.FAILED, why, done);
            }
        });
    }

    private @Nullable CombineException write(
            Delivery delivery,
            Exchange exchange,
            Verdict verdict,
            SetView view,
            BiConsumer<Entry, DiscardReason> leftOut) {
        return delivery.settings
                .result()
                .writer()
                .write(exchange, view, verdict.items(), false, warnings::ofShape, leftOut);
    }

    /** Discards the set as one message, as it would have been sent. */
    private void drop(
            Delivery delivery,
            Verdict verdict,
            SetView view,
            DiscardReason reason,
            CollectException why,
            Runnable done) {
        delivery.fail(why);
        if (reason != DiscardReason.FAILED) {
            abandonRun(delivery, why);
        }
        // A bad message that bisect has singled out is as good as refused, but only if it is not lost.
        boolean onPurpose = reason == DiscardReason.FAILED
                ? delivery.settings.bisects() && delivery.settings.discardUri() != null
                : reason == DiscardReason.TIMEOUT && delivery.set.completedBy() != CompletedBy.STOP;
        discards.set(
                reason,
                why,
                unlabelled(String.valueOf(why.getMessage())),
                exchange -> {
                    write(delivery, exchange, verdict, view, (entry, leftOut) -> {});
                    if (onPurpose) {
                        handOn(delivery.set, exchange);
                    }
                },
                refusal -> {
                    if (refusal != null) {
                        delivery.noteFailure("discardUri did not take it: " + ErrorInfo.textOf(refusal), true);
                    }
                    if (refusal != null || !onPurpose) {
                        rollBack(delivery, why);
                    }
                    done.run();
                });
    }

    /** Discards each message of a set that is not sent for want of a wire. */
    private void skip(Delivery delivery, @Nullable String notice, @Nullable CollectException cause, Runnable done) {
        statistics.count(Statistics.Outcome.SKIPPED);
        abandonRun(delivery, cause);
        List<Entry> messages = delivery.set.entries().stream()
                .filter(entry -> entry.status().arrived())
                .toList();
        if (notice != null && (cause != null || !messages.isEmpty())) {
            warnings.limited("skipped sets", () -> unlabelled(notice));
        }
        delivery.fail(discards.failureOf(DiscardReason.SKIPPED));
        messages.forEach(entry -> discards.send(entry, DiscardReason.SKIPPED));
        done.run();
    }

    private void handOn(ClosedSet set, Exchange outgoing) {
        SetKey key = set.key();
        ExchangeAcknowledgement.handOn(set.sources(), setup.name(), outgoing, () -> forgetKey.accept(key));
    }

    /** The messages are lost unless their sources give them again. */
    private void rollBack(Delivery delivery, CollectException why) {
        if (!delivery.set.sources().isEmpty()) {
            forgetKey.accept(delivery.key());
        }
        delivery.set.forEachHold(hold -> hold.fail(why));
    }

    private static void abandonRun(Delivery delivery, @Nullable Throwable cause) {
        if (delivery.key() instanceof TrackedKey run) {
            run.abandon(cause);
        }
    }

    private static Statistics.Outcome outcomeOf(CollectException fault) {
        if (fault instanceof CollectTimeoutException) {
            return Statistics.Outcome.TIMED_OUT;
        }
        return fault instanceof CombineException ? Statistics.Outcome.COMBINE_FAILED : Statistics.Outcome.BRANCH_FAILED;
    }

    private String unlabelled(String text) {
        return text.replace(setup.label() + ": ", "");
    }

    /** The files last until the exchange is done, or the one that a {@code seda:} send hands its completions to. */
    private static void keepFilesFor(ClosedSet set, Exchange exchange) {
        List<Hold> kept = new ArrayList<>();
        set.forEachHold(hold -> {
            if (hold.holdsResources() && hold.retain()) {
                kept.add(hold);
            }
        });
        Snapshots.runAfter(exchange, () -> kept.forEach(Hold::release));
    }
}
