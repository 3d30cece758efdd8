@NullMarked
package io.github.camelcollect.examples.testing;

import org.jspecify.annotations.NullMarked;
