/** A Kafka topic into SQL batches by key. */
@NullMarked
package io.github.camelcollect.examples.readings;

import org.jspecify.annotations.NullMarked;
