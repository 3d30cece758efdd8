package io.github.camelcollect.ops;

import java.util.List;

/** Some of {@code total} items, from {@code offset} on. */
public record Page<T>(long total, int offset, List<T> items) {
    public static final int USUAL_LIMIT = 20;
}
