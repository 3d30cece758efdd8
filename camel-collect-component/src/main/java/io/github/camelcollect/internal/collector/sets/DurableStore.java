package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.StoredTypes;
import io.github.camelcollect.internal.collector.outlet.Discards;
import io.github.camelcollect.internal.collector.outlet.Workers;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.jdbc.StoreOwner;
import io.github.camelcollect.internal.store.jdbc.StoreSettings;
import io.github.camelcollect.internal.store.jdbc.lease.RedeliveryPolicy;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * The store of a collector with a {@code dataSource}. A set with a key is in the database from its first message. The
 * set of a run or a split would die with that run anyway, so it stays in memory until it closes. One that only
 * goes into an outer set of its run is never stored, as it could not find that set again from the database.
 */
public final class DurableStore implements Store {
    private static final long WATCH_MICROS = 20_000;

    final JdbcStore database;

    private final CamelContext context;
    private final CurrentSetup setup;
    private final OpenSets sets;
    private final Workers workers;
    private final BooleanSupplier routeRunning;
    private final Discards discards;
    private final Warnings warnings;
    private final Store memory;
    private final Owner background = new Owner();
    private volatile boolean awaitsCamel;

    public DurableStore(
            CamelContext context,
            CurrentSetup setup,
            OpenSets sets,
            StorageSettings storage,
            WireIds wireIds,
            Workers workers,
            MemoryBudget budget,
            BooleanSupplier routeRunning,
            Discards discards,
            Warnings warnings) {
        this.context = context;
        this.setup = setup;
        this.sets = sets;
        this.workers = workers;
        this.routeRunning = routeRunning;
        this.discards = discards;
        this.warnings = warnings;
        memory = sets.memory;
        ClassLoader loader = Objects.requireNonNullElse(
                context.getApplicationContextClassLoader(),
                Objects.requireNonNullElse(
                        Thread.currentThread().getContextClassLoader(), DurableStore.class.getClassLoader()));
        Settings settings = setup.get().settings();
        EntryCodec codec = new EntryCodec(
                setup.name,
                new StoredTypes(storage.storedTypes(), loader, storage.objectMapper()),
                () -> setup.get().settings().result().writer().keepHeaders());
        RedeliveryPolicy policy = new RedeliveryPolicy(
                TimeUnit.MICROSECONDS.convert(storage.lease()),
                storage.maxRedeliveries(),
                storage.maxRecoveries(),
                settings.executor() == null && !settings.bisects());
        // A text or byte result takes as much again.
        LongSupplier maxHeap = () -> budget.limit() / (setup.get().settings().joinsInMemory() ? 2 : 1);
        database = new JdbcStore(
                storage.dataSource(),
                new StoreSettings(setup.name, settings.mode(), wireIds, codec, policy, budget, maxHeap),
                background);
    }

    /** Throws if the database cannot hold sets. */
    public void routeStarting() {
        database.start();
    }

    /** Sets are taken only once Camel has started, since the routes that this one sends to may start after it. */
    public void routeStarted() {
        awaitsCamel = true;
        watchCamel();
    }

    @Override
    public void update(SetKey key, Change change, Effects effects) {
        if (awaitsCamel) {
            deliverIfStarted();
        }
        if (key instanceof TextKey) {
            database.update(key, change, effects);
            return;
        }
        Entry incoming = change.incoming();
        if (incoming != null) {
            database.checkStorable(incoming);
        }
        try (Closings closings = new Closings(effects)) {
            memory.update(key, change, closings);
        }
    }

    /** Makes a change whose sender need not wait. What it lets out is sent on other threads, unless there are {@code effects} to take it. */
    public void updateLate(LateChange change, @Nullable Effects effects) {
        if (awaitsCamel) {
            deliverIfStarted();
        }
        database.updateLate(change, effects == null ? background : effects);
    }

    @Override
    public void updateTogether(List<? extends KeyedChange> changes, Effects effects) {
        if (awaitsCamel) {
            deliverIfStarted();
        }
        database.updateTogether(changes, effects);
    }

