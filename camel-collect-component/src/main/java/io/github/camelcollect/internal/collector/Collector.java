package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.inlet.BranchOutcomes;
import io.github.camelcollect.internal.collector.inlet.Inlets;
import io.github.camelcollect.internal.collector.inlet.LateCommits;
import io.github.camelcollect.internal.collector.outlet.CollectorRoute;
import io.github.camelcollect.internal.collector.outlet.DeliveryGuarantee;
import io.github.camelcollect.internal.collector.outlet.Discards;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Statistics;
import io.github.camelcollect.internal.collector.outlet.Workers;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.collector.sets.DurableStore;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.source.Sources;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.tracking.SendStepLookup;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One named collector: it puts its parts together, and starts and stops them. It outlives its routes, so a reload loses nothing. */
public final class Collector {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    final CurrentSetup setup;
    final Dispatcher dispatcher;
    final OpenSets sets;
    final Discards discards;
    final Gate gate;
    final Inlets inlets;
    final LongSupplier clock;

    private final CamelContext context;
    private final Workers workers;

    private final Backpressure backpressure;
    private final Statistics statistics = new Statistics();
    private final Warnings warnings;
    private final DeliveryGuarantee guarantee;
    private long startedAt;

    Collector(String name, CamelContext context, Workers workers, LongSupplier clock, Backpressure backpressure) {
        this.context = context;
        this.workers = workers;
        this.clock = clock;
        this.backpressure = backpressure;
        MemoryBudget.Account account = backpressure.budget.newAccount();
        setup = new CurrentSetup(name, context);
        warnings = new Warnings(setup.label);
        discards = new Discards(name, context, () -> setup.get().settings(), statistics, warnings);
        dispatcher = new Dispatcher(name, context, workers, account, discards, this::now, this::forgetKey);
        sets = new OpenSets(setup, clock, workers.newScheduler(), account, dispatcher);
        Sources.announce(context, name, sets.silence);
        guarantee = new DeliveryGuarantee(setup.label, context, workers, this::layout, this::storage);
        gate = new Gate(this, backpressure);
        SharedValues shared = new SharedValues(name, account);
        BranchOutcomes outcomes =
                new BranchOutcomes(setup, sets, dispatcher, shared, gate, warnings, clock, this::rewire);
        inlets = new Inlets(
                setup,
                sets,
                dispatcher,
                gate,
                outcomes,
                shared,
                warnings,
                new LateCommits(sets, dispatcher, warnings),
                new AtomicInteger());
    }

    public String name() {
        return setup.name;
    }

    public TrackingListener listener() {
        return inlets.outcomes();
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
        return sets.account.held();
    }

    /** What all the collectors hold, and may. */
    public MemoryBudget budget() {
        return backpressure.budget;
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
        return sets.database();
    }

    /** Whether its sets leave exactly once or at least once, and why. */
    public DeliveryGuarantee.Answer guarantee() {
        return guarantee.describe();
    }

    /** Why sends to this collector fail, or null if they need not. */
    public @Nullable String problem() {
        return setup.problem();
    }

    /** False for a name that is left over from routes that are gone. */
    public boolean isInUse() {
        CollectorLayout layout = layout();
        return layout.settings() != null || !layout.sends().isEmpty() || hasSetsInMemory() || dispatcher.waiting() > 0;
    }

    /** The collector's route has started, and takes the sets from now on, the held ones first. */
    public void routeStarted(CollectorRoute route) {
        String problem = problem();
        if (problem != null) {
            LOG.warn("{} will fail every send, because {}", setup.label, problem);
        }
        logLayout();
        sets.ifDurable(DurableStore::routeStarting);
        guarantee.announce();
        sets.silence.restart();
        dispatcher.resume(route);
        sets.ifDurable(DurableStore::routeStarted);
        CurrentSetup.Setup current = setup.orNull();
        if (current != null && current.settings().batch().sendEmpty()) {
            sets.persistently(
                    outbox -> sets.store().update(TextKey.SHARED, setup.get().rule()::start, outbox));
        }
    }

