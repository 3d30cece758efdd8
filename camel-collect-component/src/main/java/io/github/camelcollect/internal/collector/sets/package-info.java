/** The open sets of a running collector: which store they are in, the timer that ends them, and the options that they go by. */
@NullMarked
package io.github.camelcollect.internal.collector.sets;

import org.jspecify.annotations.NullMarked;
