package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The large values that a collector's messages refer to without having copied them. All the parts of a split may inherit one header
 * of a megabyte, so each such value is counted once, for as long as any message has it.
 */
public final class SharedValues {
    static final int MIN_BYTES = 4 << 10;

    public final String collector;
    public final MemoryBudget.Account account;

    private final IdentityHashMap<Object, RefCount> users = new IdentityHashMap<>();

    public SharedValues(String collector, MemoryBudget.Account account) {
        this.collector = collector;
        this.account = account;
    }

    /** Counts the value until the caller releases it. */
    synchronized RefCount count(Object value, long bytes) {
        RefCount known = users.get(value);
        if (known == null || !known.retain()) {
            known = new RefCount(() -> forget(value, bytes));
            users.put(value, known);
            account.add(bytes);
        }
        return known;
    }

    synchronized boolean counts(@Nullable Object value) {
        return users.containsKey(value);
    }

    /** If the value has just been counted anew, it is only counted once more. */
    private synchronized void forget(Object value, long bytes) {
        users.remove(value);
        account.add(-bytes);
    }
}
