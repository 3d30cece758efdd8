/** The rows of the tables as values, and the ids and times that go in them. */
@NullMarked
package io.github.camelcollect.internal.store.jdbc.rows;

import org.jspecify.annotations.NullMarked;
