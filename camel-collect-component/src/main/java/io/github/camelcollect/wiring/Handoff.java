package io.github.camelcollect.wiring;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.spi.UnitOfWork;
import org.jspecify.annotations.Nullable;

/**
 * The mark on an exchange while it is in a step that sends copies. Each copy redeems the branch that was forked for it
 * when it gets to its arm or route. Until then that branch holds the claims, so a copy in a queue is waited for.
 */
final class Handoff extends Mark {
    final Branch parent;
    /** The step, if it is dynamic; its copies may then also turn up at routes that have no door. */
    final @Nullable Step dynamicStep;
    /** The sender's unit of work, which a copy has too under {@code shareUnitOfWork}. */
    final @Nullable UnitOfWork unitOfWork;

    private final List<Door> doors;
    private final @Nullable Branch[] unredeemed;
    private List<Runnable> atClose = List.of();
    private volatile boolean closed;

    /**
     * A place where a copy will turn up.
     *
     * @param id the id of an arm's step, or of a route
     */
    record Door(String id, Flow flow) {}

    Handoff(Branch parent, List<Door> doors, @Nullable Step dynamicStep, @Nullable UnitOfWork unitOfWork) {
        this(parent, doors, new Branch[doors.size()], dynamicStep, unitOfWork);
        Arrays.setAll(unredeemed, i -> parent.fork(doors.get(i).flow()));
    }

    private Handoff(
            Branch parent,
            List<Door> doors,
            @Nullable Branch[] branches,
            @Nullable Step dynamicStep,
            @Nullable UnitOfWork unitOfWork) {
        this.parent = parent;
        this.doors = doors;
        this.unredeemed = branches;
        this.dynamicStep = dynamicStep;
        this.unitOfWork = unitOfWork;
    }

    /** Hands a branch that already exists to a route. */
    static Handoff of(Branch branch, String routeId) {
        Handoff handoff =
                new Handoff(branch, List.of(new Door(routeId, branch.flow)), new Branch[] {branch}, null, null);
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

    synchronized @Nullable Branch redeem(String doorId) {
        for (int i = 0; i < unredeemed.length; i++) {
            Branch branch = unredeemed[i];
            if (branch != null && doors.get(i).id().equals(doorId)) {
                unredeemed[i] = null;
                return branch;
            }
        }
        return null;
    }

    /** Runs something when the sender leaves the step, or now if it has. */
    void atClose(Runnable action) {
        synchronized (this) {
            if (!closed) {
                atClose = Stream.concat(atClose.stream(), Stream.of(action)).toList();
                return;
            }
        }
        action.run();
    }

    /** The sender leaves the step. Unless copies may still turn up, their claims go back to it. */
    void close(boolean copiesMayStillCome) {
        List<Runnable> actions;
        synchronized (this) {
            closed = true;
            actions = atClose;
            for (int i = 0; i < unredeemed.length && !copiesMayStillCome; i++) {
                Branch branch = unredeemed[i];
                if (branch != null) {
                    unredeemed[i] = null;
                    parent.absorb(branch);
                }
            }
        }
        actions.forEach(Runnable::run);
    }
}
