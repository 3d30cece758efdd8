package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.Nullable;

/** The text that {@code correlate} gave. */
public record TextKey(String value) implements SetKey {

    /** The key of the one set of a collector that does not correlate. No message has it, as an empty key is refused. */
    public static final TextKey SHARED = new TextKey("");

    @Override
    public @Nullable String text() {
        return value.isEmpty() ? null : value;
    }

    @Override
    public SetKey line() {
        return this;
    }

    @Override
    public String describe() {
        return value.isEmpty() ? "the set" : "the set with key '" + LogText.printable(value) + "'";
    }

    @Override
    public String toString() {
        return value;
    }

    // Each message is looked up by its key, and the methods that a record is given are slower to compile and to run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TextKey key && value.equals(key.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}
