package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.Named;

/** Which messages belong in one set. */
public enum Correlation implements Named {
    /** Those of one run. */
    RUN,
    /** The parts of one Camel split or loop. */
    SPLIT,
    /** Those with the same value of {@code correlate}. */
    KEY,
    /** All of them, one set after another. */
    SHARED
}
