package io.github.camelcollect.internal.engine;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The option {@code maxMemory}: how many bytes of the heap the messages in a component's collectors may take. */
public final class MemoryBudget {
    /** A route needs as much again to combine a batch of this size, and the application needs the rest. */
    public static final long DEFAULT_LIMIT = Runtime.getRuntime().maxMemory() / 3;

    private final AtomicLong held = new AtomicLong();
    private final LongSupplier limit;

    /** One collector's part of the budget. */
    public final class Account {
        private final AtomicLong own = new AtomicLong();

        public long held() {
            return own.get();
        }

        /** That of the whole budget. */
        public long limit() {
            return MemoryBudget.this.limit();
        }

        void add(long bytes) {
            own.addAndGet(bytes);
            held.addAndGet(bytes);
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
        return held.get();
    }

    /** A size for people to read, as in {@code 85 MB}. */
    public static String print(long bytes) {
        return bytes >= 10 << 20 ? (bytes >> 20) + " MB" : bytes >= 10 << 10 ? (bytes >> 10) + " kB" : bytes + " bytes";
    }
}
