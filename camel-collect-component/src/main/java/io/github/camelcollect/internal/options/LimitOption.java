package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.message.LimitsReader;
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
record LimitOption(long constant, LimitsReader.@Nullable Term expression) {
    static final LimitOption NONE = new LimitOption(0, null);

    static LimitOption count(Options options, String name) {
        return options.isExpression(name)
                ? expression(options, name, text -> Options.parseNumber(text, 1, Integer.MAX_VALUE))
                : new LimitOption(options.positiveInt(name, 0), null);
    }

    /** In microseconds. */
    static LimitOption time(Options options, String name) {
        return options.isExpression(name)
                ? expression(options, name, text -> TimeUnit.MICROSECONDS.convert(Options.parseDuration(text)))
                : new LimitOption(TimeUnit.MICROSECONDS.convert(options.duration(name, Duration.ZERO)), null);
    }

    boolean isSet() {
        return constant != 0 || expression != null;
    }

    private static LimitOption expression(Options options, String name, ToLongFunction<String> parser) {
        return new LimitOption(
                0, new LimitsReader.Term(name, Objects.requireNonNull(Expressions.value(options, name)), parser));
    }
}
