/**
 * When a set is complete, and what then becomes of it. A {@code Rule} changes one {@code OpenSet} at a time, under a lock that its
 * caller holds. Time is passed in, so tests move a clock instead of sleeping.
 */
@NullMarked
package io.github.camelcollect.internal.engine.rule;

import org.jspecify.annotations.NullMarked;
