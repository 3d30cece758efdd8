package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a set holds of its messages.
 *
 * @param onlyFailures whether the parts that did not fail are only counted
 * @param folds with {@code keep=none}, makes what the messages of a set are folded into
 * @param onlyLastBody set if no body is read whole but that of the last good message, which the result is written into. It makes
 *     what stands in for the other bodies of one set.
 */
public record Retention(
        boolean onlyFailures,
        @Nullable Supplier<Fold> folds,
        @Nullable Supplier<EarlierBodies> onlyLastBody) {
    public static final Retention ALL = new Retention(false, null, null);

    /** Takes what is still needed of the bodies that a set lets go, and returns what stands in for each. */
    public interface EarlierBodies {
        @Nullable
        Object take(Entry entry);
    }

    boolean holdsAll() {
        return !onlyFailures && folds == null;
    }
}
