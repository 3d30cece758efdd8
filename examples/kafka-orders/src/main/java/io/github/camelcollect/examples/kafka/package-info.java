/** Orders and payments from two Kafka topics, joined on two nodes that share a database. */
@NullMarked
package io.github.camelcollect.examples.kafka;

import org.jspecify.annotations.NullMarked;
