/**
 * All that speaks JDBC: the connections and their threads, the dialects, and the {@link
 * io.github.camelcollect.internal.store.jdbc.sql.Repository}, with a class for each table. It knows rows,
 * and nothing of what their bytes mean.
 */
@NullMarked
package io.github.camelcollect.internal.store.jdbc.sql;

import org.jspecify.annotations.NullMarked;
