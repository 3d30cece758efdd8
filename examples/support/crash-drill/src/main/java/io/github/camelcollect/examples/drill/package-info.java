/** What the examples that import rows are put through. */
@NullMarked
package io.github.camelcollect.examples.drill;

import org.jspecify.annotations.NullMarked;
