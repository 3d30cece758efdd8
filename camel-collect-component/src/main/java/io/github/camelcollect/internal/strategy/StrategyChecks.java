package io.github.camelcollect.internal.strategy;

import static io.github.camelcollect.internal.options.Options.refuseIf;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.camel.PredicateLabels;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.result.HeaderRule;
import io.github.camelcollect.internal.options.StrategySettings;
import io.github.camelcollect.internal.route.model.Placeholders;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ExpressionSubElementDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.jspecify.annotations.Nullable;

/** Refuses, at start-up, a strategy that cannot be right in the step that uses it. */
final class StrategyChecks {
    private StrategyChecks() {}

    static void check(
            StrategySettings settings,
            StrategyStep step,
            ProcessorDefinition<?> definition,
            Placeholders placeholders) {
        boolean named =
                !settings.set().wires().isEmpty() || !settings.optional().isEmpty();
        if (definition instanceof AggregateDefinition aggregate) {
            checkAggregate(settings, aggregate, placeholders, named);
            return;
        }
        refuseIf(
                settings.completes(),
                "Only in aggregate() does a strategy decide when a set is complete. Remove its mode or predicate.");
        if (step.model().kind == Step.Kind.MULTICAST) {
            checkBranches(
                    settings, step.arms().stream().filter(Objects::nonNull).toList());
        } else if (step.model().kind == Step.Kind.SPLIT) {
            refuseIf(named, "The parts of a split have no names. Remove wires and optional.");
            settings.set().result().checkHeadersAmong(List.of());
        } else if (!step.model().isRecipientList()) {
            checkBranches(settings, Combiner.ENRICHMENT);
        }
    }

    private static void checkBranches(StrategySettings settings, List<String> names) {
        if (settings.set().wires().isEmpty()) {
            settings.checkOptionalAmong(names);
            settings.set().result().checkHeadersAmong(names);
            return;
        }
        refuseIf(
                settings.set().wires().size() != names.size(),
                "Option wires has " + settings.set().wires().size() + " names, but the branches are " + names
                        + ". Give each one name, in order.");
    }

    private static void checkAggregate(
            StrategySettings settings, AggregateDefinition step, Placeholders placeholders, boolean named) {
        boolean eager = placeholders.isOn(step.getEagerCheckCompletion());
        ExpressionSubElementDefinition predicate = step.getCompletionPredicate();
        Stream<@Nullable Object> completions = Stream.of(
                step.getCompletionSize(),
                step.getCompletionSizeExpression(),
                step.getCompletionTimeout(),
                step.getCompletionTimeoutExpression(),
                step.getCompletionInterval(),
                predicate,
                step.getCompletionFromBatchConsumer());
        settings.set().result().checkHeadersAmong(settings.set().wires());
        HeaderRule headers = settings.set().result().writer().headers().stated();
        refuseIf(
                headers != null && headers.kind() == Collect.Headers.CALLER,
                "Option headers=caller is not used in aggregate(), where each message has a caller of its own. Use common, first or last.");
        refuseIf(
                named && settings.set().mode() != Mode.SLOTS,
                "In aggregate(), wires need the option wireBy, which says which wire a message came by.");
        refuseIf(
                !settings.completes() && completions.allMatch(Objects::isNull),
                "Nothing would ever end a group. Give aggregate() a completion option such as completionSize, or the"
                        + " strategy slots, parts, a property change or a completionPredicate.");
        refuseIf(
                !eager
                        && predicate != null
                        && PredicateLabels.readsBody(
                                predicate.getExpressionType().getLabel()),
                "The completionPredicate of aggregate() reads the body, which is combined only once the group has"
                        + " ended. Give the predicate to the strategy, which tests each arriving message.");
        refuseIf(
                settings.completes() && eager,
                "With eagerCheckCompletion, Camel does not let the strategy end a group. Remove that option.");
        refuseIf(
                settings.set().mode() == Mode.PROPERTY_CHANGE && placeholders.isOn(step.getOptimisticLocking()),
                "With optimisticLocking, Camel can lose a group that the next message ends. Remove that option, or use"
                        + " collect: with mode=propertyChange.");
        refuseIf(
                settings.set().judge().onTimeout() == OnTimeout.DISCARD,
                "Option onTimeout=discard is not used in aggregate(). Set discardOnCompletionTimeout there instead.");
    }
}
