package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** The statements on {@code collect_closed}, which has the sets that wait to be delivered or are parked. */
public final class ClosedTable extends Table {
    private static final String CLOSED = "id, closed_at, available_at, claim, attempts, last_error";
    private static final String HEADED =
            "SELECT " + CLOSED + ", SUBSTRING(manifest, 1, " + HEAD + ") FROM collect_closed WHERE collector = ?";

    /** A closed set with the first bytes of its manifest. */
    @SuppressWarnings("ArrayRecordComponent")
    public record HeadedRow(ClosedRow row, byte[] head) {}

    /** The closed sets of a collector. Those that have {@code failed} before may be parked or not. */
    public record ClosedCounts(long undelivered, long parked, long failed) {}

    ClosedTable(Repository repository) {
        super(repository);
    }

    /** The sizes of closed sets. One that has no rows may have its messages inline, and goes by the length of its manifest. */
    public Map<UUID, SetSize> findSizes(Collection<UUID> setIds) {
        String ofRows =
                "SELECT set_id, COUNT(NULLIF(OCTET_LENGTH(content), 0)), SUM(OCTET_LENGTH(content)) FROM collect_entry WHERE set_id IN (?) GROUP BY set_id";
        String ofManifests = "SELECT id, OCTET_LENGTH(manifest) FROM collect_closed WHERE id IN (?)";
        Map<UUID, SetSize> sizes = byId(ofManifests, setIds, row -> SetSize.ofInline(row.getLong(2)));
        sizes.putAll(byId(ofRows, setIds, row -> new SetSize(row.getLong(2), row.getLong(3))));
        return sizes;
    }

    /** The first closed sets that can be leased by a time. */
    public Function<String, List<ClosedRow>> findAvailable(List<String> collectors, long time, int limit) {
        String sql = CLOSED + " FROM collect_closed WHERE collector = ? AND available_at BETWEEN 0 AND ?"
                + " ORDER BY collector, available_at" + page(0, limit);
        return forEach(collectors, sql, collector -> List.of(collector, time), this::closedRow);
    }

    public Map<UUID, ClosedRow> lock(Collection<UUID> ids) {
        return closedById(ids, " ORDER BY id FOR UPDATE");
    }

    /** Leaves out the rows that others have locked. A route's transaction may keep one for as long as its node is frozen. */
    public Map<UUID, ClosedRow> lockIfFree(Collection<UUID> ids) {
        return closedById(ids, " ORDER BY id FOR UPDATE" + session().dialect.skipLocked());
    }

    public Map<UUID, ClosedRow> find(Collection<UUID> ids) {
        return closedById(ids, "");
    }

    private Map<UUID, ClosedRow> closedById(Collection<UUID> ids, String locking) {
        return byId("SELECT " + CLOSED + " FROM collect_closed WHERE id IN (?)" + locking, ids, this::closedRow);
    }

    public Optional<HeadedRow> lockParked(String collector, UUID id) {
        String sql = HEADED + " AND id = ? AND available_at IS NULL FOR UPDATE";
        return session().query(sql, this::headedRow, collector, id).stream().findFirst();
    }

    public Map<UUID, byte[]> findManifests(Collection<UUID> ids) {
        return byId("SELECT id, manifest FROM collect_closed WHERE id IN (?)", ids, row -> row.getBytes(2));
    }

    /** A page of the parked sets, oldest first. */
    public List<HeadedRow> findParked(String collector, int offset, int limit) {
        String sql = HEADED + " AND available_at IS NULL ORDER BY closed_at" + page(offset, limit);
        return session().query(sql, this::headedRow, collector);
    }

    /** The oldest closed sets whose manifest starts with these bytes. */
    public List<HeadedRow> findStartingWith(String collector, byte[] start, int limit) {
        String sql = HEADED + " AND SUBSTRING(manifest, 1, ?) = ? ORDER BY closed_at" + page(0, limit);
        return session().query(sql, this::headedRow, collector, start.length, start);
    }

    /** The oldest unparked sets whose manifest starts with these bytes, and that have failed or are under no lease. */
    public List<ClosedRow> findHeldUp(String collector, byte[] start, int limit) {
        String sql = "SELECT " + CLOSED + " FROM collect_closed WHERE collector = ? AND available_at >= 0"
                + " AND (claim = 0 OR last_error IS NOT NULL) AND SUBSTRING(manifest, 1, ?) = ? ORDER BY closed_at"
                + page(0, limit);
        return session().query(sql, this::closedRow, collector, start.length, start);
    }

    /** The sets that have failed, and are in a pause or under a lease at this time. */
    public Function<String, List<HeadedRow>> findRetried(List<String> collectors, long time, int limit) {
        String sql = HEADED.substring("SELECT ".length()) + " AND available_at > ? AND last_error IS NOT NULL"
                + page(0, limit);
        return forEach(collectors, sql, collector -> List.of(collector, time), this::headedRow);
    }

    public Function<String, ClosedCounts> count(List<String> collectors) {
        String sql =
                "COUNT(available_at), COUNT(*) - COUNT(available_at), COUNT(last_error) FROM collect_closed WHERE collector = ?";
        Session.RowReader<ClosedCounts> counts =
                row -> new ClosedCounts(row.getLong(1), row.getLong(2), row.getLong(3));
        return forEach(collectors, sql, List::of, counts).andThen(rows -> rows.get(0));
    }

    public void insert(String collector, ClosedRow row, byte[] manifest) {
        add(
                Write.INSERT_CLOSED,
                row.availableAt(),
                row.token(),
                (long) row.attempts(),
                row.error(),
                row.id(),
                collector,
                row.closedAt(),
                manifest);
    }

    /** For a row that is locked. */
    public void update(ClosedRow row) {
        add(Write.UPDATE_CLOSED, row.availableAt(), row.token(), (long) row.attempts(), row.error(), row.id());
    }

    public void updateManifest(UUID id, byte[] manifest) {
        session().update("UPDATE collect_closed SET manifest = ? WHERE id = ?", manifest, id);
    }

    /** Deletes a set that is locked, and whose messages are inline. */
    public void delete(UUID id) {
        add(Write.DELETE_CLOSED, id);
    }

    /** The same for a set that is not locked. It stays if another node has leased it since. */
    public void deleteLeased(ClosedRow row) {
        add(Write.DELETE_LEASED, row.id(), row.token());
    }

    /** Deletes a set that is locked, with its entries. For those of a large set it leaves a note to the {@link EntrySweeper}. */
    public void delete(UUID id, long bytes) {
        delete(id);
        if (bytes > SetSize.PAGE_BYTES) {
            repository.entries.writes.insert(new EntryRow(
                    EntryTable.GARBAGE, Ids.token(), 0, id.toString().getBytes(StandardCharsets.US_ASCII)));
        } else {
            repository.entries.writes.deleteSet(id);
        }
    }

    /** Makes every parked set available with no attempts made, and returns how many there were. */
    public int unparkAll(String collector, long time) {
        String sql =
                "UPDATE collect_closed SET available_at = ?, attempts = 0 WHERE collector = ? AND available_at IS NULL";
        return session().update(sql, time, collector);
    }

    private ClosedRow closedRow(ResultSet row) throws SQLException {
        return new ClosedRow(
                id(row), row.getLong(2), row.getObject(3, Long.class), row.getLong(4), row.getInt(5), row.getString(6));
    }

    private HeadedRow headedRow(ResultSet row) throws SQLException {
        return new HeadedRow(closedRow(row), row.getBytes(7));
    }
}
