/**
 * The operator's view. {@link io.github.camelcollect.ops.Operations} reads the collectors into plain records, which
 * JMX, the developer console, the diagram and the health check only present. No message is reachable from them.
 */
@NullMarked
package io.github.camelcollect.ops;

import org.jspecify.annotations.NullMarked;
