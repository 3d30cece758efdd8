/**
 * Messages to bytes and back, for a database or an aggregation repository. What these classes write is part of the
 * stored format: it may be added to, and never changed.
 */
@NullMarked
package io.github.camelcollect.internal.codec;

import org.jspecify.annotations.NullMarked;
