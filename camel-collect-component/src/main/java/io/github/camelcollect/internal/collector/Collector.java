package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One named collector: it puts its parts together, and starts and stops them. It outlives its routes, so a reload loses nothing. */
public final class Collector {

    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    private final CamelContext context;
    private final Workers workers;

    private final CurrentSetup setup;
    private final Statistics statistics = new Statistics();
    private final Warnings warnings;
    private final Dispatcher dispatcher;
    private final Discards discards;
    private final OpenSets sets;
    private final StopGate gate;
    private final BranchOutcomes outcomes;
    private final Intake intake;
    private final MemoryBudget budget;
    private final Backpressure backpressure;
    private final MemoryBudget.Account account;
    private final Reconfiguration reconfiguration;

    Collector(
            String name,
            CamelContext context,
            Workers workers,
            LongSupplier clock,
            MemoryBudget budget,
            Backpressure backpressure) {
        this.context = context;
        this.workers = workers;

        this.budget = budget;
        this.backpressure = backpressure;
        account = budget.newAccount();
        setup = new CurrentSetup(name, context);
        warnings = new Warnings(setup.label());
        dispatcher =
                new Dispatcher(name, workers, context.getCamelContextExtension().getReactiveExecutor());
        discards = new Discards(context, setup, statistics, warnings);
        SetSender sender = new SetSender(
                setup,
                statistics,
                warnings,
                discards,
                account,
                context.getUuidGenerator(),
                dispatcher::hasAwaitingSenders,
                this::now,
                this::forgetKey);
        Supplier<Outbox> outboxes = () -> new Outbox(sender, discards, dispatcher);
        sets = new OpenSets(
                setup,
                clock,
                workers.newScheduler(),
                () -> setup.get().settings().maxOpenSets() - dispatcher.waiting(),
                outboxes);
        gate = new StopGate(dispatcher, () -> sets.durable() != null);

        MessageHolds holds = new MessageHolds(setup, account);
        reconfiguration = new Reconfiguration(setup, sets, dispatcher, clock, this::newDurableStore);
        outcomes =
                new BranchOutcomes(setup, sets, holds, backpressure, warnings, clock, outboxes, reconfiguration::apply);
        Sending.Parts parts = new Sending.Parts(
                sets,
                gate,
                dispatcher,
                holds,
                new SourceEndings(sets, warnings),
                (exchange, request) -> backpressure.admit(this, exchange, request));
        intake = new Intake(
                setup,
                outcomes,
                warnings,
                (exchange, callback) -> new Sending(exchange, callback, outboxes.get(), parts));
    }

    public String name() {
        return setup.name();
    }

    public TrackingListener listener() {
        return outcomes;
    }

    public CollectorLayout layout() {
        return setup.layout();
    }

    public Statistics statistics() {
        return statistics;
    }

    public Inspector inspector() {
        return new Inspector(setup, sets, dispatcher);
    }

    public int openSets() {
        return sets.store().openSets();
    }

    /** An estimate of the heap that its messages take, in open sets and in those that are not yet through the route. */
    public long heldBytes() {
        return account.held();
    }

    /** What all the collectors hold, and may. */
    public MemoryBudget budget() {
        return budget;
    }

    public boolean holdsMost() {
        return heldBytes() > 0 && backpressure.largest() == this;
    }

    /** Whether it frees memory with no help, by sending the sets that it has or by cutting its batches short. */
    public boolean makesRoom() {
        return isDraining() || sendsEarly();
    }

    /** The sets in the database; null without a {@code dataSource}. */
    public @Nullable JdbcStore storage() {
        DurableStore durable = sets.durable();
        return durable == null ? null : durable.database;
    }

    /** Why sends to this collector fail, or null if they need not. */
    public @Nullable String problem() {
        return setup.problem();
    }

    /** False for a name that is left over from routes that are gone. */
    public boolean isInUse() {
        CollectorLayout layout = layout();
        return layout.settings() != null
                || !layout.sends().isEmpty()
                || sets.memory().openSets() + dispatcher.waiting() > 0;
    }

    /** Takes one message, in the manner of Camel's asynchronous producers. */
    public boolean send(Exchange exchange, AsyncCallback callback, CollectorEndpoint endpoint) {
        return intake.send(exchange, callback, endpoint);
    }

