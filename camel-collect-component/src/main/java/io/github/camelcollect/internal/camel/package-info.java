/** Everything that relies on how Camel works inside. {@code CamelAssumptionsTest} has a test for each assumption. */
@NullMarked
package io.github.camelcollect.internal.camel;

import org.jspecify.annotations.NullMarked;
