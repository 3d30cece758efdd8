package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.StoredTypes;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.source.Sources;
import io.github.camelcollect.internal.source.TopicLags;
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
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The store of a collector with a {@code dataSource}. A set with a key is in the database from its first message. The
 * set of a run or a split would die with that run anyway, so it stays in memory until it closes. One that only
 * goes into an outer set of its run is never stored, as it could not find that set again from the database.
 */
public final class DurableStore implements Store {
    private static final long WATCH_MICROS = 20_000;

    final JdbcStore database;

    private final OpenSets sets;
    private final CollectorContext collector;
    private final Store memory;
    private volatile boolean awaitsCamel;

    DurableStore(OpenSets sets, StorageSettings storage, WireIds wireIds) {
        this.sets = sets;
        collector = sets.collector;
        memory = sets.memory;
        ClassLoader loader = Objects.requireNonNullElse(
                collector.camel.getApplicationContextClassLoader(),
                Objects.requireNonNullElse(
                        Thread.currentThread().getContextClassLoader(), DurableStore.class.getClassLoader()));
        Settings settings = collector.settings();
        EntryCodec codec = new EntryCodec(
                collector.name,
                new StoredTypes(storage.storedTypes(), loader, storage.objectMapper()),
                () -> collector.settings().result().writer().keepHeaders());
        RedeliveryPolicy policy = new RedeliveryPolicy(
                TimeUnit.MICROSECONDS.convert(storage.lease()),
                storage.maxRedeliveries(),
                storage.maxRecoveries(),
                settings.executor() == null && !settings.bisects());
        // A text or byte result takes as much again.
        LongSupplier maxHeap =
                () -> collector.budget.limit() / (collector.settings().joinsInMemory() ? 2 : 1);
        database = new JdbcStore(
                storage.dataSource(),
                new StoreSettings(collector.name, settings.mode(), wireIds, codec, policy, collector.budget, maxHeap),
                new Owner());
    }

    /** Sets are taken only once Camel has started, since the routes that this one sends to may start after it. */
    public void routeStarted() {
        awaitsCamel = true;
        watchCamel();
    }

    @Override
    public void update(SetKey key, Change change, Effects effects) {
        deliverIfStarted();
        if (key instanceof TextKey) {
            database.update(key, change, effects);
            return;
        }
        Entry incoming = change.incoming();
        if (incoming != null) {
            database.checkStorable(incoming);
        }
        try (Closings closings = new Closings(effects)) {
            memory.update(key, change, closings.underLock);
        }
    }

    /** Makes a change whose sender need not wait. */
    public void updateLate(LateChange change, Effects effects) {
        deliverIfStarted();
        database.updateLate(change, effects);
    }

    @Override
    public void updateTogether(List<? extends KeyedChange> changes, Effects effects) {
        deliverIfStarted();
        database.updateTogether(changes, effects);
    }

    @Override
    public void updateAll(Change change, Effects effects) {
        try (Closings closings = new Closings(effects)) {
            memory.updateAll(change, closings.underLock);
        }
        database.updateAll(change, effects);
    }

    /** For the sets in memory. The database has a timer of its own, on its own clock. */
    @Override
    public long updateDue(Change change, Effects effects) {
        try (Closings closings = new Closings(effects)) {
            return memory.updateDue(change, closings.underLock);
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

            var unused = sets.timer.schedule(this::watchCamel, WATCH_MICROS);
        }
    }

    private void deliverIfStarted() {
        if (!awaitsCamel) {
            return;
        }
        synchronized (this) {
            if (awaitsCamel && !collector.camel.isStarting()) {
                if (sets.dispatcher.isRunning() && sets.store() == this) {
                    sets.silence.restart();
                    database.startDelivering();
                }
                awaitsCamel = false;
            }
        }
    }

    private final class Owner implements StoreOwner {
        private final TopicLags lags = Sources.lagsIn(collector.camel);

        @Override
        public long readUntil() {
            long lag = lags.of(collector.name);
            return lag == TopicLags.NONE ? OpenSet.NEVER : Math.max(0, database.now() - lag);
        }

        @Override
        public List<String> wires() {
            return collector.setup().layout().roster().names();
        }

        @Override
        public int maxOpenSets() {
            return collector.settings().maxOpenSets();
        }

        @Override
        public Change expiry() {
            return collector.rule()::catchUp;
        }

        @Override
        public boolean isTimed() {
            return collector.rule().isTimed();
        }

        @Override
        public Effects background() {
            return sets.dispatcher.background;
        }

        @Override
        public Executor workers() {
            return collector.workers;
        }

        @Override
        public boolean hasDiscardUri() {
            return collector.settings().discardUri() != null;
        }

        /** On another thread, as this one may be in a sender's transaction. */
        @Override
        public void discard(SetKey key, Entry entry) {
            Exception refusal = CompletableFuture.supplyAsync(
                            () -> sets.dispatcher.discards.message(key, entry, DiscardReason.RESET), collector.workers)
                    .join();
            if (refusal != null) {
                throw new CollectException("discardUri failed: " + ErrorInfo.textOf(refusal), refusal);
            }
        }

        @Override
        public void warn(String text) {
            collector.warnings.limited("stored sets that failed", () -> text);
        }
    }

    /** Takes the sets that close in memory, and stores them once their lock is let go. */
    private final class Closings implements AutoCloseable {
        private final Effects effects;
        private final Effects underLock;
        private final List<ClosedSet> closed = new ArrayList<>(0);

        Closings(Effects effects) {
            this.effects = effects;
            underLock = effects.withSetsTo(this::take);
        }

        private void take(ClosedSet set) {
            if (set.key() instanceof TrackedKey run
                    && run.goesOn()
                    && collector.setup().layout().feedsOuterSet()) {
                effects.closed(set);
            } else {
                closed.add(set);
            }
        }

        @Override
        public void close() {
            for (ClosedSet set : closed) {
                try {
                    database.adopt(set, effects);
                } catch (CollectException e) {
                    // The earlier sends of its run have returned, so sending it is the only way left not to lose it.
                    String text = set.key().describe() + " is sent without being stored: " + e.getMessage();
                    collector.warnings.limited("unstored sets", () -> text);
                    effects.closed(set);
                }
            }
        }
    }
}