    /** The collector's route has started, and takes the sets from now on, the held ones first. */
    public void routeStarted(DefaultConsumer consumer) {
        String problem = problem();
        if (problem != null) {
            LOG.warn("{} will fail every send, because {}", setup.label(), problem);
        }
        reconfiguration.logLayout();
        sets.ifDurable(DurableStore::routeStarting);
        dispatcher.resume(consumer);
        sets.ifDurable(DurableStore::routeStarted);
        Setup current = setup.orNull();
        if (current != null && current.settings().batch().sendEmpty()) {
            sets.persistently(
                    outbox -> sets.store().update(TextKey.SHARED, setup.get().rule()::start, outbox));
        }
    }

    /** How many sets have been given to the route and are not through it. Camel would reject one that is about to enter. */
    public int setsUnderWay() {
        return dispatcher.underWay();
    }

    public void routeStopped(DefaultConsumer consumer) {
        dispatcher.pause(consumer);
        Workers.waitBriefly(() -> dispatcher.underWay() == 0);
        if (!dispatcher.isRunning()) {
            leaveStoredSets();
        }
    }

    /** Sends the open set with this key now. */
    public void complete(SetKey key) {
        sets.change(key, sets.completing(CompletedBy.REQUEST));
    }

    /** Ends the open set with this key now, as its timeout or window would. */
    public void expire(SetKey key) {
        sets.change(key, setup.get().rule()::expireNow);
    }

    /** The same for every open set. Returns how many there were. */
    public int expireAll() {
        return setup.orNull() == null ? 0 : sets.expireAll();
    }

    /** Discards the open set with this key. */
    public void reset(SetKey key) {
        sets.change(key, sets.resetting());
    }

    /** Ends the sets whose time has come. The timer does this by itself, except after a clock of one's own has jumped. */
    public void checkTime() {
        sets.checkTime();
    }

    boolean isRunning() {
        return dispatcher.isRunning();
    }

    boolean isIdle() {
        return dispatcher.isIdle();
    }

    boolean hasBacklog() {
        return dispatcher.waiting() > 0 || dispatcher.underWay() > 0;
    }

    /** Whether closed sets are on their way through a running route, and so will make room. */
    boolean isDraining() {
        return isRunning() && hasBacklog();
    }

    /** Whether the sets that wait for the route leave no room within {@code maxOpenSets}. */
    boolean isCrowded() {
        int waiting = dispatcher.waiting();
        return waiting > 0
                && waiting + sets.memory().openSets() >= setup.get().settings().maxOpenSets();
    }

    boolean hasSetOnThisThread() {
        return dispatcher.setsOnThisThread() > 0;
    }

    /** This thread is about to block, and so must not be one that sets are waiting for. */
    void beforeWaiting() {
        dispatcher.beforeWaiting();
    }

    /** Whether it can make room by sending a set that is not complete. */
    boolean sendsEarly() {
        return isRunning() && setup.get().settings().mode().isBatch();
    }

    boolean sendLargestBatches() {
        return sets.sendLargestBatches();
    }

    boolean hasAwaitingSenders() {
        return dispatcher.hasAwaitingSenders();
    }

    boolean hasSetsToEnd() {
        return sets.memory().openSets() > 0;
    }

    void endOpenSets() {
        sets.endInMemory();
    }

    void refuseNewWork() {
        gate.refuseNewWork();
    }

    void refuseEverything() {
        gate.refuseEverything();
    }

    /** Camel is about to stop, so no more stored sets are taken on. */
    void stopping() {
        sets.ifDurable(durable -> durable.database.stopLooking());
    }

    /** Stored sets that have not entered the route stay in the database, for another node or the next start. */
    void leaveStoredSets() {
        sets.ifDurable(durable -> durable.database.stopDelivering());
    }

    /** Discards whatever is held, and from now on whatever closes, as the route will not run again. */
    void abandon() {
        dispatcher.abandon();
        sets.endInMemory();
    }

    /** Camel is about to force the stop, after which {@code discardUri} may take nothing. */
    void rescueWaitingSets() {
        Setup current = setup.orNull();
        if (current != null && current.settings().discardUri() != null) {
            dispatcher.discardWaiting();
        }
    }

    /** The other endpoints have stopped, so {@code discardUri} gets nothing more. */
    void stopDiscards() {
        discards.stop();
    }

    void stop() {
        dispatcher.discardWaiting();
        Workers.waitBriefly(dispatcher::isIdle);
        sets.ifDurable(durable -> durable.database.close());
        warnings.flush();
    }

    private DurableStore newDurableStore(StorageSettings storage) {
        return new DurableStore(
                context,
                setup,
                sets,
                storage,
                outcomes.wireIds(),
                workers,
                budget,
                dispatcher::isRunning,
                discards,
                warnings);
    }

    private void forgetKey(SetKey key) {
        sets.forget(key);
    }

    private long now(SetKey key) {
        return sets.now(key);
    }
}
