package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.CollectException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The time, depth and size that one fold may use. The engine reports each step of an evaluation to it. */
final class EvaluationLimits {
    private static final int MAX_TEXT_LENGTH = 64 << 20;
    private static final int MAX_LIST_LENGTH = 10_000_000;
    private static final int MAX_DEPTH = 2000;
    private static final int TICKS_PER_CLOCK_READ = 64;
    private static final ThreadLocal<@Nullable EvaluationLimits> CURRENT = new ThreadLocal<>();

    private final @Nullable EvaluationLimits outer = CURRENT.get();
    private final long started = System.nanoTime();
    private final long startedMillis = System.currentTimeMillis();
    private final Duration timeout;
    private int ticks;
    private int depth;
    private @Nullable CollectException overrun;

    private EvaluationLimits(Duration timeout) {
        this.timeout = timeout;
    }

    /** Starts the clock, and makes these the thread's limits until they are closed. */
    static EvaluationLimits open(Duration timeout) {
        EvaluationLimits limits = new EvaluationLimits(timeout);
        CURRENT.set(limits);
        return limits;
    }

    void close() {
        CURRENT.set(outer);
    }

    static EvaluationLimits current() {
        return Objects.requireNonNull(CURRENT.get());
    }

    /** When the fold began, which is {@code $now} all through it. */
    long startedMillis() {
        return startedMillis;
    }

    void watch(Jsonata.Frame frame) {
        frame.setEvaluateEntryCallback((symbol, input, environment) -> {
            if (++depth > MAX_DEPTH) {
                throw stop("It went more than " + MAX_DEPTH + " steps deep. Look for a recursion with no end.");
            }
            tick();
        });
        frame.setEvaluateExitCallback((symbol, input, environment, result) -> {
            depth--;
            if (result instanceof String text) {
                allowText(text.length());
            } else if ((result instanceof Utils.JList<?> || result instanceof GrowingList)
                    && ((List<?>) result).size() > MAX_LIST_LENGTH) {
                throw stop("It made a list of more than " + MAX_LIST_LENGTH + " items.");
            }
        });
    }

    void tick() {
        if (++ticks % TICKS_PER_CLOCK_READ == 0
                && !timeout.isZero()
                && System.nanoTime() - started > timeout.toNanos()) {
            throw stop("It took more than " + timeout.toMillis()
                    + " ms. Look for a loop or regular expression with no end, or raise reduceTimeout.");
        }
    }

    void allowText(long length) {
        if (length > MAX_TEXT_LENGTH) {
            throw stop("It made a text of more than " + MAX_TEXT_LENGTH + " characters.");
        }
    }

    /** The text for a matcher, which can be stopped only as it reads a character. */
    CharSequence watched(String text) {
        return new CharSequence() {
            @Override
            public char charAt(int index) {
                tick();
                return text.charAt(index);
            }

            @Override
            public int length() {
                return text.length();
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                return text.substring(start, end);
            }

            @Override
            public String toString() {
                return text;
            }
        };
    }

    private CollectException stop(String why) {
        overrun = new CollectException(why);
        return overrun;
    }

    /** The real cause of a failure, since the engine puts errors of its own in place of some. */
    Throwable explain(Throwable failure) {
        return overrun == null ? failure : overrun;
    }
}
