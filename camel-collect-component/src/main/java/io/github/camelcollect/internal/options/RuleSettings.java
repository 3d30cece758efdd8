package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.combine.Joiner;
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
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.options.Shapes.Kind;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide when a set is complete, from which the mode's rule is made.
 *
 * @param bounds what ends a batch; its window origin is filled in when the collector starts
 * @param terms null if no option is read from the messages
 */
public record RuleSettings(
        Mode mode,
        Limits limits,
        BatchRule.Bounds bounds,
        boolean alignWindow,
        @Nullable OnDuplicate onDuplicate,
        Keep keep,
        @Nullable LimitsReader terms) {

    /** The option {@code keep}. */
    public enum Keep implements Named {
        ALL,
        FAILURES,
        NONE
    }

    /** A number, or a time in microseconds. If an expression finds it in each message instead, the constant is 0. */
    record Limit(long constant, LimitsReader.@Nullable Term expression) {
        static final Limit NONE = new Limit(0, null);

        static Limit read(Options options, String name) {
            boolean counts = name.equals("count");
            if (!Expressions.isExpression(options.value(name))) {
                return new Limit(counts ? options.positiveInt(name, 0) : options.micros(name, Duration.ZERO), null);
            }
            ToLongFunction<String> parser = counts
                    ? text -> Options.parseNumber(text, 1, Integer.MAX_VALUE)
                    : text -> TimeUnit.MICROSECONDS.convert(Options.parseDuration(text));
            Lookup lookup = Objects.requireNonNull(Expressions.value(options, name));
            return new Limit(0, new LimitsReader.Term(name, lookup, parser));
        }

        boolean isSet() {
            return !equals(NONE);
        }
    }

    static RuleSettings read(
            Options options, Mode mode, boolean strategy, boolean partsFromElsewhere, ResultSettings result) {
        Keep keep = keep(options, mode, strategy, result);
        Joiner joiner = result.reader().shape().joiner();
        String needer = "mode=" + mode.label();
        // A default timeout would cut a window into pieces that all have its start and end.
        Limit timeout = mode == Mode.TIME && !options.isGiven("timeout") ? Limit.NONE : Limit.read(options, "timeout");
        boolean needsCount = mode == Mode.COUNT || (mode == Mode.MIXED && !timeout.isSet());
        // A default count is meant for the modes that are named after it, and must not cut other windows short.
        boolean counts = needsCount
                || options.is("mode", "mixed")
                || ((mode == Mode.MIXED || mode == Mode.TIME) && options.isGiven("count"));
        Limit count = counts ? Limit.read(options, "count") : Limit.NONE;
        Options.require(!needsCount || count.isSet(), "count", needer, "100");
        boolean needsWindow = mode == Mode.TIME || mode == Mode.MIXED;
        // A default window is meant for batches, and must not make every split send partial results.
        boolean windowIsDeadline = mode == Mode.AUTO && options.isGiven("window");
        Limit window = needsWindow
                        || windowIsDeadline
                        || mode == Mode.PROPERTY_CHANGE
                        || (mode == Mode.MANUAL && options.isGiven("window"))
                ? Limit.read(options, "window")
                : Limit.NONE;
        if (mode == Mode.TIME && window.expression() != null) {
            throw options.invalid(
                    "window",
                    "The windows of mode=time are back to back, whatever comes. Use a duration, or mode=mixed.");
        }
        Options.require(!needsWindow || window.isSet(), "window", needer, "5s");
        if (windowIsDeadline && options.isGiven("deadline")) {
            throw options.invalid("window", "With mode=auto it is short for deadline, so set only one of the two.");
        }
        Limit deadline = windowIsDeadline
                ? window
                : mode.isBatch() || mode == Mode.LATEST ? Limit.NONE : Limit.read(options, "deadline");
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
                remembers ? options.micros("rememberFor", remembered) : 0,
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
                terms.equals(new LimitsReader(null, null, null)) ? null : terms);
    }

    private static Keep keep(Options options, Mode mode, boolean strategy, ResultSettings result) {
        Keep keep = mode.hasWires() ? Keep.ALL : options.choice("keep", Keep.ALL);
        String misfit = switch (keep) {
            case ALL -> null;
            case FAILURES ->
                mode == Mode.AUTO ? null : "Only the parts of mode=auto can fail. Use keep=none, or remove it.";
            case NONE ->
                strategy
                        ? "A strategy holds its messages. Send them to a collect: endpoint with keep=none."
                        : whyNotFolded(options, result);
        };
        return options.fits("keep", misfit) ? keep : Keep.ALL;
    }

    /** Why the messages cannot be folded as they come, and the fix; null if they can. */
    static @Nullable String whyNotFolded(Options options, ResultSettings result) {
        if (!EnumSet.of(Kind.REDUCE, Kind.STATS, Kind.STRING, Kind.BYTES).contains(result.kind())) {
            return "combine=" + result.kind().label()
                    + " needs all its messages. Use combine=reduce, stats, string or bytes, or remove keep.";
        }
        if (StorageSettings.isStored(options)) {
            return "A dataSource stores each message, and a folded set has none. Remove keep, or set dataSource=none.";
        }
        String needsAll = result.reorderedBy();
        if (needsAll == null && options.isGiven("bisect") && options.flag("bisect", false)) {
            needsAll = "bisect=true";
        } else if (needsAll == null && result.kind() == Kind.REDUCE) {
            needsAll = Shapes.reduce(options).needsWholeSet();
        }
        return needsAll == null
                ? null
                : "It folds each message as it comes, and " + needsAll + " needs them all. Remove one of the two.";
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

    /** Makes the rule of the groups in {@code aggregate()}. */
    public Rule toRule(WireList roster) {
        return toRule(() -> roster, bounds, new Retention(keep == Keep.FAILURES, null, null), false, set -> set);
    }

    Rule toRule(
            Supplier<WireList> roster,
            BatchRule.Bounds started,
            Retention keeping,
            boolean hasSticky,
            UnaryOperator<ClosedSet> copier) {
        OnDuplicate second = onDuplicate == null && hasSticky ? OnDuplicate.QUEUE : onDuplicate;
        return switch (mode) {
            case SLOTS -> new SlotsRule(mode, limits, roster, second, copier);
            case LATEST -> new LatestRule(limits, roster, copier);
            case AUTO -> new PartsRule(limits, keeping);
            default -> new BatchRule(mode, limits, started, keeping);
        };
    }
}
