package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.holding.RefCount;
import io.github.camelcollect.internal.engine.rule.Judge;
import io.github.camelcollect.internal.engine.rule.Verdict;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.result.SetView;
import io.github.camelcollect.internal.message.result.SetWriter;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UuidGenerator;
import org.jspecify.annotations.Nullable;

/** The end of every outlet. It judges a set, and then runs the collector's route on its result or discards it. */
final class RunRoute implements Outlet {
    private final String name;

    /** Null if the route sends to no collector. */
    private final @Nullable CarriedSet carried;

    private final Judge judge;
    private final SetWriter writer;
    private final Supplier<String> newId;
    private final Discards discards;
    private final Consumer<String> shapeWarnings;

    private final boolean hasDiscardUri;

    /**
     * How the route failed on a set.
     *
     * @param cause null for a rollback with no exception
     * @param fault the error that the collector itself had raised on the exchange, if it had
     */
    record RouteFailure(@Nullable Exception cause, @Nullable CollectException fault) {}

    RunRoute(Settings settings, boolean feedsOthers, String name, UuidGenerator ids, Discards discards) {
        this.name = name;
        carried = feedsOthers ? new CarriedSet(name) : null;
        this.discards = discards;
        judge = settings.judge();
        writer = settings.result().writer();
        newId = ids::generateUuid;
        shapeWarnings = discards.warnings::ofShape;
        hasDiscardUri = settings.discardUri() != null;
    }

    @Override
    public void deliver(Delivery delivery) {
        delivery.meter();
        SetLease receipt = delivery.receipt;
        Verdict verdict = judge.judge(discards.label, delivery.set);
        SetView view = viewOf(delivery);
        CollectorRoute route = delivery.route;
        if (route == null) {
            CollectException why = new CollectException(
                    discards.label + ": Camel stopped before its route could take " + delivery.key.describe());
            delivery.abandonRun(why);
            discard(delivery, verdict, view, DiscardReason.STOPPED, why, false);
        } else if (verdict.kind() == Verdict.Kind.SKIP) {
            skip(delivery, verdict);
        } else if (verdict.kind() == Verdict.Kind.DISCARD) {
            discards.statistics.count(Statistics.Outcome.TIMED_OUT);
            CollectException why =
                    new CollectTimeoutException(String.valueOf(verdict.notice()), view.getKey(), view.getMissing());
            delivery.abandonRun(why);
            // A set that a stop cut short may be whole the next time, so its sources give its messages again.
            discard(
                    delivery,
                    verdict,
                    view,
                    DiscardReason.TIMEOUT,
                    why,
                    receipt != null || delivery.set.completedBy() != CompletedBy.STOP);
        } else {
            run(delivery, route, verdict, view);
        }
    }

    private void run(Delivery delivery, CollectorRoute route, Verdict verdict, SetView view) {
        String notice = verdict.notice();
        if (notice != null) {
            discards.warn("partial sets", notice + "; what arrived is sent");
        }
        Exchange exchange = route.newExchange();
        CollectException misfit =
                writer.write(exchange, view, verdict.items(), false, shapeWarnings, (entry, reason) -> {
                    if (!view.isRedelivered() && !delivery.isPart()) {
                        discards.send(entry, reason);
                    }
                });
        CollectException fault = verdict.fault() == null ? misfit : verdict.fault();
        if (fault != null) {
            discards.statistics.count(Statistics.Outcome.of(fault));
            exchange.setException(fault);
        }
        if (delivery.key instanceof TrackedKey run) {
            run.continueOn(exchange);
            if (delivery.receipt == null) {
                run.handReadingTo(exchange);
            }
        }
        if (carried != null) {
            carried.putOn(exchange);
        }
        if (delivery.hasDependents) {
            handOnSources(delivery, exchange);
            keepFilesFor(delivery.set, exchange);
            Caller.answerAll(delivery.set, exchange, writer.headers().stated());
        }
        TransactedDelivery.Attempt transacted =
                delivery.transacted == null ? null : delivery.transacted.attempt(exchange, delivery.set);
        route.processor().process(exchange, sync -> {
            if (transacted == null ? Failures.isUnhandled(exchange) : transacted.hasFailed()) {
                RouteFailure failure = new RouteFailure(exchange.getException(), fault);
                if (delivery.retry != null && verdict.fault() == null && (transacted == null || !transacted.isLost())) {
                    delivery.retry.accept(failure);
                } else {
                    giveUp(delivery, verdict, view, failure, false);
                }
                return;
            }
            if (fault == null) {
                discards.statistics.count(
                        delivery.set.complete() ? Statistics.Outcome.SENT : Statistics.Outcome.PARTIAL);
            }
            delivery.done();
        });
    }

