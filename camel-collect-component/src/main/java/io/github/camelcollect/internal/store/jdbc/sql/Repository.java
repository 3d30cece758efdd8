package io.github.camelcollect.internal.store.jdbc.sql;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables, for the length of one transaction. Reads happen at once. Writes are gathered until the commit, which runs
 * each {@link Write} once for all its rows. A method that takes many collectors asks about them all in one query, and
 * gives an answer for each, in their order.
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

    private final Session session;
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

    Repository(Session session) {
        this.session = session;
    }

    /** Locks and reads those of these keys that exist. All nodes lock in one order. */
    public List<KeyRow> lockKeys(Collection<UUID> ids) {
        session.hasLockedKeys = true;
        return queryIn("SELECT " + KEYS + "id IN (?) ORDER BY id FOR UPDATE", ids, this::keyRow);
    }

    public List<KeyRow> findKey(UUID id) {
        return session.query("SELECT " + KEYS + "id = ?", this::keyRow, id);
    }

    /** A page of the keys with an open set, oldest first. */
    public List<KeyRow> findOpenKeys(Scope scope, int offset, int limit) {
        return session.query(
                OPEN_KEYS + BY_AGE + page(offset, limit),
                this::keyRow,
                scope.collector(),
                scope.layout(),
                Long.MIN_VALUE);
    }

    /** The page that follows a row, even if the rows before it have gone. */
    public List<KeyRow> findOpenKeysAfter(Scope scope, KeyRow last, int limit) {
        String sql = OPEN_KEYS + " AND (opened_at > ? OR id > ?)" + BY_AGE + page(0, limit);
        return session.query(
                sql, this::keyRow, scope.collector(), scope.layout(), last.openedAt(), last.openedAt(), last.id());
    }

    /** The first keys that are due by a time. */
    public List<List<DueKey>> findDueKeys(List<Scope> scopes, long time, int limit) {
        return forEach(
                scopes,
                "id, wake_at",
                "collect_key WHERE collector = ? AND layout = ? AND wake_at <= ? ORDER BY collector, layout, wake_at"
                        + page(0, limit),
                scope -> List.of(scope.collector(), scope.layout(), time),
                row -> new DueKey(id(row), row.getLong(2)));
    }

    /** Some of the keys whose open set is never due. */
    public List<List<UUID>> findUntimedKeys(List<Scope> scopes, int limit) {
        return forEach(
                scopes,
                "id",
                "collect_key WHERE collector = ? AND layout = ? AND wake_at = ? AND opened_at IS NOT NULL"
                        + page(0, limit),
                scope -> List.of(scope.collector(), scope.layout(), Long.MAX_VALUE),
                this::id);
    }

    /** How many sets are open, by layout. */
    public List<Map<String, Long>> countOpenKeys(List<String> collectors) {
        return forEach(
                        collectors,
                        "layout, COUNT(opened_at)",
                        "collect_key WHERE collector = ? GROUP BY layout",
                        List::of,
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .map(counts -> counts.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
                .toList();
    }

    /** The commit is a conflict if the key has a row by then. */
    public void insertKey(Scope scope, KeyRow row) {
        add(
                Write.INSERT_KEY,
                row.version(),
                row.wakeAt(),
                row.openedAt(),
                row.state(),
                row.id(),
                scope.collector(),
                scope.layout());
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
        return session.query(sql, this::entryRow, maxLength, setId, fromSlot);
    }

    public Optional<EntryRow> findEntry(UUID setId, long slot, int maxLength) {
        return session.query(ENTRIES + "set_id = ? AND slot = ?", this::entryRow, maxLength, setId, slot).stream()
                .findFirst();
    }

    public List<Long> findSlots(UUID setId) {
        return session.query("SELECT slot FROM collect_entry WHERE set_id = ?", row -> row.getLong(1), setId);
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

    public Map<UUID, SetSize> findSizes(Collection<UUID> setIds) {
        String sql =
                "SELECT set_id, COUNT(NULLIF(OCTET_LENGTH(content), 0)), SUM(OCTET_LENGTH(content)) FROM collect_entry WHERE set_id IN (?) GROUP BY set_id";
        return byId(sql, setIds, row -> new SetSize(row.getLong(2), row.getLong(3)));
    }

    public EntryWrites entries() {
        return entries;
    }

    /** The slots and lengths of a set's first entries. */
    List<Map.Entry<Long, Integer>> findLengths(UUID setId, int limit) {
        String sql = "SELECT slot, OCTET_LENGTH(content) FROM collect_entry WHERE set_id = ? ORDER BY set_id, slot"
                + page(0, limit);
        return session.query(sql, row -> Map.entry(row.getLong(1), row.getInt(2)), setId);
    }

    void deleteUploadsBefore(long time) {
        session.update("DELETE FROM collect_entry WHERE set_id = ? AND arrived_at < ?", UPLOADS, time);
    }

    /** The first closed sets that can be claimed by a time. */
    public List<List<ClosedRow>> findAvailable(List<String> collectors, long time, int limit) {
        return forEach(
                collectors,
                CLOSED,
                "collect_closed WHERE collector = ? AND available_at BETWEEN 0 AND ? ORDER BY collector, available_at"
                        + page(0, limit),
                collector -> List.of(collector, time),
                this::closedRow);
    }

    public Map<UUID, ClosedRow> lockClosed(Collection<UUID> ids) {
        return byId(
                "SELECT " + CLOSED + " FROM collect_closed WHERE id IN (?) ORDER BY id FOR UPDATE",
                ids,
                this::closedRow);
    }

    public Optional<HeadedRow> lockParked(String collector, UUID id) {
        return session
                .query(HEADED + " AND id = ? AND available_at IS NULL FOR UPDATE", this::headedRow, collector, id)
                .stream()
                .findFirst();
    }

    public Map<UUID, byte[]> findManifests(Collection<UUID> ids) {
        return byId("SELECT id, manifest FROM collect_closed WHERE id IN (?)", ids, row -> row.getBytes(2));
    }

    /** A page of the parked sets, oldest first. */
    public List<HeadedRow> findParked(String collector, int offset, int limit) {
        return session.query(
                HEADED + " AND available_at IS NULL ORDER BY closed_at" + page(offset, limit),
                this::headedRow,
                collector);
    }

    /** The oldest closed sets whose manifest starts with these bytes. */
    public List<HeadedRow> findClosed(String collector, byte[] start, int limit) {
        String sql = HEADED + " AND SUBSTRING(manifest, 1, ?) = ? ORDER BY closed_at" + page(0, limit);
        return session.query(sql, this::headedRow, collector, start.length, start);
    }

    public List<ClosedCounts> countClosed(List<String> collectors) {
        return forEach(
                        collectors,
                        "COUNT(available_at), COUNT(*), COUNT(last_error)",
                        "collect_closed WHERE collector = ?",
                        List::of,
                        row -> new ClosedCounts(row.getLong(1), row.getLong(2) - row.getLong(1), row.getLong(3)))
                .stream()
                .map(rows -> rows.get(0))
                .toList();
    }

    public void insertClosed(String collector, ClosedRow row, byte[] manifest) {
        add(
                Write.INSERT_CLOSED,
                row.availableAt(),
                row.claim(),
                (long) row.attempts(),
                row.error(),
                row.id(),
                collector,
                row.closedAt(),
                manifest);
    }

    /** For a row that is locked. */
    public void updateClosed(ClosedRow row) {
        add(Write.UPDATE_CLOSED, row.availableAt(), row.claim(), (long) row.attempts(), row.error(), row.id());
    }

    public void updateManifest(UUID id, byte[] manifest) {
        session.update("UPDATE collect_closed SET manifest = ? WHERE id = ?", manifest, id);
    }

    /** Deletes a set that is locked, with its entries. */
    public void deleteClosed(UUID id) {
        add(Write.DELETE_CLOSED, id);
        entries().deleteSet(id);
    }

    /** Deletes a set that is locked, and leaves a note of its entries for the {@link EntrySweeper}. */
    public void deleteLargeClosed(UUID id) {
        add(Write.DELETE_CLOSED, id);
        entries().insert(new EntryRow(GARBAGE, Ids.token(), 0, id.toString().getBytes(StandardCharsets.US_ASCII)));
    }

    /** Makes every parked set available with no attempts made, and returns how many there were. */
    public int unparkAll(String collector, long time) {
        return session.update(
                "UPDATE collect_closed SET available_at = ?, attempts = 0 WHERE collector = ? AND available_at IS NULL",
                time,
                collector);
    }

    /** The rows of these collectors' nodes, live or not. */
    public List<List<NodeRow>> findNodes(List<String> collectors) {
        // The table has no index on the name, and is small.
        Map<String, List<NodeRow>> all = session
                .query(
                        "SELECT id, layout, definition, alive_until, collector FROM collect_node",
                        row -> Map.entry(
                                row.getString(5),
                                new NodeRow(id(row), row.getString(2), row.getString(3), row.getLong(4))))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return collectors.stream()
                .map(name -> all.getOrDefault(storable(name), List.of()))
                .toList();
    }

    public void insertNode(String collector, NodeRow row) {
        add(Write.INSERT_NODE, row.definition(), row.aliveUntil(), row.id(), collector, row.layout());
    }

    public void updateNode(NodeRow row) {
        add(Write.UPDATE_NODE, row.definition(), row.aliveUntil(), row.id());
    }

    public void deleteNode(UUID id) {
        add(Write.DELETE_NODE, id);
    }

    /** Leaves a trace of this commit that lasts even if another node delivers its sets at once. */
    public void markCommit(UUID node) {
        mark = Ids.token();
        add(Write.MARK_COMMIT, mark, node);
    }

    /** A text as the database would give it back. */
    public String storable(String text) {
        return (String) session.dialect.parameter(text);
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

    long currentTime() {
        return session.number(session.dialect.clock());
    }

    /** Makes rows in each table, changes them and deletes them. */
    void tryEveryWrite() {
        KeyRow key = new KeyRow(Ids.next(), 1, 0, null, new byte[1]);
        ClosedRow closed = ClosedRow.unclaimed(key.id(), 0);
        byte[] content = new byte[1 << 16];
        ThreadLocalRandom.current().nextBytes(content);
        EntryRow entry = new EntryRow(key.id(), 0, 0, content);
        insertKey(new Scope("?", "?"), key);
        insertClosed("?", closed, key.state());
        entries().insert(entry);
        flush();
        updateKey(key, 1);
        updateClosed(closed);
        entries().move(entry, key.id(), 1, 0);
        flush();
        deleteKey(key.id(), 1);
        deleteClosed(key.id());
    }

    /** Says whether anything was gathered. */
    boolean commit() {
        boolean wrote = flush(true);
        session.commit();
        return wrote;
    }

    /** What shows that this transaction was committed, if its answer is lost. Null if nothing would. */
    @Nullable
    Predicate<Repository> evidence() {
        EntryRow added = lastAdded;
        if (mark == 0 && added == null) {
            return null;
        }
        return later ->
                (mark != 0 && later.session.number("SELECT COUNT(*) FROM collect_node WHERE last_commit = ?", mark) > 0)
                        || (added != null
                                && later.findEntry(added.setId(), added.slot(), 0)
                                        .filter(found -> found.arrivedAt() == added.arrivedAt()
                                                && found.length() == added.length())
                                        .isPresent());
    }

    /** Runs one query for each subject, joined into few statements. A last column says whose each row is. */
    private <S, T> List<List<T>> forEach(
            List<S> subjects,
            String columns,
            String from,
            Function<S, List<Object>> parameters,
            Session.RowReader<T> reader) {
        List<List<T>> answers =
                Stream.<List<T>>generate(ArrayList::new).limit(subjects.size()).toList();
        for (int first = 0; first < subjects.size(); first += MAX_UNION) {
            int end = Math.min(first + MAX_UNION, subjects.size());
            String sql = IntStream.range(first, end)
                    .mapToObj(i -> "(SELECT " + columns + ", " + i + " AS subject FROM " + from + ")")
                    .collect(Collectors.joining(" UNION ALL "));
            Object[] values = subjects.subList(first, end).stream()
                    .map(parameters)
                    .flatMap(List::stream)
                    .toArray();
            session.query(sql, row -> answers.get(row.getInt("subject")).add(reader.read(row)), values);
        }
        return answers;
    }

    private void add(Write write, @Nullable Object... row) {
        writes.computeIfAbsent(write, unused -> new ArrayList<>()).add(row);
    }

    private boolean flush(boolean commitIsNext) {
        EntryRow added = entries.writeTo(this::add);
        lastAdded = added == null ? lastAdded : added;
        boolean any = !writes.isEmpty();
        if (any) {
            session.dialect.write(session, writes, commitIsNext);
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
            String oneOf = session.dialect.oneOf(
                    session, sorted.subList(first, Math.min(first + MAX_IDS, sorted.size())), parameters);
            rows.addAll(session.query(sql.replace("IN (?)", oneOf), reader, parameters.toArray()));
        }
        return rows;
    }

    private <T> Map<UUID, T> byId(String sql, Collection<UUID> ids, Session.RowReader<T> reader) {
        return queryIn(sql, ids, row -> Map.entry(id(row), reader.read(row))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private String page(int offset, int limit) {
        return session.dialect.page(offset, limit);
    }

    private UUID id(ResultSet row) throws SQLException {
        return session.dialect.id(row, 1);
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

    private HeadedRow headedRow(ResultSet row) throws SQLException {
        return new HeadedRow(closedRow(row), row.getBytes(7));
    }
}
