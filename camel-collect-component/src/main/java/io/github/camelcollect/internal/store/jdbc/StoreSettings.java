package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.store.jdbc.lease.RedeliveryPolicy;
import java.util.function.LongSupplier;

/**
 * What a {@link JdbcStore} runs by.
 *
 * @param maxHeap how many bytes of the heap one set may take when it is read back. One that needs more is parked.
 */
public record StoreSettings(
        String collector,
        Mode mode,
        WireIds wireIds,
        EntryCodec codec,
        RedeliveryPolicy policy,
        MemoryBudget budget,
        LongSupplier maxHeap) {}
