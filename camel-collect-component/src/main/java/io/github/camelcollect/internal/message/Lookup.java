package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.ValueOrder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gets a value from a message: a path, Simple or a user's bean. */
public interface Lookup {
    /** Stands for the name of the wire, which is not in the message. */
    Lookup WIRE = message -> null;

    /** The texts that say no. An empty list or map has one of them too. */
    Pattern NO = Pattern.compile("(?i)|false|f|no|n|off|null|0+(\\.0+)?|\\[]|\\{}");

    /** The value, or null if there is none. */
    @Nullable
    Object in(MessageView message);

    /** The value's text, as keys compare; null if there is no value. */
    default @Nullable String text(MessageView message) {
        return ValueOrder.keyText(in(message), message);
    }

    /** What the value is sorted by; null if there is no value. */
    default @Nullable Object sortKey(MessageView message) {
        return ValueOrder.key(in(message), message);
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

    /** Whether a value says yes. Any value does, unless it is absent, empty, zero, or a word such as false, no or off. */
    static boolean isTrue(@Nullable Object value, Converter converter) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        try {
            String text = ValueOrder.keyText(value, converter);
            return text != null && !NO.matcher(text).matches();
        } catch (CollectException noText) {
            return true;
        }
    }
}
