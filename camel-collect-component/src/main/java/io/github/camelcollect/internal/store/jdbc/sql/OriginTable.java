package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;

/** The statements on {@code collect_origin}, by which a message that comes again is known. */
public final class OriginTable extends Table {
    private static final String ORIGINS = "id, log_id, place, marks FROM collect_origin WHERE ";

    OriginTable(Repository repository) {
        super(repository);
    }

    public Map<UUID, OriginRow> find(Collection<UUID> ids) {
        return byId("SELECT " + ORIGINS + "id IN (?)", ids, this::originRow);
    }

    /** The first origins of each log that lie below a place. */
    public Function<Long, List<OriginRow>> findBelow(Map<Long, Long> placeByLog, int limit) {
        String sql = ORIGINS + "log_id = ? AND place < ? ORDER BY log_id, place" + page(0, limit);
        return forEach(
                List.copyOf(placeByLog.keySet()),
                sql,
                log -> List.of(log, Objects.requireNonNull(placeByLog.get(log))),
                this::originRow);
    }

    /** The commit is a conflict if another node has stored the same message by then. */
    public void insert(OriginRow row) {
        add(Write.INSERT_ORIGIN, row.id(), row.log(), row.place(), row.marks());
    }

    /** The commit is a conflict unless the row is still as it was. */
    public void update(OriginRow row, OriginRow former) {
        add(Write.UPDATE_ORIGIN, row.place(), row.marks(), row.id(), former.place(), former.marks());
    }

    public void delete(OriginRow row) {
        add(Write.DELETE_ORIGIN, row.id(), row.place());
    }

    private OriginRow originRow(ResultSet row) throws SQLException {
        return new OriginRow(id(row), row.getLong(2), row.getLong(3), row.getString(4));
    }
}
