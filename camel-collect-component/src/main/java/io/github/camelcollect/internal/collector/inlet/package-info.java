/**
 * The way of a message into its collector. {@code Inlets} reads the options of one {@code to} when the routes change, and puts
 * an {@code Inlet} together from the parts that they ask for. With everything set, a send passes:
 *
 * <pre>{@code
 * AwaitSet or DirectInlet    lets the sender go on, now or later
 * ReportFailure              takes an error handler's send aside
 * EndWithSource              notes the batch for the end of the poll or split
 * PaceInOutage               holds another collector's set back while the database is down
 * AddMessage or AddEachItem  has a Locator read the message, asks for room, and changes the store
 * Acceptors                  run the mode's rule, under the lock of the key
 * }</pre>
 */
@NullMarked
package io.github.camelcollect.internal.collector.inlet;

import org.jspecify.annotations.NullMarked;
