package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.combine.Joiner;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.rule.BatchRule;
import io.github.camelcollect.internal.engine.rule.LatestRule;
import io.github.camelcollect.internal.engine.rule.Limits;
import io.github.camelcollect.internal.engine.rule.PartsRule;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.SlotsRule;
import io.github.camelcollect.internal.message.LimitsReader;
import java.time.Duration;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide when a set is complete, from which the mode's rule is made.
 *
 * @param bounds what ends a batch; its window origin is filled in when the collector starts
 * @param windowIsDeadline whether {@code window} was given to {@code mode=auto}
 * @param terms null if no option is read from the messages
 */
public record RuleSettings(
        Mode mode,
        Limits limits,
        BatchRule.Bounds bounds,
        boolean alignWindow,
        @Nullable OnDuplicate onDuplicate,
        Keep keep,
        boolean windowIsDeadline,
        @Nullable LimitsReader terms) {

    /** The option {@code keep}. */
    public enum Keep implements Named {
        ALL,
        FAILURES,
        NONE
    }

    public static RuleSettings read(Options options, Mode mode, boolean partsFromElsewhere, Shape shape, Keep keep) {
        Joiner joiner = shape.joiner();
        String needer = "mode=" + mode.label();
        LimitOption timeout = LimitOption.time(options, "timeout");
        boolean needsCount = mode == Mode.COUNT || (mode == Mode.MIXED && !timeout.isSet());
        // A default count is meant for the modes that are named after it, and must not cut other windows short.
        boolean counts = needsCount
                || options.is("mode", "mixed")
                || ((mode == Mode.MIXED || mode == Mode.TIME) && options.isGiven("count"));
        LimitOption count = counts ? LimitOption.count(options, "count") : LimitOption.NONE;
        if (needsCount && !count.isSet()) {
            throw Options.missing("count", needer, "100");
        }
        boolean needsWindow = mode == Mode.TIME || mode == Mode.MIXED;
        // A default window is meant for batches, and must not make every split send partial results.
        boolean windowIsDeadline = mode == Mode.AUTO && options.isGiven("window");
        LimitOption window = needsWindow
                        || windowIsDeadline
                        || mode == Mode.PROPERTY_CHANGE
                        || (mode == Mode.MANUAL && options.isGiven("window"))
                ? LimitOption.time(options, "window")
                : LimitOption.NONE;
        if (mode == Mode.TIME && window.expression() != null) {
            throw options.invalid(
                    "window",
                    "The windows of mode=time are back to back, whatever comes. Use a duration, or mode=mixed.");
        }
        if (needsWindow && !window.isSet()) {
            throw Options.missing("window", needer, "5s");
        }
        if (windowIsDeadline && options.isGiven("deadline")) {
            throw options.invalid("window", "With mode=auto it is short for deadline, so set only one of the two.");
        }
        LimitOption deadline = windowIsDeadline
                ? window
                : mode.isBatch() || mode == Mode.LATEST ? LimitOption.NONE : LimitOption.time(options, "deadline");
        // In a batch mode these two are never a default, which would be meant for joins.
        boolean remembers = mode.isBatch() ? options.isGiven("rememberFor") : mode != Mode.LATEST;
        boolean timeoutSpoils = mode.isBatch()
                && timeout.isSet()
                && options.isGiven("onTimeout")
                && options.choice("onTimeout", OnTimeout.PARTIAL) != OnTimeout.PARTIAL;
        Duration remembered = partsFromElsewhere ? Duration.ofMinutes(10) : Duration.ZERO;
        Limits limits = new Limits(
                timeout.constant(),
                deadline.constant(),
                remembers ? TimeUnit.MICROSECONDS.convert(options.duration("rememberFor", remembered)) : 0,
                options.positiveInt(
                        "maxSetSize",
                        keep == Keep.NONE && mode.isBatch() ? Integer.MAX_VALUE : Settings.DEFAULT_LIMIT));
        long maxBytes = mode.isBatch() ? options.number("maxBytes", 0, 1 + joiner.frameBytes(), Long.MAX_VALUE / 2) : 0;
        ZoneId zone = mode == Mode.TIME ? EventTimeSettings.zone(options) : null;
        BatchRule.Bounds bounds = new BatchRule.Bounds(
                (int) count.constant(),
                window.constant(),
                0,
                zone,
                Math.max(0, maxBytes - joiner.frameBytes()),
                joiner.bytes().length,
                joiner.frameBytes(),
                mode == Mode.PROPERTY_CHANGE && options.flag("includeChange", false),
                timeoutSpoils);
        LimitsReader terms = new LimitsReader(
                count.expression(), timeout.expression(), (mode.isBatch() ? window : deadline).expression());
        return new RuleSettings(
                mode,
                limits,
                bounds,
                // Nodes start at different moments, so the windows that they share are counted from the epoch.
                mode == Mode.TIME && (options.flag("alignWindow", false) || StorageSettings.isStored(options)),
                mode == Mode.SLOTS ? options.choice("onDuplicate", OnDuplicate.class) : null,
                keep,
                windowIsDeadline,
                terms.equals(new LimitsReader(null, null, null)) ? null : terms);
    }

    /** Whether every set ends by itself in the end. */
    public boolean isTimed() {
        return hasTimeout()
                || limits.deadline() != 0
                || bounds.window() != 0
                || (terms != null && terms.lifetime() != null);
    }

    boolean hasTimeout() {
        return limits.timeout() != 0 || (terms != null && terms.timeout() != null);
    }

    /** Whether sets that were opened under these settings can go on under the others. */
    public boolean holdsSetsLike(RuleSettings other) {
        return mode == other.mode && keep == other.keep;
    }

    /** Makes the rule of a collector that started at {@code startedAt}. */
    public Rule toRule(Supplier<WireList> roster, long startedAt) {
        return toRule(roster, startedAt, new Retention(keep == Keep.FAILURES, null, null), false, set -> set);
    }

    /** @param hasSticky whether a send is sticky. The other messages then wait for it in order, with a key or without. */
    Rule toRule(
            Supplier<WireList> roster,
            long startedAt,
            Retention keeping,
            boolean hasSticky,
            UnaryOperator<ClosedSet> copier) {
        return switch (mode) {
            case SLOTS ->
                new SlotsRule(
                        mode,
                        limits,
                        roster,
                        onDuplicate == null && hasSticky ? OnDuplicate.QUEUE : onDuplicate,
                        copier);
            case LATEST -> new LatestRule(limits, roster, copier);
            case AUTO -> new PartsRule(limits, keeping);
            default -> new BatchRule(mode, limits, boundsFrom(startedAt), keeping);
        };
    }

    BatchRule.Bounds boundsFrom(long startedAt) {
        return bounds.from(alignWindow ? 0 : startedAt);
    }
}
