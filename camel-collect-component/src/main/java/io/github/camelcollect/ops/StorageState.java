package io.github.camelcollect.ops;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.store.jdbc.Backlog;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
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
        boolean up, @Nullable Long undelivered, @Nullable Long parked, List<String> otherNodes) {

    /** Null for a collector that keeps its sets in memory. */
    static @Nullable StorageState of(Collector collector) {
        JdbcStore database = collector.storage();
        if (database == null) {
            return null;
        }
        try {
            Backlog backlog = database.backlog();
            return new StorageState(true, backlog.undelivered(), backlog.parkedCount(), database.disagreements());
        } catch (CollectException down) {
            return new StorageState(false, null, null, database.disagreements());
        }
    }
}
