package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The mark on an exchange while it is in a step that sends copies. Each copy redeems the branch that was forked for it
 * when it gets to its arm or route. Until then that branch holds the claims, so a copy in a queue is waited for.
 *
 * <p>Camel does not say when a queue or a thread pool drops a copy. But once the sender has left
 * the step, only the copies refer to this object. So when the garbage collector finds it unreachable, the branches that
 * are left can never begin, and they fail.
 */
sealed class Handoff implements Mark permits DynamicHandoff {
    final Branch parent;
    final Step step;
    final Tickets tickets = new Tickets();
    /** What to do with the sender's exchange when it leaves the step; null once it has left. */
    private final AtomicReference<@Nullable List<Consumer<Exchange>>> atClose = new AtomicReference<>(List.of());

    private volatile Cleaner.@Nullable Cleanable watch;

    /**
     * A place where a copy will turn up.
     *
     * @param id the id of an arm or an opaque step, or the name of a route
     */
    record Destination(String id, Flow flow) {}

    Handoff(Branch parent, Step step) {
        this.parent = parent;
        this.step = step;
    }

    /** The hook around a step that sends copies to places that the routes name. */
    static Hook.Around around(Step step, List<Destination> destinations) {
        return (exchange, callback, next) -> {
            TrackingState state = TrackingState.of(exchange);
            Branch sender = state == null ? null : Mark.branchOf(state.mark);
            if (state == null || sender == null) {
                return next.process(exchange, callback);
            }
            Handoff handoff = new Handoff(sender, step);
            synchronized (sender.run.lock) {
                for (int i = destinations.size() - 1; i >= 0; i--) {
                    Destination destination = destinations.get(i);
                    handoff.tickets.add(destination.id(), sender.forkLocked(destination.flow()));
                }
            }
            return next.process(exchange, handoff.enter(exchange, state, callback));
        };
    }

    /** Hands a branch that already exists to a route. */
    static Handoff of(Branch branch, String routeName) {
        Handoff handoff = new Handoff(branch, Step.UNNAMED);
        handoff.keep(routeName, branch);
        handoff.atClose.set(null);
        return handoff;
    }

    @Override
    public Branch branch() {
        return parent;
    }

    /** Marks the sender for as long as it is in the step. Returns the callback that it is to leave by. */
    final AsyncCallback enter(Exchange sender, TrackingState state, AsyncCallback callback) {
        Mark before = state.begunMark();
        boolean failedBefore = Failures.hasFailed(sender);
        long startTime = step.startTime();
        state.mark = this;
        return sync -> {
            try {
                TrackingState after = TrackingState.on(sender);
                after.mark = before;
                close(sender, leave(sender, after, !failedBefore && Failures.hasFailed(sender), startTime));
            } finally {
                callback.done(sync);
            }
        };
    }

    /** The sender leaves the step, which may have failed it. Returns whether copies may still turn up. */
    boolean leave(Exchange sender, TrackingState state, boolean failed, long startTime) {
        // A copy has taken any rejection along to its wire.
        state.rejection = null;
        if (step.hasTimedOut(startTime)) {
            tickets.failAll(BranchFailure::notStarted);
        }
        boolean sendsAhead = step.kind != Step.Kind.MULTICAST || step.is(Step.Trait.PARALLEL);
        // With stopOnException, an arm that fails or stops keeps the others from starting.
        return sendsAhead && !failed && !sender.isRouteStop();
    }

    /** Keeps a branch for one more copy. */
    final void keep(String destinationId, Branch branch) {
        synchronized (parent.run.lock) {
            tickets.add(destinationId, branch);
        }
    }

    final @Nullable Branch redeem(String destinationId) {
        Branch redeemed = tickets.take(destinationId);
        // If this misses the watch, the garbage collector finds nothing left to fail.
        Cleaner.Cleanable watching = watch;
        if (watching != null && tickets.isEmpty()) {
            watching.clean();
        }
        return redeemed;
    }

    final boolean isClosed() {
        return atClose.get() == null;
    }

    /** Has something done with the sender's exchange when it leaves the step. False if it has left. */
    final boolean atClose(Consumer<Exchange> action) {
        UnaryOperator<@Nullable List<Consumer<Exchange>>> add = earlier -> earlier == null
                ? null
                : Stream.concat(earlier.stream(), Stream.of(action)).toList();
        return atClose.getAndUpdate(add) != null;
    }

    /** Unless copies may still turn up, their claims go back to the sender. */
    private void close(Exchange sender, boolean copiesMayStillCome) {
        List<Consumer<Exchange>> actions = atClose.getAndSet(null);
        Tickets left = tickets;
        if (!copiesMayStillCome) {
            for (Branch unsent = left.take(null); unsent != null; unsent = left.take(null)) {
                parent.absorb(unsent);
            }
        } else if (!left.isEmpty()) {
            watch = LostExchanges.whenUnreachable(this, () -> left.failAll(BranchFailure::lost));
        }
        for (int i = 0; actions != null && i < actions.size(); i++) {
            actions.get(i).accept(sender);
        }
    }
}
