/**
 * Sets in H2 or PostgreSQL. The database holds state and does the locking; what a message does to its set is decided
 * by the engine's rules alone, which see rows through {@link io.github.camelcollect.internal.store.jdbc.RowSet}.
 */
@NullMarked
package io.github.camelcollect.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
