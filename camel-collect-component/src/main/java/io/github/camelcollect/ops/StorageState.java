package io.github.camelcollect.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collector's database. The counts are of all nodes, and are null while it is down.
 *
 * @param undelivered completed sets that are in a route, or wait to be delivered for the first time or again
 * @param parked sets that are delivered no more until they are replayed
 * @param otherNodes the modes and wires of live nodes that disagree with this one
 */
public record StorageState(
        boolean up, @Nullable Long undelivered, @Nullable Long parked, List<String> otherNodes) {}
