package io.github.camelcollect.internal.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The option {@code maxMemory}: how many bytes of the heap the messages in a component's collectors may take. */
public final class MemoryBudget {
    /** A route needs as much again to combine a batch of this size, and the application needs the rest. */
    public static final long DEFAULT_LIMIT = Runtime.getRuntime().maxMemory() / 3;

    /** An account tells the total only of whole pages, as each write to a counter that all senders share is slow. */
    private static final int PAGE_BITS = 14;

    private final AtomicLong pages = new AtomicLong();
    private final List<Account> accounts = new CopyOnWriteArrayList<>();
    private final LongSupplier limit;

    /** One collector's part of the budget. */
    public final class Account {
        private final AtomicLong own = new AtomicLong();
        private volatile boolean listed;

        public long held() {
            return own.get();
        }

        /** That of the whole budget. */
        public long limit() {
            return MemoryBudget.this.limit();
        }

        void add(long bytes) {
            if (!listed) {
                list();
            }
            long after = own.addAndGet(bytes);
            long crossed = (after >> PAGE_BITS) - ((after - bytes) >> PAGE_BITS);
            if (crossed != 0) {
                pages.addAndGet(crossed);
            }
        }

        /** Not before it holds something, as a send can make up any number of names. */
        private synchronized void list() {
            if (!listed) {
                accounts.add(this);
                listed = true;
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

    public long held() {
        return accounts.stream().mapToLong(Account::held).sum();
    }

    public boolean hasRoom(long bytes) {
        long most = limit() - bytes;
        return (pages.get() + accounts.size()) << PAGE_BITS <= most || held() <= most;
    }

    /** A size for people to read, as in {@code 85 MB}. */
    public static String print(long bytes) {
        return bytes >= 10 << 20 ? (bytes >> 20) + " MB" : bytes >= 10 << 10 ? (bytes >> 10) + " kB" : bytes + " bytes";
    }
}
