/**
 * The running collectors of a context, and what they decide together: who gets room, and in which order they stop. A message
 * comes in through {@code inlet}, waits in {@code sets}, and leaves through {@code outlet}.
 */
@NullMarked
package io.github.camelcollect.internal.collector;

import org.jspecify.annotations.NullMarked;
