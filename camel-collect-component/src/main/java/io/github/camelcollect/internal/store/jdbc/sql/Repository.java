package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables, for the length of one transaction. Reads happen at once. Writes are gathered until the commit, which runs
 * each {@link Write} once for all its rows. A method that takes many collectors asks about them all in one query, and
 * returns a function that gives the rows of each.
 */
public final class Repository {
    /** The set under which large contents wait between their upload and the commit that moves them into their own. */
    public static final UUID UPLOADS = new UUID(0, 0);

    /** The set whose entries are the ids of deleted sets that still have rows. */
    static final UUID GARBAGE = new UUID(0, 1);

    /** How much is read of a content or a manifest that is not wanted whole. */
    private static final int HEAD = 1024;

    private static final int MAX_UNION = 100;
    private static final int MAX_IDS = 1000;
    private static final String KEYS = "id, version, wake_at, opened_at, state FROM collect_key WHERE ";
    private static final String OPEN_KEYS = "SELECT " + KEYS + "collector = ? AND layout = ? AND opened_at >= ?";
    private static final String BY_AGE = " ORDER BY collector, layout, opened_at, id";
    private static final String CLOSED = "id, closed_at, available_at, claim, attempts, last_error";
    private static final String HEADED =
            "SELECT " + CLOSED + ", SUBSTRING(manifest, 1, " + HEAD + ") FROM collect_closed WHERE collector = ?";
    private static final String ENTRIES = "SELECT set_id, slot, arrived_at, OCTET_LENGTH(content), CASE WHEN"
            + " OCTET_LENGTH(content) <= ? THEN content ELSE SUBSTRING(content, 1, " + HEAD
            + ") END FROM collect_entry WHERE ";

    private static final String ORIGINS = "id, log_id, place, marks FROM collect_origin WHERE ";

    private final Supplier<Session> session;
    private final Map<Write, List<@Nullable Object[]>> writes = new EnumMap<>(Write.class);
    private EntryWrites entries = new EntryWrites();
    private long mark;

    /** A message that this transaction has sent to the database. */
    private @Nullable EntryRow lastAdded;

    public record DueKey(UUID id, long wakeAt) {}

    /** A closed set with the first bytes of its manifest. */
    @SuppressWarnings("ArrayRecordComponent")
    public record HeadedRow(ClosedRow row, byte[] head) {}

    /** The closed sets of a collector. Those that have {@code failed} before may be parked or not. */
    public record ClosedCounts(long undelivered, long parked, long failed) {}

    /** The session is asked for at each statement, so that a {@link HeadStart} can do without one until it reads. */
    Repository(Supplier<Session> session) {
        this.session = session;
    }

    /** Locks and reads those of these keys that exist. All nodes lock in one order. */
    public Map<UUID, KeyRow> lockKeys(Collection<UUID> ids) {
        session().hasLockedKeys = true;
        return byId("SELECT " + KEYS + "id IN (?) ORDER BY id FOR UPDATE", ids, this::keyRow);
    }

    public boolean hasAnyKey(Collection<UUID> ids) {
        return !queryIn("SELECT id FROM collect_key WHERE id IN (?)", ids, this::id)
                .isEmpty();
    }

    public List<KeyRow> findKey(UUID id) {
        return session().query("SELECT " + KEYS + "id = ?", this::keyRow, id);
    }

    /** A page of the keys with an open set, oldest first. */
    public List<KeyRow> findOpenKeys(Scope scope, int offset, int limit) {
        String sql = OPEN_KEYS + BY_AGE + page(offset, limit);
        return session().query(sql, this::keyRow, scope.collector(), scope.layout(), Long.MIN_VALUE);
    }

    /** The page that follows a row, even if the rows before it have gone. */
    public List<KeyRow> findOpenKeysAfter(Scope scope, KeyRow last, int limit) {
        String sql = OPEN_KEYS + " AND (opened_at > ? OR id > ?)" + BY_AGE + page(0, limit);
        return session()
                .query(
                        sql,
                        this::keyRow,
                        scope.collector(),
                        scope.layout(),
                        last.openedAt(),
                        last.openedAt(),
                        last.id());
    }

