/** The partitions of a Kafka client: which it owns, how far each may be committed, and in what order their records are given out. */
@NullMarked
package io.github.camelcollect.internal.source.partition;

import org.jspecify.annotations.NullMarked;
