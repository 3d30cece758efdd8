package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import io.github.camelcollect.internal.wiring.CollectorEndpoint;
import io.github.camelcollect.internal.wiring.CollectorLayout;
import io.github.camelcollect.internal.wiring.Correlation;
import io.github.camelcollect.internal.wiring.Senders;
import io.github.camelcollect.internal.wiring.TrackingListener;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One named collector: its open sets and what it runs by. It outlives its routes, so a reload loses nothing. */
public final class Collector {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);
    private static final long WANTED_MICROS = TimeUnit.MINUTES.toMicros(1);

    final CollectorRegistry shared;
    final Dispatcher dispatcher;
    final Backpressure backpressure;
    final StopGate gate = new StopGate(this);
    final Discards discards;
    final Warnings warnings;
    final Settlements settlements;
    final MemoryStore memory;
    /** How many senders wait, with {@code await=true}. */
    final AtomicInteger awaiting = new AtomicInteger();

    /** The sets in memory, or a {@link DurableStore} around them. */
    volatile Store store;

    private final String name;
    private final String label;
    private final Intake intake;
    private final Alarm alarm;
    private final Statistics statistics = new Statistics();
    private volatile CollectorLayout layout = CollectorLayout.UNCONSUMED;
    /** The last that was valid. It stays when the route is removed, so that the open sets can still end. */
    private volatile @Nullable Setup setup;

    /** Until when, after a send that no route was there to consume, this name counts as in use. */
    private volatile long wantedUntil;

    private long startedAt;

    Collector(String name, CollectorRegistry shared) {
        this.name = name;
        this.label = "collect:" + name;
        this.shared = shared;
        warnings = new Warnings(label());
        alarm = new Alarm(shared::now, shared.workers.newScheduler());
        alarm.start(() -> closeDueSets(store));
        dispatcher = new Dispatcher(this);
        backpressure = new Backpressure(this);
        discards = new Discards(this);
        memory = new MemoryStore(
                shared::now, alarm::ringBy, () -> setup().settings().maxOpenSets() - dispatcher.waiting());
        store = memory;
        settlements = new Settlements(this);
        intake = new Intake(this);
    }

    public String name() {
        return name;
    }

    public TrackingListener junction() {
        return settlements;
    }

    public CollectorLayout layout() {
        return layout;
    }

    public Statistics statistics() {
        return statistics;
    }

    public int openSets() {
        return store.openSets();
    }

    /** The sets in the database; null without a {@code dataSource}. */
    public @Nullable JdbcStore storage() {
        return store instanceof DurableStore durable ? durable.database : null;
    }

    /** Why sends to this collector fail, or null if they need not. */
    public @Nullable String problem() {
        return layout.problem(label, shared.context);
    }

    /** False for a name that is left over: from routes that are gone, or from a dynamic send that was mistyped once. */
    public boolean isInUse() {
        CollectorLayout current = layout;
        return current.settings() != null
                || !current.sends().isEmpty()
                || memory.openSets() + dispatcher.waiting() > 0
                || shared.now() < wantedUntil;
    }

    /** Takes one message, in the manner of Camel's asynchronous producers. */
    public boolean send(Exchange exchange, AsyncCallback callback, CollectorEndpoint endpoint) {
        shared.wiring.refresh();
        if (setup == null) {
            shared.wiring.catchUp();
        }
        return intake.send(exchange, callback, endpoint);
    }

    /** The collector's route has started, and takes the sets from now on, the held ones first. */
    public void routeStarted(DefaultConsumer consumer) {
        CollectorLayout current = layout;
        String problem = problem();
        if (problem != null) {
            LOG.warn("{} will fail every send, because {}", label(), problem);
        }
        logLayout(current);
        ifDurable(DurableStore::routeStarting);
        dispatcher.resume(consumer);
        ifDurable(DurableStore::routeStarted);
    }

    /** How many sets have been given to the route and are not through it. Camel would reject one that is about to enter. */
    public int setsUnderWay() {
        return dispatcher.underWay();
    }

    public void routeStopped(DefaultConsumer consumer) {
        dispatcher.pause(consumer);
        Drain.waitBriefly(() -> dispatcher.underWay() == 0);
        if (!dispatcher.isRunning()) {
            leaveStoredSets();
        }
    }

    /** Sends the open set with this key now. */
    public void complete(SetKey key) {
        change(key, completing(CompletedBy.REQUEST));
    }

    /** Discards the open set with this key. */
    public void reset(SetKey key) {
        change(key, resetting());
    }

    /** Ends the sets whose time has come. The timer does this by itself, except after a clock of one's own has jumped. */
    public void checkTime() {
        alarm.ring();
    }

    String label() {
        return label;
    }

    void noteRefusedSend() {
        wantedUntil = shared.now() + WANTED_MICROS;
    }

    boolean hasSetup() {
        return setup != null;
    }

    Setup setup() {
        Setup current = setup;
        if (current == null) {
            throw new CollectException(String.valueOf(problem()));
        }
        return current;
    }

    Store.Change completing(CompletedBy cause) {
        Rule rule = setup().rule();
        return (set, now, effects) -> rule.complete(set, cause, now, effects);
    }

    Store.Change resetting() {
        return setup().rule()::reset;
    }

    void rewire(CollectorLayout next) {
        CollectorLayout previous = layout;
        Setup before = setup;
        Settings settings = next.settings();
        boolean movesStore = settings != null && (before == null || !storesAlike(before.settings(), settings));
        if (before != null
                && settings != null
                && (movesStore || !before.settings().rule().holdsSetsLike(settings.rule()))) {
            // The open sets make sense only under the old mode.
            endOpenSets();
        }
        if (before == null) {
            startedAt = shared.now();
        }
        if (settings != null) {
            Rule rule = settings.rule().toRule(() -> setup().layout().roster(), startedAt);
            setup = new Setup(next, settings, rule, new Senders(next.sends()));
            if (movesStore) {
                ifDurable(durable -> durable.database.close());
                StorageSettings storage = settings.storage();
                store = storage == null ? memory : new DurableStore(this, memory, settings, storage);
            }
        }
        layout = next;
        boolean changed = !previous.roster().names().equals(next.roster().names())
                || previous.correlation() != next.correlation();
        if (changed && dispatcher.isRunning()) {
            logLayout(next);
        }
    }

    /** Sends the sets that waited only for wires that are gone. */
    void recheck() {
        if (dispatcher.isRunning()) {
            changeAll(store, setup().rule()::recheck);
            if (layout.correlation() == Correlation.RUN) {
                // No message will come to a round that was open when the routes changed.
                change(TextKey.SHARED, completing(CompletedBy.STOP));
            }
        }
    }

    boolean hasSetsToEnd() {
        return memory.openSets() > 0;
    }

    /** Ends every open set in memory as a stop does. Stored ones stay. */
    void endOpenSets() {
        if (setup != null) {
            changeAll(memory, completing(CompletedBy.STOP));
        }
    }

    /** Camel is about to stop, so no more stored sets are taken on. */
    void stopping() {
        ifDurable(durable -> durable.database.stopLooking());
    }

    /** Stored sets that have not entered the route stay in the database, for another node or the next start. */
    void leaveStoredSets() {
        ifDurable(durable -> durable.database.stopDelivering());
    }

    /** Discards whatever is held, and from now on whatever closes, as the route will not run again. */
    void abandon() {
        dispatcher.abandon();
        endOpenSets();
    }

    /** Camel is about to force the stop, after which {@code discardUri} may take nothing. */
    void rescueWaitingSets() {
        if (setup != null && setup().settings().discardUri() != null) {
            dispatcher.discardWaiting();
        }
    }

    void stop() {
        dispatcher.discardWaiting();
        Drain.waitBriefly(dispatcher::isIdle);
        ifDurable(durable -> durable.database.close());
        warnings.flush();
    }

    private void ifDurable(Consumer<DurableStore> action) {
        if (store instanceof DurableStore durable) {
            action.accept(durable);
        }
    }

    private static boolean storesAlike(Settings one, Settings other) {
        return Objects.equals(one.storage(), other.storage()) && (one.storage() == null || one.mode() == other.mode());
    }

    private void change(SetKey key, Store.Change change) {
        Outbox outbox = new Outbox(this);
        try {
            store.update(key, change, outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }

    private void changeAll(Store in, Store.Change change) {
        Outbox outbox = new Outbox(this);
        try {
            in.updateAll(change, outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }

    long closeDueSets(Store in) {
        Outbox outbox = new Outbox(this);
        try {
            return setup == null ? OpenSet.NEVER : in.updateDue(setup().rule()::expire, outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }

    private void logLayout(CollectorLayout current) {
        current.description().ifPresent(text -> LOG.info("{} {}", label, text));
    }
}
