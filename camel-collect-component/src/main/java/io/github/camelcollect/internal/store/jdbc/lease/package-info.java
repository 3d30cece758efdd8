/**
 * A closed set, from the commit that closes it until it is delivered or parked.
 *
 * <p>It is a row of {@code collect_closed}, whose {@code available_at} says when any node may lease it. A lease moves
 * that time ahead, and the node renews it while it lives. A delivery deletes the row, a failure moves the time to the end
 * of a pause, and parking clears it. So a node that dies needs no clearing up after: its sets simply become available.
 * Each lease has a token, in the column {@code claim}, so a node that has lost its lease can change the set no more.
 */
@NullMarked
package io.github.camelcollect.internal.store.jdbc.lease;

import org.jspecify.annotations.NullMarked;
