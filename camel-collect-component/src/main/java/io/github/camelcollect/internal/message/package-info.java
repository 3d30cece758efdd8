/** Reads a Camel message into an entry: its paths, its value, and copies of what its sender could change. */
@NullMarked
package io.github.camelcollect.internal.message;

import org.jspecify.annotations.NullMarked;
