package io.github.camelcollect.internal.tracking;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The branches that wait for their copies to turn up, each under the id of an arm or an opaque step, or the name of a route.
 * It must not refer to its {@link Handoff}, or the garbage collector would never find that unreachable.
 */
final class Tickets {
    private volatile @Nullable Ticket newest;

    /** Holds its branch until one copy takes it. */
    @SuppressWarnings("serial")
    private static final class Ticket extends AtomicReference<@Nullable Branch> {
        final String id;
        final @Nullable Ticket older;

        Ticket(String id, Branch branch, @Nullable Ticket older) {
            this.id = id;
            this.older = older;
            setPlain(branch);
        }
    }

    /** The caller holds the run's lock. */
    void add(String id, Branch branch) {
        newest = new Ticket(id, branch, firstLeft());
    }

    /** Takes a branch that has this id or, with null, any branch. */
    @Nullable
    Branch take(@Nullable String id) {
        for (Ticket ticket = newest; ticket != null; ticket = ticket.older) {
            Branch taken = ticket.get() != null && (id == null || id.equals(ticket.id)) ? ticket.getAndSet(null) : null;
            if (taken != null) {
                return taken;
            }
        }
        return null;
    }

    boolean isEmpty() {
        return firstLeft() == null;
    }

    void failAll(Supplier<BranchFailure> why) {
        for (Branch left = take(null); left != null; left = take(null)) {
            left.run.settleOffThread();
            left.end(why.get());
        }
    }

    private @Nullable Ticket firstLeft() {
        Ticket ticket = newest;
        while (ticket != null && ticket.get() == null) {
            ticket = ticket.older;
        }
        return ticket;
    }
}