    /**
     * Ends a delivery on which the route has failed.
     *
     * @param isBad whether the fault is known to be the message's own. It then counts as dealt with, if {@code discardUri} takes it.
     */
    void giveUp(Delivery delivery, RouteFailure failure, boolean isBad) {
        giveUp(delivery, judge.judge(discards.label, delivery.set), viewOf(delivery), failure, isBad && hasDiscardUri);
    }

    private void giveUp(Delivery delivery, Verdict verdict, SetView view, RouteFailure failure, boolean meant) {
        Exception cause = failure.cause();
        CollectException why = cause != null && cause == failure.fault()
                ? failure.fault()
                : new CollectException(
                        discards.label + ": its route failed on " + delivery.key.describe() + ": "
                                + ErrorInfo.textOf(cause),
                        cause);
        if (delivery.receipt == null) {
            discard(delivery, verdict, view, DiscardReason.FAILED, why, meant);
        } else {
            delivery.lose(
                    why,
                    ErrorInfo.textOf(cause),
                    failure.fault() == null ? Delivery.Fate.TRY_AGAIN : Delivery.Fate.HOPELESS);
        }
    }

    private SetView viewOf(Delivery delivery) {
        SetLease receipt = delivery.receipt;
        return writer.view(
                name,
                delivery.set,
                receipt == null ? newId : delivery::storedId,
                receipt != null && receipt.isRedelivered());
    }

    /** Discards the set as one message, as it would have been sent. */
    private void discard(
            Delivery delivery,
            Verdict verdict,
            SetView view,
            DiscardReason reason,
            CollectException why,
            boolean meant) {
        Exception refusal = discards.set(reason, why, exchange -> {
            writer.write(exchange, view, verdict.items(), false, shapeWarnings, (entry, leftOut) -> {});
            if (meant) {
                handOnSources(delivery, exchange);
            }
        });
        delivery.lose(
                why,
                refusal == null ? ErrorInfo.textOf(why) : "discardUri did not take it: " + ErrorInfo.textOf(refusal),
                meant && refusal == null ? Delivery.Fate.DISCARDED : Delivery.Fate.TRY_AGAIN);
    }

    /** Discards each message of a set that is not sent for want of a wire. */
    private void skip(Delivery delivery, Verdict verdict) {
        discards.statistics.count(Statistics.Outcome.SKIPPED);
        delivery.abandonRun(verdict.fault());
        List<Entry> messages = delivery.set.entries().stream()
                .filter(entry -> entry.status().arrived())
                .toList();
        String notice = verdict.notice();
        if (notice != null && (verdict.fault() != null || !messages.isEmpty())) {
            discards.warn("skipped sets", notice);
        }
        messages.forEach(entry -> discards.send(entry, DiscardReason.SKIPPED));
        delivery.lose(discards.failureOf(DiscardReason.SKIPPED), "skipped", Delivery.Fate.DISCARDED);
    }

    private void handOnSources(Delivery delivery, Exchange outgoing) {
        ExchangeAcknowledgement.handOn(delivery.sources(), name, outgoing, delivery.keyForgetter());
    }

    /** A {@code seda:} send hands the exchange's completions to its copy, so the files last until that is done too. */
    private static void keepFilesFor(ClosedSet set, Exchange exchange) {
        List<RefCount> kept = set.resources().stream().filter(RefCount::retain).toList();
        if (!kept.isEmpty()) {
            Exchanges.runAfter(exchange, () -> kept.forEach(RefCount::release));
        }
    }
}
