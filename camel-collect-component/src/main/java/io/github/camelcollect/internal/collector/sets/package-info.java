/** The open sets of a running collector: which store they are in, and the timer that ends them. */
@NullMarked
package io.github.camelcollect.internal.collector.sets;

import org.jspecify.annotations.NullMarked;
