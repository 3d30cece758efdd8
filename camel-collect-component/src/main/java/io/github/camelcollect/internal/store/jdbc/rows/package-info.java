/** The rows of the tables, as values. */
@NullMarked
package io.github.camelcollect.internal.store.jdbc.rows;

import org.jspecify.annotations.NullMarked;
