package io.github.camelcollect.internal.camel;

import org.jspecify.annotations.Nullable;

/**
 * Counts the parts that a streaming split has made, which Camel does not tell. It copies the exchange once as a master,
 * and each part from that, so this travels on the exchange and is told of each copy.
 */
public record PartCounter(Runnable onPart, boolean onMasterCopy) {

    public static PartCounter calling(Runnable onPart) {
        return new PartCounter(onPart, false);
    }

    /** The exchange that has this is being copied. Returns what the copy is to have. */
    public @Nullable PartCounter forCopy() {
        if (onMasterCopy) {
            onPart.run();
            return null;
        }
        return new PartCounter(onPart, true);
    }
}