    /** The first keys that wake between two times. Between never and never are the open sets that have no time. */
    public Function<Scope, List<DueKey>> findDueKeys(List<Scope> scopes, long from, long to, int limit) {
        String sql = "id, wake_at FROM collect_key WHERE collector = ? AND layout = ? AND wake_at BETWEEN ? AND ?"
                + (from == Long.MAX_VALUE ? " AND opened_at IS NOT NULL" : "") + " ORDER BY collector, layout, wake_at"
                + page(0, limit);
        return forEach(
                scopes,
                sql,
                scope -> List.of(scope.collector(), scope.layout(), from, to),
                row -> new DueKey(id(row), row.getLong(2)));
    }

    /** How many sets are open in each layout. */
    public Function<String, List<Map.Entry<String, Long>>> countOpenKeys(List<String> collectors) {
        String sql = "layout, COUNT(opened_at) FROM collect_key WHERE collector = ? GROUP BY layout";
        return forEach(collectors, sql, List::of, row -> Map.entry(row.getString(1), row.getLong(2)));
    }

    /** The commit is a conflict if the key has a row by then. */
    public void insertKey(Scope in, KeyRow key) {
        add(
                Write.INSERT_KEY,
                key.version(),
                key.wakeAt(),
                key.openedAt(),
                key.state(),
                key.id(),
                in.collector(),
                in.layout());
    }

    /** The commit is a conflict unless the row still has its former version. */
    public void updateKey(KeyRow row, long formerVersion) {
        add(Write.UPDATE_KEY, row.version(), row.wakeAt(), row.openedAt(), row.state(), row.id(), formerVersion);
    }

    public void deleteKey(UUID id, long formerVersion) {
        add(Write.DELETE_KEY, id, formerVersion);
    }

    /** All entries of sets that are known to have few. Of a content longer than {@code maxLength}, only the head. */
    public List<EntryRow> findEntries(Collection<UUID> setIds, int maxLength) {
        return queryIn(ENTRIES + "set_id IN (?)", setIds, this::entryRow, maxLength);
    }

    /** A page of a set's entries, from a slot on. */
    public List<EntryRow> findEntries(UUID setId, long fromSlot, int limit, int maxLength) {
        String sql = ENTRIES + "set_id = ? AND slot >= ? ORDER BY set_id, slot" + page(0, limit);
        return session().query(sql, this::entryRow, maxLength, setId, fromSlot);
    }

    public Optional<EntryRow> findEntry(UUID setId, long slot, int maxLength) {
        return session().query(ENTRIES + "set_id = ? AND slot = ?", this::entryRow, maxLength, setId, slot).stream()
                .findFirst();
    }

    public List<Long> findSlots(UUID setId) {
        return session().query("SELECT slot FROM collect_entry WHERE set_id = ?", row -> row.getLong(1), setId);
    }

