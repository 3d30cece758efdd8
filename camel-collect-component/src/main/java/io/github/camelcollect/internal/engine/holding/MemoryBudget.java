package io.github.camelcollect.internal.engine.holding;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The option {@code maxMemory}: how many bytes of the heap the messages in a component's collectors may take. */
public final class MemoryBudget {
    /** A route needs as much again to combine a batch of this size, and the application needs the rest. */
    public static final long DEFAULT_LIMIT = Runtime.getRuntime().maxMemory() / 3;

    private static final int PAGE_BYTES = 4 << 10;

    /** Never less than what is held, and at most two pages more for each counter. */
    private final AtomicLong reserved = new AtomicLong();

    private final List<Account> accounts = new CopyOnWriteArrayList<>();
    private final LongSupplier limit;

    /** One collector's part of the budget. */
    public final class Account {
        private final List<Counter> counters = new CopyOnWriteArrayList<>();
        private final Counter own = new Counter(this);

        public long held() {
            long sum = 0;
            for (Counter counter : counters) {
                sum += counter.held;
            }
            return sum;
        }

        /** That of the whole budget. */
        public long limit() {
            return MemoryBudget.this.limit();
        }

        /** Counts bytes for a caller that has no counter of its own. */
        public synchronized void add(long bytes) {
            own.add(bytes);
        }

        public Counter newCounter() {
            return new Counter(this);
        }

        /** A send can make up any number of collectors' names, so an account is listed only once it holds something. */
        private void list(Counter counter) {
            synchronized (counters) {
                if (counters.isEmpty()) {
                    accounts.add(this);
                }
                counters.add(counter);
            }
        }
    }

    /**
     * A part of an account that one lock guards, such as a stripe of the store. Each write to a number that all senders share is
     * slow, so a counter reserves a page ahead, and most messages change nothing but the counter.
     */
    public final class Counter {
        private final Account account;
        private long held;
        private long own;

        private Counter(Account account) {
            this.account = account;
        }

        public void add(long bytes) {
            held += bytes;
            if (held > own || own - held > 2 * PAGE_BYTES) {
                if (own == 0) {
                    account.list(this);
                }
                reserved.addAndGet(held + PAGE_BYTES - own);
                own = held + PAGE_BYTES;
            }
        }
    }

    public MemoryBudget(LongSupplier limit) {
        this.limit = limit;
    }

    public Account newAccount() {
        return new Account();
    }

    public long limit() {
        return limit.getAsLong();
    }

    /** What may be held for the sake of letting sets out. */
    public long withReserve() {
        return limit() + limit() / 2;
    }

    /** This reads the counters without their locks, so it may miss what other threads are adding just now. */
    public long held() {
        return accounts.stream().mapToLong(Account::held).sum();
    }

    public boolean hasRoom(long bytes) {
        long most = limit() - bytes;
        return reserved.get() <= most || held() <= most;
    }

    /** A size for people to read, as in {@code 85 MB}. */
    public static String print(long bytes) {
        return bytes >= 10 << 20 ? (bytes >> 20) + " MB" : bytes >= 10 << 10 ? (bytes >> 10) + " kB" : bytes + " bytes";
    }
}
