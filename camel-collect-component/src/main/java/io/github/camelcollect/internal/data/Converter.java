package io.github.camelcollect.internal.data;

import org.jspecify.annotations.Nullable;

/** Gives text and bytes for the values that this package cannot read by itself, such as XML nodes. */
public interface Converter {
    Converter NONE = new Converter() {
        @Override
        public <T> @Nullable T convert(Class<T> type, Object value) {
            return null;
        }
    };

    /**
     * The value as a {@code String} or a {@code byte[]}, or null if there is no way to that.
     *
     * @throws io.github.camelcollect.CollectException if there is one, and it fails
     */
    <T> @Nullable T convert(Class<T> type, Object value);
}
