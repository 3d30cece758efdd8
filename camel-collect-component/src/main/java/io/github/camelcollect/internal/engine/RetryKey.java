package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The key of a batch that has only the messages of one source that was rolled back. If they joined the next batch, a file that fails
 * every batch would keep all other files from getting through.
 *
 * @param source tells the source from others by its identity
 */
public record RetryKey(SetKey key, Object source) implements SetKey {
    @Override
    public @Nullable String text() {
        return key.text();
    }

    @Override
    public SetKey line() {
        return key;
    }

    @Override
    public int stripe(int bits) {
        return key.stripe(bits);
    }

    @Override
    public String describe() {
        return key.describe();
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
