package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code collect_key}.
 *
 * @param version changes with every write, to a random number
 * @param wakeAt no later than the set is due or the key is forgotten
 * @param openedAt null if the key is only remembered
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeyRow(
        UUID id, long version, long wakeAt, @Nullable Long openedAt, byte[] state) {}
