package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.options.StrategySettings;
import java.util.List;
import java.util.Objects;

/** Refuses, at start-up, a strategy that cannot be right in the step that uses it. */
final class Uses {
    private Uses() {}

    static void check(StrategySettings settings, StrategyStep step) {
        boolean named =
                !settings.set().wires().isEmpty() || !settings.optional().isEmpty();
        if (step.kind() == StrategyStep.Kind.AGGREGATE) {
            checkAggregate(settings, step, named);
            return;
        }
        refuseIf(
                settings.completes(),
                "Only in aggregate() does a strategy decide when a set is complete. Remove its mode or predicate.");
        switch (step.kind()) {
            case MULTICAST ->
                checkBranches(
                        settings, step.arms().stream().filter(Objects::nonNull).toList());
            case SPLIT -> {
                refuseIf(named, "The parts of a split have no names. Remove wires and optional.");
                settings.set().result().checkHeadersAmong(List.of());
            }
            case OTHER -> checkBranches(settings, Enrichment.NAMES);
            default -> {}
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

    private static void checkAggregate(StrategySettings settings, StrategyStep step, boolean named) {
        settings.set().result().checkHeadersAmong(settings.set().wires());
        refuseIf(
                settings.set().result().hasCallersHeaders(),
                "Option headers=caller is not used in aggregate(), where each message has a caller of its own. Use common, first or last.");
        refuseIf(
                named && settings.set().mode() != Mode.SLOTS,
                "In aggregate(), wires need the option wireBy, which says which wire a message came by.");
        refuseIf(
                !settings.completes() && !step.hasCompletion(),
                "Nothing would ever end a group. Give aggregate() a completion option such as completionSize, or the"
                        + " strategy slots, parts, a property change or a completionPredicate.");
        refuseIf(
                step.testsBodyOfGroup(),
                "The completionPredicate of aggregate() reads the body, which is combined only once the group has"
                        + " ended. Give the predicate to the strategy, which tests each arriving message.");
        refuseIf(
                settings.completes() && step.isEager(),
                "With eagerCheckCompletion, Camel does not let the strategy end a group. Remove that option.");
        refuseIf(
                settings.set().mode() == Mode.PROPERTY_CHANGE && step.isOptimistic(),
                "With optimisticLocking, Camel can lose a group that the next message ends. Remove that option, or use"
                        + " collect: with mode=propertyChange.");
        refuseIf(
                settings.set().judge().onTimeout() == OnTimeout.DISCARD,
                "Option onTimeout=discard is not used in aggregate(). Set discardOnCompletionTimeout there instead.");
    }

    private static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }
}
