package io.github.camelcollect.internal.engine;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a set holds of its messages.
 *
 * @param onlyFailures whether the parts that did not fail are only counted
 * @param folds with {@code keep=none}, makes what the messages of a set are folded into
 * @param onlyLastBody whether nothing will read any body but that of the last good message, which the result is written into
 */
public record Keeping(boolean onlyFailures, @Nullable Supplier<Fold> folds, boolean onlyLastBody) {
    public static final Keeping ALL = new Keeping(false, null, false);

    boolean holdsAll() {
        return !onlyFailures && folds == null;
    }
}
