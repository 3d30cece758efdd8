package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The open sets of one collector, in whichever store it has now, and the timer that ends them. */
public final class OpenSets {
    private static final long RETRY_MICROS = 1_000_000;

    public final MemoryStore memory;
    public final Silence silence = new Silence(() -> now(TextKey.SHARED), this::reachableSince);
    public final MemoryBudget.Account account;

    private final CurrentSetup setup;
    private final LongSupplier clock;
    private final Dispatcher dispatcher;
    private final Alarm.Scheduler timer;
    private final Alarm alarm;

    /** The sets in memory, or a {@link DurableStore} around them. */
    private volatile Store store;

    public OpenSets(
            CurrentSetup setup,
            LongSupplier clock,
            Alarm.Scheduler timer,
            MemoryBudget.Account account,
            Dispatcher dispatcher) {
        this.setup = setup;
        this.clock = clock;
        this.timer = timer;
        this.account = account;
        this.dispatcher = dispatcher;
        alarm = new Alarm(clock, timer);
        memory = new MemoryStore(
                clock, alarm::ringBy, () -> setup.get().settings().maxOpenSets() - dispatcher.waiting(), account);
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

    public void ifDurable(Consumer<DurableStore> action) {
        if (store instanceof DurableStore durable) {
            action.accept(durable);
        }
    }

    public void use(Store next) {
        store = next;
    }

    /** The time on the clock that the set with this key goes by. */
    public long now(SetKey key) {
        return key instanceof TextKey && store instanceof DurableStore durable
                ? durable.database.now()
                : clock.getAsLong();
    }

    /** Whether a set in memory will reach its time within so many microseconds. */
    public boolean hasSetDueWithin(long micros) {
        return memory.openSets() > 0 && alarm.setFor() <= clock.getAsLong() + micros;
    }

    public Store.Change completing(CompletedBy cause) {
        Rule rule = setup.get().rule();
        return (set, now, effects) -> rule.complete(set, cause, now, effects);
    }

    /** Changes a set for no sender, so what leaves goes through the route on another thread. */
    public void change(SetKey key, Store.Change change) {
        dispatching(outbox -> store.update(key, change, outbox));
    }

    /** Ends every open set in memory as a stop does. Stored ones stay. */
    public void endInMemory() {
        if (setup.orNull() != null) {
            dispatching(outbox -> memory.updateAll(completing(CompletedBy.STOP), outbox));
        }
    }

    /** The change that sends a batch early, for want of memory. */
    public Store.Change cuttingShort() {
        return new EarlyBatches(setup.get());
    }

    /** Sends the largest batch in memory early, and those of at least half its size. False if there is none. */
    public boolean sendLargestBatches() {
        AtomicLong largest = new AtomicLong(-1);
        memory.updateAll(
                (set, now, effects) -> largest.accumulateAndGet(set.filled == 0 ? -1 : set.heapBytes(), Math::max),
                Effects.NONE);
        Store.Change cut = cuttingShort();
        dispatching(outbox -> memory.updateAll(
                (set, now, effects) -> {
                    if (set.heapBytes() >= largest.get() / 2) {
                        cut.apply(set, now, effects);
                    }
                },
                outbox));
        return largest.get() >= 0;
    }

    /** Lets a key whose set has left open another. */
    public void forget(SetKey key) {
        memory.update(key, (set, now, effects) -> Rule.forget(set), Effects.NONE);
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

    /** Ends the sets whose time has come, and returns when the next one's will. */
    private long closeDue() {
        AtomicLong next = new AtomicLong(OpenSet.NEVER);
        if (setup.orNull() != null) {
            dispatching(outbox -> next.set(store.updateDue(setup.get().rule()::expire, outbox)));
        }
        return next.get();
    }
}
