/** A Kafka broker for the examples and the benchmarks. */
@NullMarked
package io.github.camelcollect.examples.broker;

import org.jspecify.annotations.NullMarked;
