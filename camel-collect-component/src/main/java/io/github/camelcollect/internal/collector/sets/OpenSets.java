package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The open sets of one collector, in whichever store it has now, the timer that ends them, and their way out. */
public final class OpenSets {
    private static final long RETRY_MICROS = 1_000_000;

    public final CollectorContext collector;
    public final Dispatcher dispatcher;
    public final MemoryStore memory;
    public final Silence silence = new Silence(() -> now(TextKey.SHARED), this::reachableSince, this::othersHeardUntil);

    final Alarm.Scheduler timer;

    private final Alarm alarm;

    /** The sets in memory, or a {@link DurableStore} around them. */
    private volatile Store store;

    public OpenSets(CollectorContext collector) {
        this.collector = collector;
        dispatcher = new Dispatcher(collector, this::now, this::forget);
        timer = collector.workers.newScheduler();
        alarm = new Alarm(collector.clock, timer);
        memory = new MemoryStore(collector.clock, alarm::ringBy, this::room, collector.account);
        store = memory;
        alarm.start(this::closeDue);
    }

    public Store store() {
        return store;
    }

    /** Null without a {@code dataSource}. */
    public @Nullable JdbcStore database() {
        return store instanceof DurableStore durable ? durable.database : null;
    }

    public void ifStored(Consumer<JdbcStore> action) {
        if (store instanceof DurableStore durable) {
            action.accept(durable.database);
        }
    }

    /** From now on the sets are kept as these settings say, or without any in memory. */
    public void storeIn(@Nullable StorageSettings storage, WireIds wireIds) {
        ifStored(JdbcStore::close);
        store = storage == null ? memory : new DurableStore(this, storage, wireIds);
    }

    /** The time on the clock that the set with this key goes by. */
    public long now(SetKey key) {
        JdbcStore database = key instanceof TextKey ? database() : null;
        return database == null ? collector.clock.getAsLong() : database.now();
    }

    /** As {@link JdbcStore#readUntil}. */
    public long readUntil() {
        return store instanceof DurableStore durable ? durable.database.readUntil() : OpenSet.NEVER;
    }

    /** How many sets may be open in memory. Those that wait for the route count towards {@code maxOpenSets} too. */
    public int room() {
        return collector.settings().maxOpenSets() - dispatcher.waiting();
    }

    /** Whether a set in memory will reach its time within so many microseconds. */
    public boolean hasSetDueWithin(long micros) {
        return memory.openSets() > 0 && alarm.ringsBy(collector.clock.getAsLong() + micros);
    }

    public Store.Change completing(CompletedBy cause) {
        Rule rule = collector.rule();
        return (set, now, effects) -> rule.complete(set, cause, now, effects);
    }

    /** Changes a set for no sender, so what leaves goes through the route on another thread. */
    public void change(SetKey key, Store.Change change) {
        dispatching(outbox -> store.update(key, change, outbox));
    }

    /** Ends every open set in memory as a stop does. Stored ones stay. */
    public void endInMemory() {
        if (collector.setupOrNull() != null) {
            dispatching(outbox -> memory.updateAll(completing(CompletedBy.STOP), outbox));
        }
    }

    /** Sends the batch with this key early, for want of memory. */
    public void cutShort(SetKey key, Outbox outbox) {
        memory.update(key, new EarlyBatches(collector.setup(), 0), outbox);
    }

    /** Sends the largest batch in memory early, and those of at least half its size. False if there is none. */
    public boolean sendLargestBatches() {
        AtomicLong largest = new AtomicLong(-1);
        memory.updateAll(
                (set, now, effects) -> largest.accumulateAndGet(set.filled == 0 ? -1 : set.heapBytes(), Math::max),
                Effects.NONE);
        dispatching(outbox -> memory.updateAll(new EarlyBatches(collector.setup(), largest.get() / 2), outbox));
        return largest.get() >= 0;
    }

    /** Lets a key whose set has left open another. */
    public void forget(SetKey key) {
        memory.update(key, Rule::forget, Effects.NONE);
    }

    public void checkTime() {
        alarm.ring();
    }

    /** As {@link #dispatching}, for work that has no sender to try again. It waits out a database that is down. */
    public void persistently(Consumer<Outbox> work) {
        try {
            dispatching(work);
        } catch (CollectException down) {
            var unused = timer.schedule(() -> persistently(work), RETRY_MICROS);
        }
    }

    /** Has what the work lets out sent on other threads. */
    public void dispatching(Consumer<Outbox> work) {
        Outbox outbox = new Outbox(dispatcher);
        try {
            work.accept(outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }

    /** The routes that send are mostly stopped along with the collector's own, so that counts as an outage too. */
    private long reachableSince() {
        if (!dispatcher.isRunning()) {
            return now(TextKey.SHARED);
        }
        return store instanceof DurableStore durable ? durable.database.reachableSince() : 0;
    }

    private long othersHeardUntil() {
        return store instanceof DurableStore durable ? durable.database.othersHeardUntil() : OpenSet.NEVER;
    }

    /** Ends the sets whose time has come, and returns when the next one's will. */
    private long closeDue() {
        AtomicLong next = new AtomicLong(OpenSet.NEVER);
        if (collector.setupOrNull() != null) {
            dispatching(outbox -> next.set(store.updateDue(collector.rule()::expire, outbox)));
        }
        return next.get();
    }
}
