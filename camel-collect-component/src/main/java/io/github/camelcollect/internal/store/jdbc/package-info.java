/**
 * Sets in a database. The database holds state and does the locking; what a message does to its set is decided by the
 * engine's rules alone.
 *
 * <p>A send goes from {@link io.github.camelcollect.internal.store.jdbc.JdbcStore} to {@code commit}, which runs the rule
 * and gathers its writes. A set that closes goes on to {@code lease}, which sees it through the route. Both reach the
 * tables through {@code sql}. Each of these packages uses only those after it.
 */
@NullMarked
package io.github.camelcollect.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
