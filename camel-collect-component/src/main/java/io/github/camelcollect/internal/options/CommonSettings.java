package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.rule.Judge;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.result.SetView;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the endpoint and the strategies have in common: when a set is complete, how it is judged, and what is sent.
 * {@link Settings} and {@link StrategySettings} add the options that only one of them has.
 *
 * @param parts null unless each part says itself which one it is
 */
public record CommonSettings(
        Mode mode,
        List<String> wires,
        @Nullable PartReader parts,
        @Nullable Lookup changeOn,
        @Nullable BiPredicate<MessageView, SetView> completionPredicate,
        RuleSettings rule,
        Judge judge,
        ResultSettings result) {

    /** Reads them. A {@code strategy} may serve a fan-out, so it takes the options about branches in every mode. */
    static CommonSettings read(Options options, Mode mode, boolean strategy) {
        List<String> wires = strategy || mode.hasWires() ? options.list("wires") : List.of();
        if (Set.copyOf(wires).size() < wires.size()) {
            throw options.invalid("wires", "Name each wire once.");
        }
        PartReader parts = mode == Mode.AUTO ? PartSettings.read(options) : null;
        boolean canFail = strategy || !mode.isBatch();
        Lookup reportsFailure = canFail ? Expressions.condition(options, "failedWhen") : null;
        Predicate<MessageView> failedWhen =
                canFail ? message -> reportsFailure != null && reportsFailure.holdsFor(message) : null;
        ResultSettings result =
                ResultSettings.read(options, strategy, failedWhen, parts == null ? null : parts.block());
        if (!wires.isEmpty()) {
            result.checkHeadersAmong(wires);
        }
        RuleSettings rule = RuleSettings.read(
                options,
                mode,
                parts != null && !strategy,
                result.reader().shape(),
                KeepOption.read(options, mode, strategy, result));
        Judge judge = canFail ? judge(options, result, rule) : judgeOfBatches(options, rule);
        if (canFail
                && judge.onFail() == OnFail.COLLECT
                && options.isGiven("itemType")
                && result.kind() != Shapes.Kind.SUMMARY) {
            throw options.invalid(
                    "itemType",
                    "With onFail=collect the note of a failure is an item too, and is no such value. Use onFail=omit, and read the failures from variable.collect.");
        }
        return new CommonSettings(
                mode,
                wires,
                parts == null && strategy && mode == Mode.AUTO ? PartSettings.ofCamelsSplit() : parts,
                mode == Mode.PROPERTY_CHANGE ? changeOn(options) : null,
                Expressions.completion(options),
                rule,
                judge,
                result);
    }

    private static Lookup changeOn(Options options) {
        Lookup changeOn = Expressions.key(options, "changeOn");
        if (changeOn == null) {
            throw Options.missing("changeOn", "mode=propertyChange", "body.status");
        }
        return changeOn;
    }

    private static Judge judgeOfBatches(Options options, RuleSettings rule) {
        if (!options.isGiven("onTimeout")) {
            return Judge.OF_BATCHES;
        }
        if (!rule.hasTimeout()) {
            throw options.invalid(
                    "onTimeout",
                    "A batch times out only by the option timeout; one that its window ends is whole. Set timeout, or remove onTimeout.");
        }
        return new Judge(options.choice("onTimeout", OnTimeout.PARTIAL), OnFail.COLLECT, false);
    }

    private static Judge judge(Options options, ResultSettings result, RuleSettings rule) {
        boolean requireAll = options.flag("requireAll", true);
        OnFail onFail = requireAll ? OnFail.FAIL : OnFail.OMIT;
        return new Judge(
                options.choice("onTimeout", rule.windowIsDeadline() ? OnTimeout.PARTIAL : OnTimeout.FAIL),
                options.choice("onFail", result.kind() == Shapes.Kind.SUMMARY ? OnFail.COLLECT : onFail),
                requireAll);
    }
}
