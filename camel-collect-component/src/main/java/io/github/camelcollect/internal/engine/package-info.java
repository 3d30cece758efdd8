/**
 * When a set is complete, and what then becomes of it. A {@link io.github.camelcollect.internal.engine.Rule} changes one
 * {@link io.github.camelcollect.internal.engine.OpenSet} at a time, under a lock that its caller holds. Time is passed in, as
 * microseconds since the epoch. Nothing here knows Camel, threads or storage.
 */
@NullMarked
package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.NullMarked;
