package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.collector.outlet.Delivery.Fate;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The end of every outlet. It judges a set, and then runs the collector's route on its result or discards it. */
final class RunRoute implements Outlet {
    private final Discards discards;
    private final String name;
    private final String label;
    private final Judge judge;
    private final SetWriter writer;
    private final Supplier<String> newId;
    private final Consumer<String> shapeWarnings;
    private final boolean hasDiscardUri;

    /** Null if the route sends to no collector. */
    private final @Nullable CarriedSet carried;

    /**
     * How the route failed on a set.
     *
     * @param cause null for a rollback with no exception
     * @param fault the error that the collector itself had raised on the exchange, if it had
     */
    record RouteFailure(@Nullable Exception cause, @Nullable CollectException fault) {}

    RunRoute(Settings settings, boolean feedsOthers, Discards discards) {
        this.discards = discards;
        name = discards.collector.name;
        label = discards.collector.label;
        judge = settings.judge();
        writer = settings.result().writer();
        newId = discards.collector.camel.getUuidGenerator()::generateUuid;
        shapeWarnings = discards.collector.warnings::ofShape;
        hasDiscardUri = settings.discardUri() != null;
        carried = feedsOthers ? new CarriedSet(name) : null;
    }

    @Override
    public void deliver(Delivery delivery) {
        new Attempt(delivery, delivery.set, null).begin();
    }

    /** One try at some or all of the messages of a delivery. It also hears of each message that the shape leaves out. */
    final class Attempt implements AsyncCallback, BiConsumer<Entry, DiscardReason> {
        private final Delivery delivery;
        private final ClosedSet set;
        private final @Nullable Consumer<@Nullable RouteFailure> then;
        private final Verdict verdict;
        private final SetView view;

        private @Nullable Exchange outgoing;
        private @Nullable CollectException fault;
        private TransactedDelivery.@Nullable Attempt transacted;

        /** @param then if set, is told of the end in place of the delivery, and is left any failure that is worth another try */
        Attempt(Delivery delivery, ClosedSet set, @Nullable Consumer<@Nullable RouteFailure> then) {
            this.delivery = delivery;
            this.set = set;
            this.then = then;
            verdict = judge.judge(label, set);
            view = writer.view(name, set, delivery.lease == null ? newId : this::storedId, delivery.isRedelivered());
        }

        void begin() {
            delivery.meter();
            CollectorRoute route = delivery.route;
            if (route == null) {
                CollectException why = new CollectException(
                        label + ": Camel stopped before its route could take " + delivery.key.describe());
                delivery.abandonRun(why);
                discard(DiscardReason.STOPPED, why, false);
            } else if (verdict.kind() == Verdict.Kind.SKIP) {
                skip();
            } else if (verdict.kind() == Verdict.Kind.DISCARD) {
                discards.statistics.count(Statistics.Outcome.TIMED_OUT);
                CollectException why =
                        new CollectTimeoutException(String.valueOf(verdict.notice()), view.getKey(), view.getMissing());
                delivery.abandonRun(why);
                // A set that a stop cut short may be whole the next time, so its sources give its messages again.
                discard(DiscardReason.TIMEOUT, why, delivery.lease != null || set.completedBy() != CompletedBy.STOP);
            } else {
                outgoing = prepare(route.newExchange());
                route.processor().process(outgoing, this);
                return;
            }
            end(null);
        }

        private Exchange prepare(Exchange exchange) {
            if (verdict.notice() != null) {
                discards.warn("partial sets", verdict.notice() + "; what arrived is sent");
            }
            CollectException misfit = writer.write(exchange, view, verdict.items(), false, shapeWarnings, this);
            fault = verdict.fault() == null ? misfit : verdict.fault();
            if (fault != null) {
                discards.statistics.count(Statistics.Outcome.of(fault));
                exchange.setException(fault);
            }
            if (delivery.key instanceof TrackedKey run) {
                run.continueOn(exchange);
                if (delivery.lease == null) {
                    run.handReadingTo(exchange);
                }
            }
            if (carried != null) {
                carried.putOn(exchange);
            }
            if (delivery.hasDependents) {
                handOnSources(exchange);
                keepFilesFor(exchange);
                Caller.answerAll(set, exchange, writer.headers().stated());
            }
            TransactedDelivery whole = delivery.confirmation == null ? null : delivery.confirmation.transacted;
            transacted = whole == null ? null : whole.attempt(exchange, set);
            return exchange;
        }

