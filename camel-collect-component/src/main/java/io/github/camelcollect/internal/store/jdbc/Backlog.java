package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.TextKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The closed sets of a collector that are not yet delivered, as an operator sees them. */
public final class Backlog {
    private static final String PARKED = " WHERE collector = ? AND available_at IS NULL";
    private static final String REPLAY = "UPDATE collect_closed SET available_at = ?, attempts = 0" + PARKED;

    private final Database database;
    private final String collector;
    private final LongConsumer alarm;

    /** A set that is delivered no more until it is replayed. */
    public record Parked(
            String id,
            @Nullable String key,
            int size,
            String completedBy,
            Instant closedAt,
            int attempts,
            String error) {}

    Backlog(Database database, String collector, LongConsumer alarm) {
        this.database = database;
        this.collector = collector;
        this.alarm = alarm;
    }

    /** How many sets are being delivered or wait to be, on any node. */
    public long undelivered() {
        return database.call(session ->
                session.number("SELECT COUNT(available_at) FROM collect_closed WHERE collector = ?", collector));
    }

    public long parkedCount() {
        return database.call(session -> session.number("SELECT COUNT(*) FROM collect_closed" + PARKED, collector));
    }

    /** A page of the parked sets, oldest first. */
    public List<Parked> parked(int offset, int limit) {
        String sql = "SELECT id, manifest, closed_at, attempts, last_error FROM collect_closed" + PARKED
                + " ORDER BY closed_at LIMIT ? OFFSET ?";
        return database.call(session -> session.query(sql, Backlog::read, collector, limit, offset));
    }

    /** Gives a parked set all its attempts again, and says whether there was one with this id. */
    public boolean replay(String id) {
        return replayWhere(" AND CAST(id AS VARCHAR) = ?", database.now(), collector, normal(id)) > 0;
    }

    public int replayAll() {
        return replayWhere("", database.now(), collector);
    }

    /** Deletes a parked set for good, and says whether there was one with this id. */
    public boolean delete(String id) {
        return database.call(session -> {
            session.begin();
            boolean found = session.update(
                            "DELETE FROM collect_closed" + PARKED + " AND CAST(id AS VARCHAR) = ?",
                            collector,
                            normal(id))
                    > 0;
            if (found) {
                session.update(Writes.Sql.DELETE_SET.text, UUID.fromString(normal(id)));
            }
            return found;
        });
    }

    private int replayWhere(String condition, Object... parameters) {
        int replayed = database.call(session -> session.update(REPLAY + condition, parameters));
        alarm.accept(database.now());
        return replayed;
    }

    private static String normal(String id) {
        return LogText.printable(id).strip().toLowerCase(Locale.ROOT);
    }

    private static Parked read(ResultSet row) throws SQLException {
        Manifest.Heading heading = Manifest.Heading.read(new Input(row.getBytes(2)));
        Instant closedAt = Instant.EPOCH.plus(row.getLong(3), ChronoUnit.MICROS);
        return new Parked(
                row.getString(1),
                new TextKey(heading.key()).text(),
                heading.size(),
                heading.completedBy().label(),
                closedAt,
                row.getInt(4),
                row.getString(5));
    }
}
