package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The open sets of one collector, in whichever store it has now, and the timer that ends them. */
final class OpenSets {

    private static final long RETRY_MICROS = 1_000_000;

    private final CurrentSetup setup;
    private final LongSupplier clock;
    private final Supplier<Outbox> outboxes;
    private final Alarm.Scheduler timer;
    private final Alarm alarm;
    private final MemoryStore memory;
    /** The sets in memory, or a {@link DurableStore} around them. */
    private volatile Store store;

    /** @param room how many sets may be open */
    OpenSets(
            CurrentSetup setup,
            LongSupplier clock,
            Alarm.Scheduler timer,
            IntSupplier room,
            Supplier<Outbox> outboxes) {
        this.setup = setup;
        this.clock = clock;
        this.outboxes = outboxes;
        this.timer = timer;
        alarm = new Alarm(clock, timer);
        memory = new MemoryStore(clock, alarm::ringBy, room);
        store = memory;
        alarm.start(() -> closeDue(store));
    }

    Store store() {
        return store;
    }

    MemoryStore memory() {
        return memory;
    }

    /** Null without a {@code dataSource}. */
    @Nullable
    DurableStore durable() {
        return store instanceof DurableStore durable ? durable : null;
    }

    void ifDurable(Consumer<DurableStore> action) {
        if (store instanceof DurableStore durable) {
            action.accept(durable);
        }
    }

    void use(Store next) {
        store = next;
    }

    /** The time on the clock that the set with this key goes by. */
    long now(SetKey key) {
        return key instanceof TextKey && store instanceof DurableStore durable
                ? durable.database.now()
                : clock.getAsLong();
    }

    Store.Change completing(CompletedBy cause) {
        Rule rule = setup.get().rule();
        return (set, now, effects) -> rule.complete(set, cause, now, effects);
    }

    Store.Change resetting() {
        return setup.get().rule()::reset;
    }

    /** Changes a set for no sender, so that what leaves goes through the route on another thread. */
    void change(SetKey key, Store.Change change) {
        dispatching(outbox -> store.update(key, change, outbox));
    }

    /** Ends every open set as its timeout or window would, and returns how many there were. */
    int expireAll() {
        int open = store.openSets();
        dispatching(outbox -> store.updateAll(setup.get().rule()::expireNow, outbox));
        return open;
    }

    /** Ends every open set in memory as a stop does. Stored ones stay. */
    void endInMemory() {
        if (setup.orNull() != null) {
            dispatching(outbox -> memory.updateAll(completing(CompletedBy.STOP), outbox));
        }
    }

    /** Sends the largest batch in memory early, and those of at least half its size. False if there is none. */
    boolean sendLargestBatches() {
        AtomicLong largest = new AtomicLong(-1);
        memory.updateAll(
                (set, now, effects) -> largest.accumulateAndGet(set.filled == 0 ? -1 : set.heapBytes(), Math::max),
                Effects.NONE);
        Store.Change send = completing(CompletedBy.BYTES);
        dispatching(outbox -> memory.updateAll(
                (set, now, effects) -> {
                    if (set.heapBytes() >= largest.get() / 2) {
                        send.apply(set, now, effects);
                    }
                },
                outbox));
        return largest.get() >= 0;
    }

    /** Lets a key whose set has left open another. */
    void forget(SetKey key) {
        memory.update(key, (set, now, effects) -> Rule.forget(set), Effects.NONE);
    }

    void checkTime() {
        alarm.ring();
    }

    /** Ends the sets whose time has come, and returns when the next one's will. */
    private long closeDue(Store in) {
        Outbox outbox = outboxes.get();
        try {
            return setup.orNull() == null
                    ? OpenSet.NEVER
                    : in.updateDue(setup.get().rule()::expire, outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }

    /** As {@link #dispatching}, for work that has no sender to try again. It waits out a database that is down. */
    void persistently(Consumer<Outbox> work) {
        try {
            dispatching(work);
        } catch (CollectException down) {
            var unused = timer.schedule(() -> persistently(work), RETRY_MICROS);
        }
    }

    /** Has what the work lets out sent on other threads. */
    void dispatching(Consumer<Outbox> work) {
        Outbox outbox = outboxes.get();
        try {
            work.accept(outbox);
        } finally {
            outbox.dispatchElsewhere();
        }
    }
}
