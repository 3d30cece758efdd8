package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.route.model.Placeholders;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.model.StepReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.support.AsyncProcessorSupport;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregation strategy needs to know of the step that uses it, and that Camel does not tell it.
 *
 * @param arms the names of a multicast's branches in order, with null for one that is disabled
 * @param wires a multicast's branches as its strategy names them, once that has been asked
 * @param faultGuard takes an error to the route's error handler; null for a step whose own handler will see it
 */
record StrategyStep(
        Step model,
        List<@Nullable String> arms,
        Hook.@Nullable Around faultGuard,
        AtomicReference<@Nullable Wires> wires) {
    /** For an enrichment, and for a fan-out that is in no route model. */
    static final StrategyStep UNKNOWN = new StrategyStep(Step.UNNAMED, List.of(), null, new AtomicReference<>());

    /** Each wire's id is its place among the step's outputs, counted from 1. The senders are by that place, counted from 0. */
    record Wires(WireList roster, List<Sender> senders) {}

    static StrategyStep read(HookedRoute hooked, ProcessorDefinition<?> definition, Placeholders placeholders) {
        Step model = StepReader.read(definition, placeholders);
        return new StrategyStep(
                model,
                definition instanceof MulticastDefinition multicast ? ArmNames.of(multicast, placeholders) : List.of(),
                fansOut(model) ? hooked.faultGuard() : null,
                new AtomicReference<>());
    }

    static boolean fansOut(Step step) {
        return step.kind == Step.Kind.MULTICAST || step.kind == Step.Kind.SPLIT || step.isRecipientList();
    }

    String name() {
        return model.id.isEmpty() ? "strategy" : model.id;
    }

    Wires wiresFor(Combiner combiner) {
        Wires known = wires.get();
        if (known == null) {
            List<@Nullable String> names = new ArrayList<>();
            int enabled = 0;
            for (String own : arms) {
                names.add(own == null ? null : combiner.nameAt(enabled++, own));
            }
            known = new Wires(
                    combiner.roster(names), names.stream().map(Sender::named).toList());
            wires.set(known);
        }
        return known;
    }

    /** Whether Camel may hand over the branches out of order, or leave some out. */
    boolean isUnordered() {
        return model.is(Step.Trait.STREAMING) || model.hasTimeout();
    }

    /**
     * Fails the exchange. Camel would keep this from the error handler, taking it for a branch's handled failure.
     *
     * @return whether the error handler has had the fault and left it unhandled, of which Camel then logs nothing
     */
    boolean raise(Exchange exchange, Exception fault) {
        exchange.setException(fault);
        Hook.Around guard = faultGuard;
        if (guard == null || Boolean.TRUE.equals(exchange.getProperty(ExchangePropertyKey.TRY_ROUTE_BLOCK))) {
            return false;
        }
        try {
            new AsyncProcessorSupport() {
                @Override
                public boolean process(Exchange failed, AsyncCallback callback) {
                    return guard.process(failed, callback, this);
                }
            }.process(exchange);
        } catch (Exception e) {
            fault.addSuppressed(e);
            exchange.setException(fault);
        }
        return Failures.isUnhandled(exchange);
    }
}
