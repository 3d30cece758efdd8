/** Refuses, when routes start, the sources that a set in memory cannot be made safe for. */
@NullMarked
package io.github.camelcollect.internal.source.check;

import org.jspecify.annotations.NullMarked;