        @Override
        public void accept(Entry leftOut, DiscardReason reason) {
            if (!view.isRedelivered() && !isPart()) {
                discards.send(leftOut, reason, null);
            }
        }

        /** The route has ended. */
        @Override
        public void done(boolean sync) {
            Exchange exchange = Objects.requireNonNull(outgoing);
            if (transacted == null ? Failures.isUnhandled(exchange) : transacted.hasFailed()) {
                RouteFailure failure = new RouteFailure(exchange.getException(), fault);
                if (then != null && verdict.fault() == null && (transacted == null || !transacted.isLost())) {
                    end(failure);
                    return;
                }
                giveUp(failure, false);
            } else if (fault == null) {
                discards.statistics.count(set.complete() ? Statistics.Outcome.SENT : Statistics.Outcome.PARTIAL);
            }
            end(null);
        }

        /** @param isBad whether the fault is known to be the message's own. It is then dealt with, if {@code discardUri} takes it. */
        void giveUp(RouteFailure failure, boolean isBad) {
            String cause = ErrorInfo.textOf(failure.cause);
            CollectException why = failure.fault != null && failure.fault == failure.cause
                    ? failure.fault
                    : new CollectException(
                            label + ": its route failed on " + delivery.key.describe() + ": " + cause, failure.cause);
            if (delivery.lease == null) {
                discard(DiscardReason.FAILED, why, isBad && hasDiscardUri);
            } else {
                delivery.lose(set, why, cause, failure.fault == null ? Fate.TRY_AGAIN : Fate.HOPELESS);
            }
        }

        private void end(@Nullable RouteFailure worthRetrying) {
            if (then == null) {
                delivery.done();
            } else {
                then.accept(worthRetrying);
            }
        }

        /** Discards the set as one message, as it would have been sent. */
        private void discard(DiscardReason reason, CollectException why, boolean meant) {
            Exception refusal = discards.set(reason, why, exchange -> {
                writer.write(exchange, view, verdict.items(), false, shapeWarnings, (entry, leftOut) -> {});
                if (meant) {
                    handOnSources(exchange);
                }
            });
            String cause = refusal == null
                    ? ErrorInfo.textOf(why)
                    : "discardUri did not take it: " + ErrorInfo.textOf(refusal);
            delivery.lose(set, why, cause, meant && refusal == null ? Fate.DISCARDED : Fate.TRY_AGAIN);
        }

        /** Discards each message of a set that is not sent for want of a wire. */
        private void skip() {
            discards.statistics.count(Statistics.Outcome.SKIPPED);
            delivery.abandonRun(verdict.fault());
            List<Entry> messages = new ArrayList<>(set.entries());
            messages.removeIf(entry -> !entry.status().arrived());
            if (verdict.notice() != null && (verdict.fault() != null || !messages.isEmpty())) {
                discards.warn("skipped sets", verdict.notice());
            }
            messages.forEach(entry -> discards.send(entry, DiscardReason.SKIPPED, null));
            delivery.lose(set, discards.failureOf(DiscardReason.SKIPPED), "skipped", Fate.DISCARDED);
        }

        /** Has the sources, or a stored set itself, wait for the collectors that the exchange goes on to. */
        private void handOnSources(Exchange exchange) {
            ConfirmStored.Confirmation stored = delivery.confirmation;
            List<Acknowledgement> sources = stored != null && stored.waitsForOthers ? List.of(stored) : set.sources();
            ExchangeAcknowledgement.handOn(sources, name, exchange, delivery.keyForgetter());
        }

        /** A {@code seda:} send hands the exchange's completions to its copy, so the files last until that is done too. */
        private void keepFilesFor(Exchange exchange) {
            List<RefCount> kept =
                    set.resources().stream().filter(RefCount::retain).toList();
            if (!kept.isEmpty()) {
                Exchanges.runAfter(exchange, () -> kept.forEach(RefCount::release));
            }
        }

        /** The id of a stored set is the same each time that the set, or this part of it, is delivered. */
        private String storedId() {
            String id = Objects.requireNonNull(delivery.lease).id();
            List<Entry> entries = set.entries();
            return isPart()
                    ? id + "/" + entries.get(0).index() + "-"
                            + entries.get(entries.size() - 1).index()
                    : id;
        }

        private boolean isPart() {
            return set.entries().size() < delivery.set.entries().size();
        }
    }
}
