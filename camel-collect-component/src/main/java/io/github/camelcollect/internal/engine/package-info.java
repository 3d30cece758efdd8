/**
 * What all parts share: a message as an {@code Entry}, the key of its set, and a set that has closed. Time is in microseconds since the
 * epoch. Nothing here knows Camel, threads or storage.
 */
@NullMarked
package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.NullMarked;
