package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a message, and how that send's own options differ from the collector's.
 *
 * @param name the wire's name, or null if the message came by no wire
 * @param waiter set with {@code await=true}
 */
public record Sender(
        @Nullable String name,
        @Nullable MessagePath source,
        @Nullable String matchOn,
        @Nullable Waiter waiter) {

    private static final Sender UNNAMED = new Sender(null, null, null, null);

    public static Sender named(@Nullable String name) {
        return name == null ? UNNAMED : new Sender(name, null, null, null);
    }

    public Sender awaiting(Waiter resume) {
        return new Sender(name, source, matchOn, resume);
    }
}
