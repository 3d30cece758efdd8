package io.github.camelcollect.internal.store.memory;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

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
        Arrays.setAll(stripes, unused -> new Stripe(account.newCounter()));
    }

    @Override
    public void update(SetKey key, Change change, Effects effects) {
        Stripe stripe = stripeOf(key);
        synchronized (stripe) {
            // A time read before the lock could put a message in a window that has already been sent.
            stripe.change(stripe.find(key), change, clock.getAsLong(), effects);
        }
    }

    @Override
    public void updateTogether(List<? extends KeyedChange> changes, Effects effects) {
        int needed = 0;
        for (KeyedChange change : changes) {
            needed |= 1 << change.key().stripe(STRIPE_BITS);
        }
        locking(needed, () -> {
            Journal journal = new Journal();
            Effects deferred = journal.deferring(effects);
            List<Held> touched = new ArrayList<>();
            long now = clock.getAsLong();
            try {
                for (KeyedChange change : changes) {
                    Stripe stripe = stripeOf(change.key());
                    Held set = stripe.find(change.key());
                    if (!set.isRecordedIn(journal)) {
                        set.recordIn(journal);
                        touched.add(set);
                        stripe.bytes.add(-set.heldBytes());
                    }
                    stripe.applyOrRefuse(set, change, now, deferred);
                }
            } catch (RuntimeException | Error e) {
                journal.undo();
                for (int i = touched.size() - 1; i >= 0; i--) {
                    stripeOf(touched.get(i).key).takeBack(touched.get(i), now);
                }
                touched.forEach(set -> stripeOf(set.key).recount(set, 0));
                throw e;
            }
            touched.forEach(set -> set.endRecord(true));
            journal.commit();
            touched.forEach(set -> stripeOf(set.key).recount(set, 0));
        });
    }

    /** Locks the stripes whose bits are set, lowest first, so that two lists cannot wait for each other. */
    private void locking(int needed, Runnable work) {
        if (needed == 0) {
            work.run();
            return;
        }
        synchronized (stripes[Integer.numberOfTrailingZeros(needed)]) {
            locking(needed & (needed - 1), work);
        }
    }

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
                List.copyOf(stripe.open.values()).forEach(set -> stripe.change(set, change, now, effects));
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
                    stripe.change(first, change, now, effects);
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
        oldest(offset < openSets() ? (long) offset + limit : 0, key -> true).stream()
                .skip(offset)
                .forEach(aged -> {
                    synchronized (aged.stripe()) {
                        if (aged.set().open) {
                            page.add(reader.apply(aged.set()));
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
    private List<Aged> oldest(long most, Predicate<SetKey> wanted) {
        if (most == 0) {
            return List.of();
        }
        Queue<Aged> youngestFirst = new PriorityQueue<>(Aged.OLDEST_FIRST.reversed());
        long seen = 0;
        for (Stripe stripe : stripes) {
            synchronized (stripe) {
                for (Held set : stripe.open.values()) {
                    boolean full = youngestFirst.size() == most;
                    if ((!full || set.openedAt < youngestFirst.element().openedAt()) && wanted.test(set.key)) {
                        youngestFirst.add(new Aged(set.openedAt, seen++, stripe, set));
                        if (full) {
                            youngestFirst.remove();
                        }
                    }
                }
            }
        }
        return youngestFirst.stream().sorted(Aged.OLDEST_FIRST).toList();
    }

    /** Sets of one age keep the order in which they were {@code seen}, so that pages do not overlap. */
    private record Aged(long openedAt, long seen, Stripe stripe, Held set) {
        static final Comparator<Aged> OLDEST_FIRST =
                Comparator.comparingLong(Aged::openedAt).thenComparingLong(Aged::seen);
    }

    private final class Held extends DueHeap.Member {
        /** Whether the set is among the open ones, and so counts towards the limit. */
        boolean counted;

        boolean listed;

        Held(SetKey key) {
            super(key);
        }

        long heldBytes() {
            return open ? heapBytes() : 0;
        }

        @Override
        protected void admit() {
            if (!counted && openSets.incrementAndGet() > room.getAsInt()) {
                openSets.decrementAndGet();
                throw CollectorFullException.tooManySets();
            }
            counted = true;
        }
    }

    private final class Stripe {
        final Map<SetKey, Held> open = new HashMap<>();
        final Map<SetKey, Held> remembered = new LinkedHashMap<>();
        final DueHeap<Held> due = new DueHeap<>();
        final MemoryBudget.Counter bytes;

        Stripe(MemoryBudget.Counter bytes) {
            this.bytes = bytes;
        }

        /** Tells the budget of a change to a set that took so many bytes before. */
        void recount(Held set, long before) {
            bytes.add(set.heldBytes() - before);
        }

        Held find(SetKey key) {
            Held set = open.get(key);
            if (set == null && !remembered.isEmpty()) {
                set = remembered.get(key);
            }
            return set == null ? new Held(key) : set;
        }

        void apply(Held set, Change change, long now, Effects effects) {
            boolean wasRemembered = !set.open && !set.isVacant();
            try {
                change.apply(set, now, effects);
            } finally {
                refile(set, wasRemembered, now);
            }
        }

        /** Makes a change that stands alone. */
        void change(Held set, Change change, long now, Effects effects) {
            long before = set.heldBytes();
            try {
                apply(set, change, now, effects);
            } finally {
                recount(set, before);
            }
        }

        void takeBack(Held set, long now) {
            set.endRecord(false);
            refile(set, remembered.get(set.key) == set, now);
        }

        void applyOrRefuse(Held set, KeyedChange change, long now, Effects effects) {
            try {
                apply(set, change, now, effects);
            } catch (RuntimeException e) {
                change.refused(e);
            }
        }

        private void refile(Held set, boolean wasRemembered, long now) {
            if (set.open != set.listed) {
                set.listed = set.open;
                if (set.open) {
                    open.put(set.key, set);
                } else {
                    open.remove(set.key);
                }
            }
            if (set.counted != set.open) {
                set.counted = set.open;
                openSets.addAndGet(set.open ? 1 : -1);
            }
            if (!set.open && !set.isVacant()) {
                remember(set, now);
            } else if (wasRemembered) {
                remembered.remove(set.key);
            }
            if (due.file(set)) {
                alarm.accept(set.dueAt);
            }
        }

        private void remember(Held set, long now) {
            remembered.put(set.key, set);
            Iterator<Held> oldestFirst = remembered.values().iterator();
            while (oldestFirst.hasNext()
                    && (oldestFirst.next().keptUntil() <= now || remembered.size() > MAX_REMEMBERED / stripes.length)) {
                oldestFirst.remove();
            }
        }
    }
}
