/**
 * The ways in which an operator sees the collectors: JMX, the developer console, the diagram, the health check and the
 * meters. {@link io.github.camelcollect.internal.monitoring.States} reads a collector into the records of {@code ops},
 * from which no message is reachable.
 */
@NullMarked
package io.github.camelcollect.internal.monitoring;

import org.jspecify.annotations.NullMarked;
