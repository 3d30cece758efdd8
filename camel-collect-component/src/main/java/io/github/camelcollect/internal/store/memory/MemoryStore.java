package io.github.camelcollect.internal.store.memory;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Open sets on the heap, in stripes that each have their own lock, so that different keys rarely wait for each other. */
public final class MemoryStore implements Store {
    /** No more, as an int has a bit for each stripe. */
    private static final int STRIPE_BITS = 5;
    /** Keys that are remembered after their set has left. Past this, the oldest are forgotten early. */
    private static final int MAX_REMEMBERED = 1 << 17;

    private final Stripe[] stripes = new Stripe[1 << STRIPE_BITS];
    private final AtomicInteger openSets = new AtomicInteger();
    private final LongSupplier clock;
    private final LongConsumer alarm;
    private final IntSupplier room;

    /**
     * Makes an empty store.
     *
     * @param alarm told of each time at which {@link #updateDue} will have work
     * @param room how many sets may be open
     * @param account counts the bytes of the open sets
     */
    public MemoryStore(LongSupplier clock, LongConsumer alarm, IntSupplier room, MemoryBudget.Account account) {
        this.clock = clock;
        this.alarm = alarm;
        this.room = room;
        Arrays.setAll(stripes, unused -> new Stripe(this, account.newCounter()));
    }

    @Override
    public void update(SetKey key, Change change, Effects effects) {
        Stripe stripe = stripeOf(key);
        synchronized (stripe) {
            // A time read before the lock could put a message in a window that has already been sent.
            stripe.find(key).change(change, clock.getAsLong(), effects);
        }
    }

    /** As {@link #update}, for a message, which so needs no object to stand for its change. */
    public void add(SetKey key, Arrival arrival, Acceptor acceptor, Effects effects) {
        Stripe stripe = stripeOf(key);
        synchronized (stripe) {
            Held set = stripe.find(key);
            long now = clock.getAsLong();
            long bytesBefore = set.heldBytes();
            try {
                acceptor.accept(set, arrival, now, effects);
            } finally {
                set.refile(now);
                set.recount(bytesBefore);
            }
        }
    }

    @Override
    public void updateTogether(List<? extends KeyedChange> changes, Effects effects) {
        int needed = 0;
        for (KeyedChange change : changes) {
            needed |= 1 << change.key().stripe(STRIPE_BITS);
        }
        updateLocking(needed, changes, effects);
    }

    /** Locks the stripes whose bits are set, lowest first, so that two lists cannot wait for each other. */
    private void updateLocking(int needed, List<? extends KeyedChange> changes, Effects effects) {
        if (needed != 0) {
            synchronized (stripes[Integer.numberOfTrailingZeros(needed)]) {
                updateLocking(needed & (needed - 1), changes, effects);
            }
            return;
        }
        Journal journal = new Journal();
        Effects deferred = journal.deferring(effects);
        List<Touched> touched = new ArrayList<>();
        long now = clock.getAsLong();
        try {
            for (int next = 0; next < changes.size(); ) {
                SetKey key = changes.get(next).key();
                Held set = stripeOf(key).find(key);
                if (!set.isRecorded()) {
                    touched.add(new Touched(set, set.home == null ? null : (Held) set.snapshot(), set.heldBytes()));
                    set.recordIn(journal);
                }
                // Neighbours in a list mostly have one key, whose set is then found and filed once for all.
                do {
                    KeyedChange change = changes.get(next++);
                    try {
                        change.apply(set, now, deferred);
                    } catch (RuntimeException e) {
                        change.refused(e);
                    }
                } while (next < changes.size() && key.equals(changes.get(next).key()));
                set.refile(now);
            }
        } catch (RuntimeException | Error e) {
            journal.undo();
            Collections.reverse(touched);
            touched.forEach(each -> each.set.replaceBy(each.before, now));
            throw e;
        }
        touched.forEach(each -> each.set.recordIn(Journal.NONE));
        journal.commit();
        touched.forEach(each -> each.set.recount(each.bytesBefore));
    }

    /** A set that a list has changed, and the set as it was; null if its key had none. */
    private record Touched(Held set, @Nullable Held before, long bytesBefore) {}

    /** Looks at the set of a key, open or not, under its lock. */
    public <T> T read(SetKey key, Function<OpenSet, T> reader) {
        Stripe stripe = stripeOf(key);
        synchronized (stripe) {
            return reader.apply(stripe.find(key));
        }
    }

    @Override
    public void updateAll(Change change, Effects effects) {
        for (Stripe stripe : stripes) {
            synchronized (stripe) {
                long now = clock.getAsLong();
                List.copyOf(stripe.open.values()).forEach(set -> set.change(change, now, effects));
            }
        }
    }

    @Override
    public long updateDue(Change change, Effects effects) {
        long next = OpenSet.NEVER;
        for (Stripe stripe : stripes) {
            synchronized (stripe) {
                long now = clock.getAsLong();
                Held first = stripe.due.first();
                for (; first != null && first.dueAt <= now; first = stripe.due.first()) {
                    first.change(change, now, effects);
                }
                next = first == null ? next : Math.min(next, first.dueAt);
            }
        }
        return next;
    }