    /** The whole content of a row, which this transaction may be about to move. */
    public byte[] contentOf(EntryRow row) {
        EntryRow stored = entries().asStored(row);
        // Unless the key is locked, another node may have delivered the set since.
        return row.isWhole()
                ? row.content()
                : findEntry(stored.setId(), stored.slot(), Integer.MAX_VALUE)
                        .orElseThrow(DatabaseException::conflict)
                        .content();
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

    public EntryWrites entries() {
        return entries;
    }

    /** The slots and lengths of a set's first entries. */
    List<Map.Entry<Long, Integer>> findLengths(UUID setId, int limit) {
        String sql = "SELECT slot, OCTET_LENGTH(content) FROM collect_entry WHERE set_id = ? ORDER BY set_id, slot"
                + page(0, limit);
        return session().query(sql, row -> Map.entry(row.getLong(1), row.getInt(2)), setId);
    }

    void deleteUploadsBefore(long time) {
        session().update("DELETE FROM collect_entry WHERE set_id = ? AND arrived_at < ?", UPLOADS, time);
    }

    /** The first closed sets that can be leased by a time. */
    public Function<String, List<ClosedRow>> findAvailable(List<String> collectors, long time, int limit) {
        String sql = CLOSED + " FROM collect_closed WHERE collector = ? AND available_at BETWEEN 0 AND ?"
                + " ORDER BY collector, available_at" + page(0, limit);
        return forEach(collectors, sql, collector -> List.of(collector, time), this::closedRow);
    }

    public Map<UUID, ClosedRow> lockClosed(Collection<UUID> ids) {
        return closedById(ids, " ORDER BY id FOR UPDATE");
    }

    /** Leaves out the rows that others have locked. A route's transaction may keep one for as long as its node is frozen. */
    public Map<UUID, ClosedRow> lockClosedIfFree(Collection<UUID> ids) {
        return closedById(ids, " ORDER BY id FOR UPDATE" + session().dialect.skipLocked());
    }

    public Map<UUID, ClosedRow> findClosed(Collection<UUID> ids) {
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
    public List<HeadedRow> findClosed(String collector, byte[] start, int limit) {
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

    public Function<String, ClosedCounts> countClosed(List<String> collectors) {
        String sql =
                "COUNT(available_at), COUNT(*) - COUNT(available_at), COUNT(last_error) FROM collect_closed WHERE collector = ?";
        Session.RowReader<ClosedCounts> counts =
                row -> new ClosedCounts(row.getLong(1), row.getLong(2), row.getLong(3));
        return forEach(collectors, sql, List::of, counts).andThen(rows -> rows.get(0));
    }

    public void insertClosed(String collector, ClosedRow row, byte[] manifest) {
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
    public void updateClosed(ClosedRow row) {
        add(Write.UPDATE_CLOSED, row.availableAt(), row.token(), (long) row.attempts(), row.error(), row.id());
    }

    public void updateManifest(UUID id, byte[] manifest) {
        session().update("UPDATE collect_closed SET manifest = ? WHERE id = ?", manifest, id);
    }

    /** Deletes a set that is locked, and whose messages are inline. */
    public void deleteClosed(UUID id) {
        add(Write.DELETE_CLOSED, id);
    }

    /** The same for a set that is not locked. It stays if another node has leased it since. */
    public void deleteLeased(ClosedRow row) {
        add(Write.DELETE_LEASED, row.id(), row.token());
    }

    /** Deletes a set that is locked, with its entries. For those of a large set it leaves a note to the {@link EntrySweeper}. */
    public void deleteClosed(UUID id, long bytes) {
        deleteClosed(id);
        if (bytes > SetSize.PAGE_BYTES) {
            entries.insert(new EntryRow(GARBAGE, Ids.token(), 0, id.toString().getBytes(StandardCharsets.US_ASCII)));
        } else {
            entries.deleteSet(id);
        }
    }

    /** Makes every parked set available with no attempts made, and returns how many there were. */
    public int unparkAll(String collector, long time) {
        String sql =
                "UPDATE collect_closed SET available_at = ?, attempts = 0 WHERE collector = ? AND available_at IS NULL";
        return session().update(sql, time, collector);
    }

    public Map<UUID, OriginRow> findOrigins(Collection<UUID> ids) {
        return byId("SELECT " + ORIGINS + "id IN (?)", ids, this::originRow);
    }

    /** The first origins of each log that lie below a place. */
    public Function<Long, List<OriginRow>> findOriginsBelow(Map<Long, Long> placeByLog, int limit) {
        String sql = ORIGINS + "log_id = ? AND place < ? ORDER BY log_id, place" + page(0, limit);
        return forEach(
                List.copyOf(placeByLog.keySet()),
                sql,
                log -> List.of(log, Objects.requireNonNull(placeByLog.get(log))),
                this::originRow);
    }

    /** The commit is a conflict if another node has stored the same message by then. */
    public void insertOrigin(OriginRow row) {
        add(Write.INSERT_ORIGIN, row.id(), row.log(), row.place(), row.marks());
    }

    /** The commit is a conflict unless the row is still as it was. */
    public void updateOrigin(OriginRow row, OriginRow former) {
        add(Write.UPDATE_ORIGIN, row.place(), row.marks(), row.id(), former.place(), former.marks());
    }

    public void deleteOrigin(OriginRow row) {
        add(Write.DELETE_ORIGIN, row.id(), row.place());
    }

    /** The nodes of all collectors, live or not. The table is small, and has no index on the name. */
    public List<NodeRow> findNodes() {
        return session()
                .query(
                        "SELECT id, collector, layout, definition, alive_until FROM collect_node",
                        row -> NodeRow.read(
                                id(row), row.getString(2), row.getString(3), row.getString(4), row.getLong(5)));
    }

    public void insertNode(NodeRow row) {
        add(Write.INSERT_NODE, row.storedDefinition(), row.aliveUntil(), row.id(), row.collector(), row.layout());
    }

    public void updateNode(NodeRow row) {
        add(Write.UPDATE_NODE, row.storedDefinition(), row.aliveUntil(), row.id());
    }

    public void deleteNode(UUID id) {
        add(Write.DELETE_NODE, id);
    }

    /** Leaves a trace of this commit that lasts even if another node delivers its sets at once. */
    public void markCommit(UUID node) {
        mark = Ids.token();
        add(Write.MARK_COMMIT, mark, node);
    }

    /** Whether a commit on one connection could damage the database while another is changing rows, as in H2. */
    public boolean takesTurns() {
        return session().dialect.takesTurns();
    }

    /** A text as the database would give it back. */
    public String storable(String text) {
        return (String) session().dialect.parameter(text);
    }

    /** Writes what has been gathered so far, so that a large transaction need not be held in memory. */
    public void flush() {
        flush(false);
    }

    /** Takes back what has been gathered. */
    public void forgetWrites() {
        writes.clear();
        entries = new EntryWrites();
    }

    Session session() {
        return session.get();
    }

    void takeWritesOf(Repository other) {
        writes.putAll(other.writes);
        entries = other.entries;
    }

    long currentTime() {
        return session().number(session().dialect.clock());
    }

    /** Makes rows in each table, changes them and deletes them. */
    void tryEveryWrite() {
        KeyRow key = new KeyRow(Ids.next(), 1, 0, null, new byte[1]);
        ClosedRow closed = ClosedRow.available(key.id(), 0);
        byte[] content = new byte[1 << 16];
        ThreadLocalRandom.current().nextBytes(content);
        EntryRow entry = new EntryRow(key.id(), 0, 0, content);
        OriginRow origin = new OriginRow(key.id(), OriginRow.NO_LOG, 0, "");
        insertOrigin(origin);
        insertKey(new Scope("?", "?"), key);
        insertClosed("?", closed, key.state());
        entries().insert(entry);
        flush();
        updateOrigin(origin, origin);
        updateKey(key, 1);
        updateClosed(closed);
        entries().move(entry, key.id(), 1, 0);
        flush();
        deleteOrigin(origin);
        deleteKey(key.id(), 1);
        deleteClosed(key.id(), 0);
    }

    /** Says whether anything was gathered. */
    boolean commit() {
        boolean wrote = flush(true);
        session().commit();
        return wrote;
    }

    /** Whether anything would show that this transaction was committed, if its answer is lost. */
    boolean leavesTrace() {
        return mark != 0 || lastAdded != null;
    }

    /** Looks for the trace of a transaction whose answer was lost. */
    boolean findsTraceOf(Repository earlier) {
        EntryRow added = earlier.lastAdded;
        if (earlier.mark != 0
                && session().number("SELECT COUNT(*) FROM collect_node WHERE last_commit = ?", earlier.mark) > 0) {
            return true;
        }
        return added != null
                && findEntry(added.setId(), added.slot(), 0)
                        .filter(found -> found.arrivedAt() == added.arrivedAt() && found.length() == added.length())
                        .isPresent();
    }

    /** Runs one query, given from its columns on, for each subject, joined into few statements. A last column says whose each row is. */
    private <S, T> Function<S, List<T>> forEach(
            List<S> all, String query, Function<S, List<Object>> parameters, Session.RowReader<T> reader) {
        List<S> subjects = all.stream().distinct().toList();
        Map<S, List<T>> answers = new HashMap<>();
        Function<S, List<T>> rowsOf = subject -> answers.computeIfAbsent(subject, unused -> new ArrayList<>());
        for (int first = 0; first < subjects.size(); first += MAX_UNION) {
            StringJoiner sql = new StringJoiner(" UNION ALL ");
            List<Object> values = new ArrayList<>();
            for (int i = first; i < Math.min(first + MAX_UNION, subjects.size()); i++) {
                sql.add("(SELECT " + query.replace(" FROM ", ", " + i + " AS subject FROM ") + ")");
                values.addAll(parameters.apply(subjects.get(i)));
            }
            session()
                    .query(
                            sql.toString(),
                            row -> rowsOf.apply(subjects.get(row.getInt("subject")))
                                    .add(reader.read(row)),
                            values.toArray());
        }
        return rowsOf;
    }

    private void add(Write write, @Nullable Object... row) {
        writes.computeIfAbsent(write, unused -> new ArrayList<>()).add(row);
    }

    private boolean flush(boolean commitIsNext) {
        EntryRow added = entries.writeTo(this::add);
        lastAdded = added == null ? lastAdded : added;
        boolean any = !writes.isEmpty();
        if (any) {
            session().dialect.write(session(), writes, commitIsNext);
        }
        forgetWrites();
        return any;
    }

    /** Runs a query whose last parameter, written as {@code IN (?)}, is a list of ids. A long list takes several statements. */
    private <T> List<T> queryIn(String sql, Collection<UUID> ids, Session.RowReader<T> reader, Object... earlier) {
        List<UUID> sorted = ids.stream().distinct().sorted(Ids.ROW_ORDER).toList();
        List<T> rows = new ArrayList<>();
        for (int first = 0; first < sorted.size(); first += MAX_IDS) {
            List<Object> parameters = new ArrayList<>(List.of(earlier));
            String oneOf = session()
                    .dialect
                    .oneOf(session(), sorted.subList(first, Math.min(first + MAX_IDS, sorted.size())), parameters);
            rows.addAll(session().query(sql.replace("IN (?)", oneOf), reader, parameters.toArray()));
        }
        return rows;
    }

    private <T> Map<UUID, T> byId(String sql, Collection<UUID> ids, Session.RowReader<T> reader) {
        return queryIn(sql, ids, row -> Map.entry(id(row), reader.read(row))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private String page(int offset, int limit) {
        return session().dialect.page(offset, limit);
    }

    private UUID id(ResultSet row) throws SQLException {
        return session().dialect.id(row, 1);
    }

    private KeyRow keyRow(ResultSet row) throws SQLException {
        return new KeyRow(id(row), row.getLong(2), row.getLong(3), row.getObject(4, Long.class), row.getBytes(5));
    }

    private EntryRow entryRow(ResultSet row) throws SQLException {
        return new EntryRow(id(row), row.getLong(2), row.getLong(3), row.getInt(4), row.getBytes(5));
    }

    private ClosedRow closedRow(ResultSet row) throws SQLException {
        return new ClosedRow(
                id(row), row.getLong(2), row.getObject(3, Long.class), row.getLong(4), row.getInt(5), row.getString(6));
    }

    private OriginRow originRow(ResultSet row) throws SQLException {
        return new OriginRow(id(row), row.getLong(2), row.getLong(3), row.getString(4));
    }

    private HeadedRow headedRow(ResultSet row) throws SQLException {
        return new HeadedRow(closedRow(row), row.getBytes(7));
    }
}
