/** What follows from the routes, worked out whenever they change: wires, scopes and refusals. All results are immutable. */
@NullMarked
package io.github.camelcollect.internal.route.plan;

import org.jspecify.annotations.NullMarked;
