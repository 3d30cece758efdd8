package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads what a message says about when its set ends, for the options that are expressions. */
public record LimitsReader(
        @Nullable Term count,
        @Nullable Term timeout,
        @Nullable Term lifetime) {
    /**
     * One such option.
     *
     * @param parser throws {@link IllegalArgumentException} with the fix
     */
    public record Term(String option, Lookup lookup, ToLongFunction<String> parser) {}

    public PerMessageLimits read(MessageView message) {
        return new PerMessageLimits(read(count, message), read(timeout, message), read(lifetime, message));
    }

    private static long read(@Nullable Term term, MessageView message) {
        String text = term == null ? null : term.lookup().text(message);
        if (term == null || text == null || text.isBlank()) {
            return PerMessageLimits.UNSAID;
        }
        try {
            // A number that has been through JSON or a spreadsheet may have gained a fraction.
            return term.parser().applyAsLong(PartReader.withoutZeroFraction(text));
        } catch (IllegalArgumentException e) {
            throw new CollectException(
                    term.option() + " is '" + LogText.printable(text) + "' in this message. " + e.getMessage(), e);
        }
    }
}
