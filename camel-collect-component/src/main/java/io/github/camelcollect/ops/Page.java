package io.github.camelcollect.ops;

import java.util.List;

/** Some of {@code total} items, from {@code offset} on. */
public record Page<T>(long total, int offset, List<T> items) {
    public static final int USUAL_LIMIT = 20;
    private static final int LARGEST_LIMIT = 1000;

    static void check(int offset, int limit) {
        if (offset < 0 || limit < 1 || limit > LARGEST_LIMIT) {
            throw new IllegalArgumentException("offset=" + offset + " with limit=" + limit
                    + " is not a page. Use an offset from 0, and a limit from 1 to " + LARGEST_LIMIT + ".");
        }
    }
}
