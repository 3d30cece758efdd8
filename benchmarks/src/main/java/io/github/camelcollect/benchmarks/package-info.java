/** Measures {@code collect:} beside its peers, across its own features, and under stress. */
@NullMarked
package io.github.camelcollect.benchmarks;

import org.jspecify.annotations.NullMarked;
