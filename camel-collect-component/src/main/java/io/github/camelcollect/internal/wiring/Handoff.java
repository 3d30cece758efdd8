package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.UnitOfWork;
import org.jspecify.annotations.Nullable;

/**
 * The mark on an exchange while it is in a step that sends copies. Each copy redeems the branch that was forked for it
 * when it gets to its arm or route. Until then that branch holds the claims, so a copy in a queue is waited for.
 */
final class Handoff extends Mark {
    final Branch parent;

    /** The step, if it is dynamic; its copies may then also turn up at routes that have no door. */
    final @Nullable DynamicStep dynamicStep;

    /** The sender's unit of work, which a copy has too under {@code shareUnitOfWork}. */
    final @Nullable UnitOfWork unitOfWork;

    /** The last exception that an error handler saw on the sender before a dynamic step. */
    final @Nullable Object caughtBefore;

    /** A dynamic step's newest send, until it is known to be queued. Camel tells of its end only if the producer does not throw. */
    volatile QueueWatch.@Nullable Attempt underWay;

    private final List<Ticket> unredeemed;
    private List<Consumer<Exchange>> atClose = List.of();
    private volatile boolean closed;

    /**
     * A place where a copy will turn up.
     *
     * @param id the id of an arm's step, or of a route
     */
    record Door(String id, Flow flow) {}

    private record Ticket(String doorId, Branch branch) {}

    Handoff(Branch parent, List<Door> doors, @Nullable DynamicStep dynamicStep, @Nullable Exchange sender) {
        this.parent = parent;
        this.dynamicStep = dynamicStep;
        unitOfWork = sender == null ? null : sender.getUnitOfWork();
        caughtBefore =
                sender == null || dynamicStep == null ? null : sender.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
        unredeemed = new ArrayList<>(doors.size());
        for (Door door : doors) {
            unredeemed.add(new Ticket(door.id(), parent.fork(door.flow())));
        }
    }

    /** Hands a branch that already exists to a route. */
    static Handoff of(Branch branch, String routeId) {
        Handoff handoff = new Handoff(branch, List.of(), null, null);
        handoff.open(routeId, branch);
        handoff.closed = true;
        return handoff;
    }

    @Override
    Branch branch() {
        return parent;
    }

    boolean isClosed() {
        return closed;
    }

    /** Keeps a branch for one more copy. */
    synchronized void open(String doorId, Branch branch) {
        unredeemed.add(new Ticket(doorId, branch));
    }

    synchronized @Nullable Branch redeem(String doorId) {
        for (int i = 0; i < unredeemed.size(); i++) {
            if (unredeemed.get(i).doorId().equals(doorId)) {
                return unredeemed.remove(i).branch();
            }
        }
        return null;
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
            while (!copiesMayStillCome && !unredeemed.isEmpty()) {
                parent.absorb(unredeemed.remove(unredeemed.size() - 1).branch());
            }
        }
        for (int i = 0; i < actions.size(); i++) {
            actions.get(i).accept(sender);
        }
    }
}
