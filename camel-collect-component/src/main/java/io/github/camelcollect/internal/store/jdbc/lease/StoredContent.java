package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a closed set is restored from.
 *
 * @param atHand its rows, if the transaction had them. They may hold only the heads of their contents.
 * @param isInline whether those rows are in the manifest, so that the set has none in {@code collect_entry}
 * @param inMemory the set itself, if it was held in memory until it closed
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredContent(
        byte[] manifest,
        SetSize size,
        List<EntryRow> atHand,
        boolean isInline,
        @Nullable ClosedSet inMemory) {}
