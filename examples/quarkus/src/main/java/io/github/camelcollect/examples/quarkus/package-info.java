@NullMarked
package io.github.camelcollect.examples.quarkus;

import org.jspecify.annotations.NullMarked;
