package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.PredicateLabels;
import io.github.camelcollect.internal.route.model.Placeholders;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ExpressionSubElementDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.support.AsyncProcessorSupport;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** What an aggregation strategy needs to know of the step that uses it, and that Camel does not tell it. */
public final class StrategyStep {
    /** For a fan-out that is in no route model. */
    public static final StrategyStep UNKNOWN = new StrategyStep();

    private Kind kind = Kind.OTHER;
    private String name = "strategy";
    private List<@Nullable String> arms = List.of();
    private boolean streams;
    private boolean timed;
    private boolean parallel;
    private boolean optimistic;
    private boolean eager;
    private boolean hasCompletion;
    private boolean testsBodyOfGroup;
    private Hook.@Nullable Around faultGuard;

    public enum Kind {
        MULTICAST,
        RECIPIENT_LIST,
        SPLIT,
        AGGREGATE,
        OTHER
    }

    private StrategyStep() {}

    static StrategyStep read(HookedRoute hooked, ProcessorDefinition<?> definition) {
        Placeholders placeholders = placeholdersOf(hooked);
        StrategyStep step = new StrategyStep();
        step.name = String.valueOf(definition.getId());
        if (definition instanceof MulticastDefinition multicast) {
            step.fanOut(Kind.MULTICAST, multicast.getStreaming(), multicast.getTimeout(), hooked);
            step.parallel = placeholders.isParallel(multicast, multicast.getParallelProcessing());
            step.arms = ArmNames.of(multicast, placeholders);
        } else if (definition instanceof RecipientListDefinition list) {
            step.fanOut(Kind.RECIPIENT_LIST, list.getStreaming(), list.getTimeout(), hooked);
            step.parallel = placeholders.isParallel(list, list.getParallelProcessing());
        } else if (definition instanceof SplitDefinition split) {
            step.fanOut(Kind.SPLIT, split.getStreaming(), split.getTimeout(), hooked);
            step.parallel = placeholders.isParallel(split, split.getParallelProcessing());
        } else if (definition instanceof AggregateDefinition aggregate) {
            step.kind = Kind.AGGREGATE;
            step.optimistic = placeholders.isOn(aggregate.getOptimisticLocking());
            step.eager = placeholders.isOn(aggregate.getEagerCheckCompletion());
            ExpressionSubElementDefinition predicate = aggregate.getCompletionPredicate();
            step.testsBodyOfGroup = !step.eager
                    && predicate != null
                    && PredicateLabels.readsBody(predicate.getExpressionType().getLabel());
            step.hasCompletion = Stream.of(
                            aggregate.getCompletionSize(),
                            aggregate.getCompletionSizeExpression(),
                            aggregate.getCompletionTimeout(),
                            aggregate.getCompletionTimeoutExpression(),
                            aggregate.getCompletionInterval(),
                            aggregate.getCompletionPredicate(),
                            aggregate.getCompletionFromBatchConsumer())
                    .anyMatch(Objects::nonNull);
        }
        return step;
    }

    /** The name of a branch that goes to this endpoint: {@code patient} for {@code direct:patient}. */
    public static String nameOf(String uri) {
        String path = URISupport.stripQuery(uri).substring(uri.indexOf(':') + 1);
        // What comes before an @ may be a password.
        return path.contains("@") ? path.substring(path.lastIndexOf('@') + 1) : path.replaceFirst("^//", "");
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name;
    }

    /** The names of a multicast's branches in order, with null for one that is disabled. */
    public List<@Nullable String> arms() {
        return arms;
    }

    /** Whether Camel may hand over the branches out of order, or leave some out. */
    public boolean isUnordered() {
        return streams || timed;
    }

    public boolean isParallel() {
        return parallel;
    }

    public boolean isTimed() {
        return timed;
    }

    public boolean isOptimistic() {
        return optimistic;
    }

    public boolean isEager() {
        return eager;
    }

    public boolean hasCompletion() {
        return hasCompletion;
    }

    /** Whether Camel's own completion predicate reads the body that the strategy returns. */
    public boolean testsBodyOfGroup() {
        return testsBodyOfGroup;
    }

    /**
     * Fails the exchange. Camel would keep this from the error handler, taking it for a branch's handled failure.
     *
     * @return whether the error handler has had the fault and left it unhandled, of which Camel then logs nothing
     */
    public boolean raise(Exchange exchange, Exception fault) {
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

    private void fanOut(Kind fanOut, @Nullable String streaming, @Nullable String timeout, HookedRoute hooked) {
        Placeholders placeholders = placeholdersOf(hooked);
        kind = fanOut;
        streams = placeholders.isOn(streaming);
        timed = placeholders.isSet(timeout);
        faultGuard = hooked.faultGuard();
    }

    private static Placeholders placeholdersOf(HookedRoute hooked) {
        return new Placeholders(
                hooked.route().getCamelContext(),
                ((ModelCamelContext) hooked.route().getCamelContext())
                        .getRouteDefinition(hooked.route().getId()));
    }
}
