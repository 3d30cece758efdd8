package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gets a value from a message: a path, Simple or a user's bean. */
public interface Lookup {
    /** Stands for the name of the wire, which is not in the message. */
    Lookup WIRE = message -> null;

    /** The value, or null if there is none. */
    @Nullable
    Object in(MessageView message);

    /** The value's text, as keys compare; null if there is no value. */
    default @Nullable String text(MessageView message) {
        return Values.text(in(message), message);
    }

    default boolean holdsFor(MessageView message) {
        return isTrue(in(message), message);
    }

    /** The value's text, with a mark in front that tells an empty value from an absent one. */
    default String markedText(MessageView message) {
        String text = text(message);
        return text == null ? "" : "=" + text;
    }

    /** Numbers that grow with each message, and that stay close to the time so that several nodes agree. */
    static Lookup arrivalOrder() {
        AtomicLong last = new AtomicLong();
        return message -> last.accumulateAndGet(
                System.currentTimeMillis() * 1000, (previous, now) -> Math.max(previous + 1, now));
    }

    /** Whether a value says yes: it is there, and is not false, 0 or empty, as itself or as text. */
    static boolean isTrue(@Nullable Object value, Converter converter) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        try {
            String text = Objects.requireNonNullElse(Values.text(value, converter), "")
                    .strip();
            return !text.isEmpty() && !text.equalsIgnoreCase("false") && !text.equals("0");
        } catch (CollectException noText) {
            return true;
        }
    }
}
