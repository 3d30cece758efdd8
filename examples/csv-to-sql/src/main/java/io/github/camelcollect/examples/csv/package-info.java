/** A large CSV file into SQL batches. */
@NullMarked
package io.github.camelcollect.examples.csv;

import org.jspecify.annotations.NullMarked;
