/** The shapes as Camel's aggregation strategies: a fan-out's branches, an enrichment, or a group of aggregate(). */
@NullMarked
package io.github.camelcollect.internal.strategy;

import org.jspecify.annotations.NullMarked;
