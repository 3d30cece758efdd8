package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.MemoryBudget;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The large values that a collector's messages refer to without having copied them. All the parts of a split may inherit
 * one header of a megabyte, so each such value is counted once, for as long as any message has it.
 */
public final class SharedValues {
    static final int MIN_BYTES = 4 << 10;

    private final String collector;
    private final MemoryBudget.Account account;
    private final IdentityHashMap<Object, Hold> holds = new IdentityHashMap<>();

    public SharedValues(String collector, MemoryBudget.Account account) {
        this.collector = collector;
        this.account = account;
    }

    String collector() {
        return collector;
    }

    /** A hold on the value, which the caller must release; null if the value is too small to be worth one. */
    @Nullable
    Hold hold(Object value, long bytes) {
        if (bytes < MIN_BYTES) {
            return null;
        }
        synchronized (this) {
            Hold hold = holds.get(value);
            if (hold == null || !hold.retain()) {
                hold = new Hold(() -> forget(value));
                hold.weigh(bytes);
                hold.chargeTo(account);
                holds.put(value, hold);
            }
            return hold;
        }
    }

    /** Should a new hold on the value have just begun, the value is only counted once more. */
    private synchronized void forget(Object value) {
        holds.remove(value);
    }
}
