package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.UnitOfWorkHelper;

/**
 * Has the keys of {@code idempotentConsumer} confirmed or removed with their source. Otherwise a message that is rolled back would
 * be dropped as a duplicate when it comes again. A held source keeps them in its acknowledgement. A consumer that cannot be held has
 * one of these for each message.
 */
final class IdempotentKeys implements SafeCopyProperty {
    private static final String KEY = "CamelCollectIdempotentKeys";

    private final Set<Synchronization> pending = new LinkedHashSet<>();
    private boolean hasEnded;

    static Stream<Step> stepsIn(RouteOutline route) {
        return Stream.concat(route.steps().stream(), route.handlerSteps().stream())
                .filter(step -> step.is(Step.Trait.KEEPS_KEYS) && !step.children.isEmpty());
    }

    static void hookSteps(RouteOutline route, RouteHooks hooks) {
        stepsIn(route).forEach(step -> hooks.aroundStep(step.children.get(0).id, IdempotentKeys::atFirstStep));
    }

    /** The hook around the route of a consumer that cannot be held. */
    static boolean aroundRoute(Exchange exchange, AsyncCallback callback, AsyncProcessor route) {
        IdempotentKeys keys = new IdempotentKeys();
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, keys);
        // In a transaction, a set's failure is known only after Camel has decided that its own completions succeeded.
        Completions.atOwnEnd(exchange, done -> UnitOfWorkHelper.doneSynchronizations(done, keys.end()));
        return route.process(exchange, callback);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    private static boolean atFirstStep(Exchange exchange, AsyncCallback callback, AsyncProcessor step) {
        ExchangeAcknowledgement held = ExchangeAcknowledgement.of(exchange);
        IdempotentKeys ofMessage = exchange.getExchangeExtension().getSafeCopyProperty(KEY, IdempotentKeys.class);
        if (held != null) {
            HeldCompletions.holdIdempotentKeys(held, exchange);
        } else if (ofMessage != null) {
            ofMessage.takeFrom(exchange);
        }
        return step.process(exchange, callback);
    }

    /** If this exchange fails, its keys are removed whatever becomes of the whole message. */
    private synchronized void takeFrom(Exchange exchange) {
        if (hasEnded) {
            return;
        }
        List<Synchronization> keys = Completions.takeIdempotentKeys(exchange);
        pending.addAll(keys);
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                if (Failures.hasFailed(done)) {
                    forget(keys);
                    UnitOfWorkHelper.doneSynchronizations(done, keys);
                }
            }
        });
    }

    private synchronized void forget(List<Synchronization> keys) {
        keys.forEach(pending::remove);
    }

    private synchronized List<Synchronization> end() {
        hasEnded = true;
        return new ArrayList<>(pending);
    }
}