    /** How many sets have been given to the route and are not through it. Camel would reject one that is about to enter. */
    public int setsUnderWay() {
        return dispatcher.underWay();
    }

    public void routeStopped(CollectorRoute route) {
        dispatcher.pause(route);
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
        int open = openSets();
        if (setup.orNull() != null) {
            sets.dispatching(outbox -> sets.store().updateAll(setup.get().rule()::expireNow, outbox));
        }
        return open;
    }

    /** Discards the open set with this key. */
    public void reset(SetKey key) {
        sets.change(key, setup.get().rule()::reset);
    }

    /** Ends the sets whose time has come. The timer does this by itself, except after a clock of one's own has jumped. */
    public void checkTime() {
        sets.checkTime();
    }

    /** Whether closed sets are on their way through a running route, and so will make room. */
    boolean isDraining() {
        return dispatcher.isRunning() && dispatcher.hasBacklog();
    }

    /** Whether it can make room by sending a batch that is not complete. */
    boolean sendsEarly() {
        return dispatcher.isRunning() && setup.get().settings().mayBeCutAnywhere();
    }

    boolean hasSetsInMemory() {
        return sets.memory.openSets() > 0;
    }

    /** Stored sets that have not entered the route stay in the database, for another node or the next start. */
    void leaveStoredSets() {
        Optional.ofNullable(storage()).ifPresent(JdbcStore::stopDelivering);
    }

    /** Discards whatever is held, and from now on whatever closes, as the route will not run again. */
    void abandon() {
        dispatcher.abandon();
        sets.endInMemory();
    }

    void stop() {
        dispatcher.discardWaiting();
        Workers.waitBriefly(dispatcher::isIdle);
        Optional.ofNullable(storage()).ifPresent(JdbcStore::close);
        warnings.flush();
    }

    private void rewire(CollectorLayout next) {
        CollectorLayout previous = layout();
        Settings settings = next.settings();
        if (settings != null) {
            configure(next, settings);
        }
        // Producers make new inlets once they see this layout, so it is set last.
        setup.set(next);
        if (dispatcher.isRunning() && !previous.description().equals(next.description())) {
            logLayout();
        }
    }

    /** Takes on new options. The open sets stay, unless they make sense only under the old ones. */
    private void configure(CollectorLayout next, Settings settings) {
        CurrentSetup.Setup before = setup.orNull();
        boolean movesStore = before == null || !before.storesLike(settings);
        if (before == null) {
            startedAt = clock.getAsLong();
        } else if (movesStore || !before.holdsSetsLike(next, settings)) {
            sets.endInMemory();
        }
        boolean hasSticky = next.sends().stream()
                .anyMatch(send -> send.endpoint().wireSettings().sticky());
        Rule rule = settings.toRule(
                () -> setup.get().layout().roster(), hasSticky, startedAt, dispatcher::isRunning, sets.silence);
        dispatcher.configure(settings, !next.feeds().isEmpty(), guarantee);
        setup.set(new CurrentSetup.Setup(next, settings, rule, new SendStepLookup(next.sends())));
        if (before != null && !before.rule().isTimed() && rule.isTimed()) {
            sets.dispatching(outbox -> sets.memory.updateAll(rule::catchUp, outbox));
        }
        if (movesStore) {
            Optional.ofNullable(storage()).ifPresent(JdbcStore::close);
            StorageSettings storage = settings.storage();
            sets.use(
                    storage == null
                            ? sets.memory
                            : new DurableStore(
                                    context,
                                    setup,
                                    sets,
                                    storage,
                                    listener().wireIds(),
                                    workers,
                                    budget(),
                                    dispatcher::isRunning,
                                    discards,
                                    warnings));
        }
    }

    private void logLayout() {
        layout().description().ifPresent(text -> LOG.info("{} {}", setup.label, text));
    }

    private void forgetKey(SetKey key) {
        sets.forget(key);
    }

    private long now(SetKey key) {
        return sets.now(key);
    }
}
