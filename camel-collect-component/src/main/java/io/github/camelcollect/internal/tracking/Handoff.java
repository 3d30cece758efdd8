package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
final class Handoff implements Mark {

    final Branch parent;
    final Step step;
    /** The hook of the step, if that is dynamic. Its copies may then also turn up at routes that have no ticket. */
    final @Nullable DynamicHook dynamicStep;

    /** The last exception that an error handler saw on the sender before a dynamic step. */
    final @Nullable Object caughtBefore;

    /** A dynamic step's newest send, until it is known to be queued. Camel tells of its end only if the producer does not throw. */
    volatile QueueWatch.@Nullable Attempt underWay;
    /** Whether a route that a dynamic step chose has failed, which explains a failure of the step. */
    volatile boolean chosenRouteFailed;

    /** The copies of a parallel recipient list that may lead to a wire and have no branch yet, each with its endpoint's key. */
    final Map<Exchange, String> unstarted;

    final Tickets tickets = new Tickets();
    private volatile Cleaner.@Nullable Cleanable watch;
    private List<Consumer<Exchange>> atClose = List.of();
    private volatile boolean closed;

    /**
     * A place where a copy will turn up.
     *
     * @param id the id of an arm or an opaque step, or the name of a route
     */
    record Destination(String id, Flow flow) {}

    Handoff(Branch parent, Step step, @Nullable DynamicHook dynamicStep, @Nullable Object caughtBefore) {
        this.parent = parent;
        this.step = step;
        this.dynamicStep = dynamicStep;

        this.caughtBefore = caughtBefore;
        unstarted = dynamicStep != null && step.is(Step.Trait.PARALLEL)
                ? new ConcurrentHashMap<>()
                : Collections.emptyMap();
    }

    /** Hands a branch that already exists to a route. */
    static Handoff of(Branch branch, String routeName) {
        Handoff handoff = new Handoff(branch, Step.UNNAMED, null, null);
        handoff.keep(routeName, branch);
        handoff.closed = true;
        return handoff;
    }

    @Override
    public Branch branch() {
        return parent;
    }

    /** Whether the step is a {@code toD} or a slip. What that sends is the sender's own exchange, or gives the sender its exception. */
    boolean sendsOwnExchange() {
        return dynamicStep != null && !step.is(Step.Trait.COPIES);
    }

    boolean isClosed() {
        return closed;
    }

    /** Keeps a branch for one more copy. */
    void keep(String destinationId, Branch branch) {
        synchronized (parent.run.lock) {
            tickets.add(destinationId, branch);
        }
    }

    /** Forks a branch for each destination, before any other thread knows of this. */
    void forkFor(List<Destination> destinations) {
        synchronized (parent.run.lock) {
            for (int i = destinations.size() - 1; i >= 0; i--) {
                Destination destination = destinations.get(i);
                tickets.add(destination.id(), parent.forkLocked(destination.flow()));
            }
        }
    }

    @Nullable
    Branch redeem(String destinationId) {
        Branch redeemed = tickets.take(destinationId);
        // If this misses the watch, the garbage collector finds nothing left to fail.
        Cleaner.Cleanable watching = watch;
        if (watching != null && tickets.isEmpty()) {
            watching.clean();
        }
        return redeemed;
    }

    /** Has something done with the sender's exchange when it leaves the step. False if it has left. */
    synchronized boolean atClose(Consumer<Exchange> action) {
        if (!closed) {
            atClose = Stream.concat(atClose.stream(), Stream.of(action)).toList();
        }
        return !closed;
    }

    /** The sender leaves the step. Unless copies may still turn up, their claims go back to it. */
    void close(Exchange sender, boolean copiesMayStillCome) {
        List<Consumer<Exchange>> actions;
        synchronized (this) {
            closed = true;
            actions = atClose;
            atClose = List.of();
            if (copiesMayStillCome && !tickets.isEmpty()) {
                Tickets left = tickets;
                watch = LostExchanges.whenUnreachable(this, () -> left.failAll(BranchFailure::lost));
            }
        }
        if (!copiesMayStillCome) {
            for (Branch unsent = tickets.take(null); unsent != null; unsent = tickets.take(null)) {
                parent.absorb(unsent);
            }
        }
        for (int i = 0; i < actions.size(); i++) {
            actions.get(i).accept(sender);
        }
    }
}
