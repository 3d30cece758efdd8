package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.BatchRule;
import io.github.camelcollect.internal.engine.Keeping;
import io.github.camelcollect.internal.engine.Limits;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.engine.PartsRule;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SlotsRule;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide when a set is complete, from which the mode's rule is made.
 *
 * @param bounds what ends a batch; its window origin is filled in when the collector starts
 * @param windowIsDeadline whether {@code window} was given to {@code mode=auto}
 */
public record RuleSettings(
        Mode mode,
        Limits limits,
        BatchRule.Bounds bounds,
        boolean alignWindow,
        @Nullable OnDuplicate onDuplicate,
        Keep keep,
        boolean windowIsDeadline) {

    /** The option {@code keep}. */
    public enum Keep implements Named {
        ALL,
        FAILURES,
        NONE
    }

    public static RuleSettings read(Options options, Mode mode, boolean partsFromElsewhere, Shape shape, Keep keep) {
        String needer = "mode=" + mode.label();
        boolean counts = mode == Mode.COUNT || mode == Mode.MIXED;
        int count = counts ? options.positiveInt("count", 0) : 0;
        if (counts && count == 0) {
            throw Options.missing("count", needer, "100");
        }
        boolean needsWindow = mode == Mode.TIME || mode == Mode.MIXED;
        // A default window is meant for batches, and must not make every split send partial results.
        boolean windowIsDeadline = mode == Mode.AUTO && options.isGiven("window");
        long window = needsWindow || windowIsDeadline || mode == Mode.PROPERTY_CHANGE
                ? micros(options, "window", Duration.ZERO)
                : 0;
        if (needsWindow && window == 0) {
            throw Options.missing("window", needer, "5s");
        }
        if (windowIsDeadline && options.isGiven("deadline")) {
            throw options.invalid("window", "With mode=auto it is short for deadline, so set only one of the two.");
        }
        long deadline = mode.isBatch() ? 0 : micros(options, "deadline", Duration.ZERO);
        Duration remembered = partsFromElsewhere ? Duration.ofMinutes(10) : Duration.ZERO;
        Limits limits = new Limits(
                micros(options, "timeout", Duration.ZERO),
                windowIsDeadline ? window : deadline,
                mode.isBatch() ? 0 : micros(options, "rememberFor", remembered),
                options.positiveInt(
                        "maxSetSize",
                        keep == Keep.NONE && mode.isBatch() ? Integer.MAX_VALUE : Settings.DEFAULT_LIMIT));
        BatchRule.Bounds bounds = new BatchRule.Bounds(
                count,
                window,
                0,
                mode.isBatch()
                        ? Math.max(
                                0,
                                options.number("maxBytes", 0, 1 + shape.frameBytes(), Long.MAX_VALUE / 2)
                                        - shape.frameBytes())
                        : 0,
                shape.joinerBytes(),
                mode == Mode.PROPERTY_CHANGE && options.flag("includeChange", false));
        return new RuleSettings(
                mode,
                limits,
                bounds,
                mode == Mode.TIME && options.flag("alignWindow", false),
                mode == Mode.SLOTS ? options.choice("onDuplicate", OnDuplicate.class) : null,
                keep,
                windowIsDeadline);
    }

    /** Whether every set ends by itself in the end. */
    public boolean isTimed() {
        return limits.timeout() != 0 || limits.deadline() != 0 || bounds.window() != 0;
    }

    /** Whether sets that were opened under these settings can go on under the others. */
    public boolean holdsSetsLike(RuleSettings other) {
        return mode == other.mode && keep == other.keep;
    }

    /** Makes the rule of a collector that started at {@code startedAt}. */
    public Rule toRule(Supplier<Roster> roster, long startedAt) {
        return toRule(roster, startedAt, new Keeping(keep == Keep.FAILURES, null, false));
    }

    Rule toRule(Supplier<Roster> roster, long startedAt, Keeping keeping) {
        return switch (mode) {
            case SLOTS -> new SlotsRule(limits, roster, onDuplicate);
            case AUTO -> new PartsRule(limits, keeping);
            default -> new BatchRule(mode, limits, bounds.from(alignWindow ? 0 : startedAt), keeping);
        };
    }

    private static long micros(Options options, String name, Duration otherwise) {
        return TimeUnit.MICROSECONDS.convert(options.duration(name, otherwise));
    }
}
