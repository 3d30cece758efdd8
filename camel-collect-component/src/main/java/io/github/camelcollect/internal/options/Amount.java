package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.message.TermsReader;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An option that is a number or a time, or an expression that finds one in each message.
 *
 * @param constant 0 if the option is not set, or is an expression
 */
record Amount(long constant, TermsReader.@Nullable Term expression) {
    static final Amount NONE = new Amount(0, null);

    static Amount count(Options options, String name) {
        return options.isExpression(name)
                ? expression(options, name, text -> Options.parseNumber(text, 1, Integer.MAX_VALUE))
                : new Amount(options.positiveInt(name, 0), null);
    }

    /** In microseconds. */
    static Amount time(Options options, String name) {
        return options.isExpression(name)
                ? expression(options, name, text -> TimeUnit.MICROSECONDS.convert(Options.parseDuration(text)))
                : new Amount(TimeUnit.MICROSECONDS.convert(options.duration(name, Duration.ZERO)), null);
    }

    boolean isSet() {
        return constant != 0 || expression != null;
    }

    private static Amount expression(Options options, String name, ToLongFunction<String> parser) {
        return new Amount(
                0, new TermsReader.Term(name, Objects.requireNonNull(Expressions.value(options, name)), parser));
    }
}
