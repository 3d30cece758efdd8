package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.inlet.Inlets;
import io.github.camelcollect.internal.collector.outlet.CollectorRoute;
import io.github.camelcollect.internal.collector.outlet.DeliveryGuarantee;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Statistics;
import io.github.camelcollect.internal.collector.sets.DurableStore;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.collector.shared.Workers;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.source.Sources;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.tracking.SendStepLookup;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One named collector: it puts its parts together, and starts and stops them. It outlives its routes, so a reload loses nothing. */
public final class Collector {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    final CollectorRegistry registry;
    final CollectorContext context;
    final OpenSets sets;
    final Dispatcher dispatcher;
    final Gate gate;
    final Inlets inlets;

    private final DeliveryGuarantee guarantee;
    private long startedAt;

    Collector(CollectorRegistry registry, CollectorContext context) {
        this.registry = registry;
        this.context = context;
        sets = new OpenSets(context);
        dispatcher = sets.dispatcher;
        gate = new Gate(this, sets);
        inlets = new Inlets(sets, gate, this::rewire);
        guarantee = new DeliveryGuarantee(context, sets::database);
        Sources.announce(context.camel, context.name, sets.silence);
    }

    public String name() {
        return context.name;
    }

    public TrackingListener listener() {
        return inlets.outcomes;
    }

    public CollectorLayout layout() {
        return context.layout();
    }

    public Statistics statistics() {
        return dispatcher.discards.statistics;
    }

    public Inspector inspector() {
        return new Inspector(sets);
    }

    public int openSets() {
        return sets.store().openSets();
    }

    /** An estimate of the heap that its messages take, in open sets and in those that are not yet through the route. */
    public long heldBytes() {
        return context.account.held();
    }

    /** What all the collectors hold, and may. */
    public MemoryBudget budget() {
        return context.budget;
    }

    public boolean holdsMost() {
        return heldBytes() > 0 && registry.largest() == this;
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
        return context.problem();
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
            LOG.warn("{} will fail every send, because {}", context.label, problem);
        }
        logLayout();
        sets.ifStored(JdbcStore::start);
        guarantee.announce();
        sets.silence.restart();
        dispatcher.resume(route);
        if (sets.store() instanceof DurableStore durable) {
            durable.routeStarted();
        }
        if (context.setupOrNull() != null && context.settings().batch().sendEmpty()) {
            sets.persistently(outbox -> sets.store().update(TextKey.SHARED, context.rule()::start, outbox));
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
        sets.change(key, context.rule()::expireNow);
    }

    /** The same for every open set. Returns how many there were. */
    public int expireAll() {
        int open = openSets();
        if (context.setupOrNull() != null) {
            sets.dispatching(outbox -> sets.store().updateAll(context.rule()::expireNow, outbox));
        }
        return open;
    }

    /** Discards the open set with this key. */
    public void reset(SetKey key) {
        sets.change(key, context.rule()::reset);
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
        return dispatcher.isRunning() && context.settings().mayBeCutAnywhere();
    }

    /** Whether its sets lead, through any other collectors, to this one, which may be itself. */
    boolean leadsTo(Collector other) {
        Set<String> reached = new HashSet<>();
        Deque<String> toVisit = new ArrayDeque<>(layout().feeds());
        while (!toVisit.isEmpty()) {
            String name = toVisit.remove();
            if (reached.add(name)) {
                toVisit.addAll(registry.named(name).layout().feeds());
            }
        }
        return reached.contains(other.name());
    }

    boolean hasSetsInMemory() {
        return sets.memory.openSets() > 0;
    }

    /** Stored sets that have not entered the route stay in the database, for another node or the next start. */
    void leaveStoredSets() {
        sets.ifStored(JdbcStore::stopDelivering);
    }

    /** Discards whatever is held, and from now on whatever closes, as the route will not run again. */
    void abandon() {
        dispatcher.abandon();
        sets.endInMemory();
    }

    void stop() {
        dispatcher.discardWaiting();
        Workers.waitBriefly(dispatcher::isIdle);
        sets.ifStored(JdbcStore::close);
        context.warnings.flush();
    }

    private void rewire(CollectorLayout next) {
        CollectorLayout previous = layout();
        Settings settings = next.settings();
        if (settings != null) {
            configure(next, settings);
        }
        // Producers make new inlets once they see this layout, so it is set last.
        context.set(next);
        if (dispatcher.isRunning() && !previous.description().equals(next.description())) {
            logLayout();
        }
    }

    /** Takes on new options. The open sets stay, unless they make sense only under the old ones. */
    private void configure(CollectorLayout next, Settings settings) {
        Setup before = context.setupOrNull();
        boolean movesStore = before == null || !before.storesLike(settings);
        if (before == null) {
            startedAt = context.clock.getAsLong();
        } else if (movesStore || !before.holdsSetsLike(next, settings)) {
            sets.endInMemory();
        }
        boolean hasSticky = next.sends().stream()
                .anyMatch(send -> send.endpoint().wireSettings().sticky());
        Rule rule = settings.toRule(
                () -> context.setup().layout().roster(), hasSticky, startedAt, dispatcher::isRunning, sets.silence);
        if (settings.storage() != null) {
            rule.awaitSources(sets::readUntil);
        }
        dispatcher.configure(settings, next, guarantee);
        context.set(new Setup(next, settings, rule, new SendStepLookup(next.sends())));
        if (before != null && !before.rule().isTimed() && rule.isTimed()) {
            sets.dispatching(outbox -> sets.memory.updateAll(rule::catchUp, outbox));
        }
        if (movesStore) {
            sets.storeIn(settings.storage(), listener().wireIds());
        }
    }

    private void logLayout() {
        layout().description().ifPresent(text -> LOG.info("{} {}", context.label, text));
    }
}
