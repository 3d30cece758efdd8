/** The shapes: the entries of a set in, one value out. No shape changes its inputs, and none knows Camel. */
@NullMarked
package io.github.camelcollect.internal.combine;

import org.jspecify.annotations.NullMarked;
