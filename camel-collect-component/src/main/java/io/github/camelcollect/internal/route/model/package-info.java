/** Camel's route model, reduced to a graph of the steps that decide where a message can go. */
@NullMarked
package io.github.camelcollect.internal.route.model;

import org.jspecify.annotations.NullMarked;