    @Override
    public int openSets() {
        return openSets.get();
    }

    @Override
    public <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader) {
        List<T> page = new ArrayList<>();
        NavigableSet<Aged> upToEnd = oldest(offset < openSets() ? (long) offset + limit : 0, key -> true);
        upToEnd.stream().skip(offset).map(Aged::set).forEach(set -> {
            synchronized (set.stripe) {
                if (set.open) {
                    page.add(reader.apply(set));
                }
            }
        });
        return page;
    }

    /** Searches the keys of the open sets. */
    public Optional<SetKey> oldestKey(Predicate<SetKey> wanted) {
        return oldest(1, wanted).stream().findFirst().map(aged -> aged.set().key);
    }

    private Stripe stripeOf(SetKey key) {
        return stripes[key.stripe(STRIPE_BITS)];
    }

    /** One pass that holds only the sets asked for, as a gauge may ask for the oldest of a million. */
    private NavigableSet<Aged> oldest(long most, Predicate<SetKey> wanted) {
        NavigableSet<Aged> kept =
                new TreeSet<>(Comparator.comparingLong(Aged::openedAt).thenComparingLong(Aged::seen));
        long seen = 0;
        for (int i = 0; i < stripes.length && most > 0; i++) {
            synchronized (stripes[i]) {
                for (Held set : stripes[i].open.values()) {
                    if ((kept.size() < most || set.openedAt < kept.last().openedAt) && wanted.test(set.key)) {
                        kept.add(new Aged(set.openedAt, seen++, set));
                    }
                    if (kept.size() > most) {
                        kept.pollLast();
                    }
                }
            }
        }
        return kept;
    }

    /** Sets of one age keep the order in which they were {@code seen}, so that pages do not overlap. */
    private record Aged(long openedAt, long seen, Held set) {}

    /** A set, and where its stripe has filed it. All of it is guarded by that stripe's lock. */
    static final class Held extends MemorySet {
        /** Its place in the {@link DueHeap}, and the time that it has there. */
        int place = DueHeap.NOWHERE;

        long filedAt;

        private final Stripe stripe;

        /** Whichever of the stripe's maps it is in. */
        private @Nullable Map<SetKey, Held> home;

        /** Whether it counts towards the limit of open sets. */
        private boolean counted;

        private Held(SetKey key, Stripe stripe) {
            super(key);
            this.stripe = stripe;
        }

        @Override
        protected void admit() {
            MemoryStore store = stripe.store;
            if (!counted && store.openSets.incrementAndGet() > store.room.getAsInt()) {
                store.openSets.decrementAndGet();
                throw CollectorFullException.tooManySets();
            }
            counted = true;
        }

        private long heldBytes() {
            return open ? heapBytes() : 0;
        }

        /** Tells the budget of a change. */
        private void recount(long bytesBefore) {
            stripe.bytes.add(heldBytes() - bytesBefore);
        }

        private void change(Change change, long now, Effects effects) {
            long bytesBefore = heldBytes();
            try {
                change.apply(this, now, effects);
            } finally {
                refile(now);
                recount(bytesBefore);
            }
        }

        /** Takes this set out of the store, and puts its snapshot there if it has one. */
        private void replaceBy(@Nullable Held snapshot, long now) {
            open = false;
            changeValue = null;
            rememberedUntil = 0;
            refile(now);
            if (snapshot != null) {
                snapshot.revive();
                snapshot.place = DueHeap.NOWHERE;
                snapshot.home = null;
                snapshot.counted = false;
                snapshot.refile(now);
            }
        }

        private void refile(long now) {
            Map<SetKey, Held> next = open ? stripe.open : isVacant() ? null : stripe.remembered;
            if (next != home) {
                if (home != null) {
                    home.remove(key);
                }
                if (next != null) {
                    next.put(key, this);
                }
                home = next;
            }
            if (next == stripe.remembered) {
                stripe.forgetOldest(now);
            }
            if (counted != open) {
                counted = open;
                stripe.store.openSets.addAndGet(open ? 1 : -1);
            }
            if (stripe.due.file(this)) {
                stripe.store.alarm.accept(dueAt);
            }
        }
    }

    private static final class Stripe {
        final MemoryStore store;
        final Map<SetKey, Held> open = new HashMap<>();
        final Map<SetKey, Held> remembered = new LinkedHashMap<>();
        final DueHeap due = new DueHeap();
        final MemoryBudget.Counter bytes;

        Stripe(MemoryStore store, MemoryBudget.Counter bytes) {
            this.store = store;
            this.bytes = bytes;
        }

        Held find(SetKey key) {
            Held set = open.get(key);
            if (set == null && !remembered.isEmpty()) {
                set = remembered.get(key);
            }
            return set == null ? new Held(key, this) : set;
        }

        void forgetOldest(long now) {
            Iterator<Held> oldestFirst = remembered.values().iterator();
            while (oldestFirst.hasNext()
                    && (oldestFirst.next().keptUntil() <= now || remembered.size() > MAX_REMEMBERED >> STRIPE_BITS)) {
                oldestFirst.remove();
            }
        }
    }
}
