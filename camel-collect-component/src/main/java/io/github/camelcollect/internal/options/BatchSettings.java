package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.Lookup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options that only the batch modes of an endpoint have. As defaults on the component, each applies only to the
 * collectors that it fits.
 *
 * @param slide in messages or in microseconds; 0 if batches do not overlap
 */
public record BatchSettings(@Nullable Lookup distinctBy, boolean endWithSource, long slide, boolean sendEmpty) {
    static BatchSettings read(Options options, RuleSettings rule, boolean keyed) {
        Mode mode = rule.mode();
        if (!mode.isBatch()) {
            return new BatchSettings(null, false, 0, false);
        }
        String folded = rule.keep() == RuleSettings.Keep.NONE
                ? "It needs the messages held, which keep=none does not do. Remove one of the two."
                : null;
        Lookup distinctBy = options.fits("distinctBy", folded) ? Expressions.key(options, "distinctBy") : null;
        String noWindows = mode != Mode.TIME
                ? "Only mode=time has windows without messages. Use that mode, or remove it."
                : keyed
                        ? "With a key there is no telling which keys are silent. Remove correlate, or find silent keys with timeout."
                        : null;
        boolean sendEmpty = options.flag("sendEmpty", false) && options.fits("sendEmpty", noWindows);
        // Events are folded by the step that they are in, and a key's time is remembered apart from its windows.
        boolean byEvent = mode == Mode.TIME && options.isGiven("eventTime");
        boolean slides = options.isSet("slide")
                && (byEvent || options.fits("slide", folded != null ? folded : whyNoSlide(rule, distinctBy != null)));
        return new BatchSettings(
                distinctBy, options.flag("endWithSource", false), slides ? slide(options, rule) : 0, sendEmpty);
    }

    private static @Nullable String whyNoSlide(RuleSettings rule, boolean distinct) {
        if (rule.mode() != Mode.COUNT && rule.mode() != Mode.TIME) {
            return "Only mode=count and mode=time slide. Use one of those, or remove it.";
        }
        String other = distinct
                ? "distinctBy"
                : rule.bounds().maxBytes() != 0 ? "maxBytes" : rule.limits().rememberFor() != 0 ? "rememberFor" : null;
        return other == null
                ? null
                : "Windows that overlap have no one batch for " + other + " to apply to. Remove one of the two.";
    }

    private static long slide(Options options, RuleSettings rule) {
        boolean counts = rule.mode() == Mode.COUNT;
        long slide = counts ? options.positiveInt("slide", 0) : options.micros("slide", Duration.ZERO);
        long size = counts ? rule.bounds().count() : rule.bounds().window();
        if (slide == 0 || (size != 0 && slide > size)) {
            throw options.invalid(
                    "slide",
                    "Make it more than 0 and at most " + (counts ? "count" : "window")
                            + ", or some messages would be in no set.");
        }
        return slide;
    }
}
