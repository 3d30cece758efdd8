package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.rule.EventWindowsRule;
import io.github.camelcollect.internal.engine.rule.Fold;
import io.github.camelcollect.internal.engine.rule.Limits;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.SessionsRule;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.message.TimeReader;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code eventTime}, with those that go with it. Times are in microseconds.
 *
 * @param length of a window, or of the gap that ends a session
 * @param foldsPanes whether the events of each step are folded once, and not again for each window that has them
 * @param slide the same as the length if windows do not overlap
 */
public record EventTimeSettings(
        TimeReader reader, long length, long slide, long grace, long rememberFor, boolean foldsPanes) {
    /** These end a batch by what has arrived, so a replay in another order would give other windows. */
    private static final List<String> BY_ARRIVAL =
            List.of("count", "maxBytes", "completionPredicate", "distinctBy", "sendEmpty", "onTimeout");

    /** Null if the collector goes by arrival. */
    static @Nullable EventTimeSettings read(
            Options options, RuleSettings rule, ResultSettings result, BatchSettings batch) {
        if (!options.isSet("eventTime") || !options.fits("eventTime", misfit(options, rule, result))) {
            Options.require(!options.isGiven("grace"), "eventTime", "grace", "body.time");
            return null;
        }
        Options.require(
                options.isSet("discardUri"), "discardUri", "eventTime, for the messages that are late,", "log:late");
        long length = rule.mode() == Mode.TIME
                ? rule.bounds().window()
                : rule.limits().timeout();
        return new EventTimeSettings(
                new TimeReader(Objects.requireNonNull(Expressions.value(options, "eventTime")), zone(options)),
                length,
                batch.slide() == 0 ? length : batch.slide(),
                options.micros("grace", Duration.ZERO),
                options.isGiven("rememberFor") ? rule.limits().rememberFor() : TimeUnit.DAYS.toMicros(1),
                rule.keep() == RuleSettings.Keep.NONE || (batch.slide() != 0 && foldsInAnyOrder(options, result)));
    }

    private static @Nullable String misfit(Options options, RuleSettings rule, ResultSettings result) {
        for (String name : BY_ARRIVAL) {
            if (options.isGiven(name)) {
                return "Only time ends its windows, so it does not go with " + name + ". Remove one of the two.";
            }
        }
        boolean windows = rule.mode() == Mode.TIME && !options.isGiven("timeout");
        boolean sessions = rule.mode() == Mode.MANUAL && rule.limits().timeout() != 0 && !options.isGiven("window");
        if (!(windows || sessions) || rule.terms() != null) {
            return "Use either mode=time&window=1m for windows, or mode=manual&timeout=30m for sessions, with a constant time.";
        }
        return rule.keep() == RuleSettings.Keep.NONE && !foldsInAnyOrder(options, result)
                ? "With keep=none the messages cannot be put in order, which only combine=stats with common headers can do without. Remove keep."
                : null;
    }

    private static boolean foldsInAnyOrder(Options options, ResultSettings result) {
        Headers headers = result.writer().headers().forSets(false).kind();
        return result.kind() == Shapes.Kind.STATS
                && (headers == Headers.COMMON || headers == Headers.NONE)
                && RuleSettings.whyNotFolded(options, result) == null;
    }

    /** Whether the sets in memory that were opened under the one can go on under the other. */
    public static boolean holdSetsAlike(@Nullable EventTimeSettings one, @Nullable EventTimeSettings other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        return one.length == other.length
                && one.slide == other.slide
                && Objects.equals(one.reader.zone(), other.reader.zone());
    }

    Rule toRule(RuleSettings rule, Retention keeping, Supplier<Fold> folds, Silence silence) {
        Limits limits = new Limits(
                rule.limits().timeout(), 0, rememberFor, rule.limits().maxSetSize());
        return rule.mode() == Mode.TIME
                ? new EventWindowsRule(limits, rule.bounds(), keeping, slide, grace, foldsPanes ? folds : null, silence)
                : new SessionsRule(limits, rule.bounds(), keeping, grace, silence);
    }

    static @Nullable ZoneId zone(Options options) {
        String text = options.text("timeZone");
        if (text == null) {
            return null;
        }
        // A URI that has been encoded gives a space for the + of an offset.
        String name = text.replaceFirst("\\s(?=\\d)", "+").strip();
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw options.invalid("timeZone", "Name a zone such as Europe/Oslo or UTC, or an offset such as -05:00.");
        }
    }
}
