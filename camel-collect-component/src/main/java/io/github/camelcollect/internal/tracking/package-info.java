/**
 * Follows each run along the routes, so that a collector hears at once of a wire that will never deliver.
 *
 * <p>It counts claims. Take this route, where {@code a} and {@code b} end in {@code collect:x}:
 *
 * <pre>{@code
 * from("direct:fan").multicast().to("direct:a", "seda:b");
 * }</pre>
 *
 * <ol>
 *   <li>{@code ScopeHook} starts a {@code Run}. Its first {@code Branch} claims both slots. {@code BranchClaims} has
 *       the claims of one branch, and {@code TrackedSet} counts those of all branches on one set.
 *   <li>At the multicast, a branch is forked for each arm, and takes over the claim on that arm's
 *       slot. The branches wait in a {@code Handoff}, which travels on the copies of the exchange.
 *   <li>Where a copy turns up, {@code BranchHook} puts it on its branch, and ends that branch when the copy is done. The
 *       send to {@code seda:b} hands the claim on once more, so it lasts while the message is in the queue.
 *   <li>A send settles its slot. A slot whose last claim ends without a send is settled too: as failed if a branch
 *       failed on its way there, and else as skipped.
 * </ol>
 *
 * <p>A false skip loses data and a missed one only waits, so in doubt a claim is kept. A branch with a dynamic step claims
 * all that the step could reach, until the branch ends.
 */
@NullMarked
package io.github.camelcollect.internal.tracking;

import org.jspecify.annotations.NullMarked;