    @Override
    public void updateAll(Change change, Effects effects) {
        try (Closings closings = new Closings(effects)) {
            memory.updateAll(change, closings);
        }
        database.updateAll(change, effects);
    }

    /** For the sets in memory. The database has a timer of its own, on its own clock. */
    @Override
    public long updateDue(Change change, Effects effects) {
        try (Closings closings = new Closings(effects)) {
            return memory.updateDue(change, closings);
        }
    }

    @Override
    public int openSets() {
        return memory.openSets() + database.openSets();
    }

    /** Runs and splits first. */
    @Override
    public <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader) {
        List<T> page = new ArrayList<>(memory.browse(offset, limit, reader));
        page.addAll(database.browse(Math.max(0, offset - memory.openSets()), limit - page.size(), reader));
        return page;
    }

    /** A startup listener would be missed if another thread starts the route just as Camel calls its listeners. */
    private void watchCamel() {
        deliverIfStarted();
        if (awaitsCamel) {

            var unused = workers.schedule(WATCH_MICROS, () -> workers.execute(this::watchCamel));
        }
    }

    private synchronized void deliverIfStarted() {
        if (awaitsCamel && !context.isStarting()) {
            if (routeRunning.getAsBoolean() && sets.store() == this) {
                sets.silence.restart();
                database.startDelivering();
            }
            awaitsCamel = false;
        }
    }

    private final class Owner implements StoreOwner, Effects {
        @Override
        public List<String> wires() {
            return setup.get().layout().roster().names();
        }

        @Override
        public int maxOpenSets() {
            return setup.get().settings().maxOpenSets();
        }

        @Override
        public Change expiry() {
            return setup.get().rule()::catchUp;
        }

        @Override
        public boolean isTimed() {
            return setup.get().rule().isTimed();
        }

        @Override
        public Effects background() {
            return this;
        }

        @Override
        public void closed(ClosedSet set) {
            sets.dispatching(outbox -> outbox.closed(set));
        }

        @Override
        public void claimed(ClosedSet set, SetLease receipt) {
            sets.dispatching(outbox -> outbox.claimed(set, receipt));
        }

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {
            sets.dispatching(outbox -> outbox.discarded(key, entry, reason));
        }

        @Override
        public Executor workers() {
            return workers;
        }

        @Override
        public boolean hasDiscardUri() {
            return setup.get().settings().discardUri() != null;
        }

        /** On another thread, as this one may be in a sender's transaction. */
        @Override
        public void discard(SetKey key, Entry entry) {
            Exception refusal = CompletableFuture.supplyAsync(
                            () -> discards.message(key, entry, DiscardReason.RESET), workers)
                    .join();
            if (refusal != null) {
                throw new CollectException("discardUri failed: " + ErrorInfo.textOf(refusal), refusal);
            }
        }

        @Override
        public void warn(String text) {
            warnings.limited("stored sets that failed", () -> text);
        }
    }

    /** Takes the sets that close in memory, and stores them once their lock is let go. */
    private final class Closings implements Effects, AutoCloseable {
        private final Effects effects;
        private final List<ClosedSet> closed = new ArrayList<>(0);

        Closings(Effects effects) {
            this.effects = effects;
        }

        @Override
        public void closed(ClosedSet set) {
            if (set.key() instanceof TrackedKey scope
                    && scope.goesOn()
                    && setup.get().layout().feedsOuterSet()) {
                effects.closed(set);
            } else {
                closed.add(set);
            }
        }

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {
            effects.discarded(key, entry, reason);
        }

        @Override
        public void wasReset(SetKey key) {
            effects.wasReset(key);
        }

        @Override
        public void close() {
            for (ClosedSet set : closed) {
                try {
                    database.adopt(set, effects);
                } catch (CollectException e) {
                    // The earlier sends of its run have returned, so sending it is the only way left not to lose it.
                    warnings.limited(
                            "unstored sets",
                            () -> set.key().describe() + " is sent without being stored: " + e.getMessage());
                    effects.closed(set);
                }
            }
        }
    }
}
