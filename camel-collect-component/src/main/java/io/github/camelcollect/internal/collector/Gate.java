package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.inlet.Addition;
import io.github.camelcollect.internal.collector.inlet.Admission;
import io.github.camelcollect.internal.collector.outlet.CarriedSet;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Which sends one collector takes. It leaves a lack of room to {@link Backpressure}, and is closed by the {@link ShutdownDrain}. */
final class Gate implements Admission {
    private final Collector collector;
    private final OpenSets sets;
    private final MemoryBudget budget;
    private volatile Admits admits = Admits.EVERYTHING;

    /** The oldest run that has an open set, as it was last looked up. */
    private volatile @Nullable RunKey oldestRun;

    private enum Admits {
        EVERYTHING,
        /** Only sends that carry on another set. */
        SETS,
        NOTHING
    }

    Gate(Collector collector, OpenSets sets) {
        this.collector = collector;
        this.sets = sets;
        budget = sets.collector.budget;
    }

    @Override
    public boolean isOpenFor(long bytes) {
        return admits == Admits.EVERYTHING && budget.hasRoom(bytes) && !isCrowded();
    }

    @Override
    public boolean waitForRoom(Exchange sender, List<? extends Addition> messages, long bytes) {
        boolean endsBatch = (!budget.hasRoom(bytes) || isCrowded())
                && new Backpressure(collector, sender, messages, bytes).untilRoom();
        if (isClosedTo(sender)) {
            throw new CollectException(
                    "Camel is stopping, and its last sets have left. Stop sending before Camel stops,"
                            + " or send the message again after the next start.");
        }
        return endsBatch;
    }

    /** A run counts as the oldest here, as there is no waiting for its turn. */
    @Override
    public void requireRoom(OpenSet set, long bytes) {
        boolean fits = budget.hasRoom(bytes) || collector.heldBytes() + bytes <= share();
        if (!fits && !(set.key instanceof RunKey && fitsAsRun(set.heapBytes() + bytes))) {
            throw full(bytes);
        }
    }

    @Override
    public boolean isAwaitedByRoute(Exchange sender) {
        return (CarriedSet.collectorOf(sender) != null || collector.dispatcher.hasSetOnThisThread())
                && isAwaitedBy(carriedBy(sender));
    }

    /** Whether the collector's route could be waiting for a send that carries the sets of these. */
    boolean isAwaitedBy(List<Collector> carried) {
        return carried.stream().anyMatch(own -> own == collector || collector.leadsTo(own));
    }

    /** The collectors whose sets a send carries on. Those sets wait for the send. */
    List<Collector> carriedBy(Exchange sender) {
        String earlier = CarriedSet.collectorOf(sender);
        return collector.registry.all().stream()
                .filter(each -> each.name().equals(earlier) || each.dispatcher.hasSetOnThisThread())
                .toList();
    }

    /** What each collector may hold whatever the others do: an even share of half the budget. */
    long share() {
        long inUse =
                collector.registry.all().stream().filter(Collector::isInUse).count();
        return budget.limit() / 2 / Math.max(1, inUse);
    }

    boolean fitsAsRun(long bytes) {
        return bytes <= budget.limit() && hasHeapLeft();
    }

    /** Past this point nothing is let in for any reason, as running out of memory would lose every set. */
    boolean hasHeapLeft() {
        return budget.held() < 2 * Math.max(budget.limit(), MemoryBudget.DEFAULT_LIMIT);
    }

    CollectorFullException full(long bytes) {
        String limit = "maxMemory=" + MemoryBudget.print(budget.limit());
        String raise = "raise camel.component.collect.maxMemory.";
        Collector most = collector.registry.largest();
        String holder = "collect:" + most.name() + " holds most, " + MemoryBudget.print(most.heldBytes());
        if (bytes > budget.limit()) {
            return new CollectorFullException(
                    "it takes " + MemoryBudget.print(bytes) + ", more than " + limit + " allows all collectors; "
                            + holder + ". Send less at once, choose a part of it with source, or " + raise);
        }
        return new CollectorFullException(
                "the collectors are at " + limit + ", and " + holder + ", in " + most.openSets() + " open sets and "
                        + most.dispatcher.waiting() + " that wait for its route. " + adviceFor(most) + ", or " + raise);
    }

    private static String adviceFor(Collector collector) {
        if (!collector.dispatcher.isRunning()) {
            return "Start that route";
        }
        if (collector.dispatcher.hasBacklog()) {
            return "Find out why that route is slow or stuck";
        }
        return collector.context.settings().mode().isBatch()
                ? "Its batches cannot be cut short, as that would change their result. Make them smaller, hold less with source or keep, set a dataSource"
                : "Set a timeout so that incomplete sets end, hold less with source or keep, set a dataSource";
    }

    void refuseNewWork() {
        if (admits == Admits.EVERYTHING) {
            admits = Admits.SETS;
        }
    }

    void refuseEverything() {
        admits = Admits.NOTHING;
    }

    /** Whether the sets that wait for the route leave no room within {@code maxOpenSets}. */
    boolean isCrowded() {
        return sets.dispatcher.waiting() > 0 && sets.memory.openSets() >= sets.room();
    }

    /** Null if no run has an open set. Finding it takes a pass over the sets, so it is kept until its set leaves. */
    @Nullable
    RunKey oldestRun() {
        RunKey known = oldestRun;
        if (known == null || known.hasLeft()) {
            known = (RunKey) sets.memory.oldestKey(RunKey.class::isInstance).orElse(null);
            oldestRun = known;
        }
        return known;
    }

    /** A send that will be stored is always taken, as it outlasts the stop. */
    private boolean isClosedTo(Exchange sender) {
        if (admits == Admits.EVERYTHING || collector.storage() != null) {
            return false;
        }
        boolean carriesSet = CollectorEndpoint.of(sender.getFromEndpoint()) != null && sender.getFromRouteId() != null;
        return admits == Admits.NOTHING || (!carriesSet && !collector.dispatcher.hasSetOnThisThread());
    }
}
