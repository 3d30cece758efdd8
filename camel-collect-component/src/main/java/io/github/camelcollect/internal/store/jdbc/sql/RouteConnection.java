package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The statements that run in the transaction of a collector's route. Its connection is the application's, so no setting is changed. */
public final class RouteConnection {
    private static final String ELSEWHERE = "its transaction is on another database or schema";

    /** PostgreSQL's state for any statement after one that has failed. */
    private static final String ABORTED = "25P02";

    private final DataSource lender;

    private interface Execution {
        boolean findsRow(Connection connection, Dialect dialect) throws SQLException;
    }

    /** @param lender lends the connection of the current thread's transaction */
    public RouteConnection(DataSource lender) {
        this.lender = lender;
    }

    /** Whether a statement failed because its row has changed since the transaction's snapshot. */
    public static boolean isConflict(@Nullable Throwable failure) {
        return failure instanceof DatabaseException e && e.kind == Kind.CONFLICT;
    }

    /** Whether a statement was refused because an earlier one had failed. */
    public static boolean wasAborted(Throwable failure) {
        return failure.getCause() instanceof SQLException cause && ABORTED.equals(cause.getSQLState());
    }

    /** Like {@link #keepOnly}, this says whether the row still had this token. */
    public boolean markDelivered(UUID set, long token) {
        return update("claim = " + ClosedRow.DELIVERED + ", last_error = NULL", set, token);
    }

    /** Leaves only some of a set's messages, and counts its token up. */
    public boolean keepOnly(byte[] manifest, UUID set, long token) {
        return run((connection, dialect) -> {
            try (PreparedStatement statement = connection.prepareStatement(
                    "UPDATE collect_closed SET claim = claim + 1, manifest = ? WHERE id = ? AND claim = ?")) {
                statement.setBytes(1, manifest);
                statement.setObject(2, dialect.parameter(set));
                statement.setLong(3, token);
                return statement.executeUpdate() > 0;
            }
        });
    }

    public void lock(UUID set, long token) {
        var unused = update("claim = claim", set, token);
    }

    /**
     * Why this connection cannot remove the sets of a database, or null if it can. URLs and pools do not tell, as one database may
     * have several. So a row with a new id is written on the collector's connection, and looked for on this one.
     */
    public @Nullable String whyNotOn(Database database) {
        NodeRow probe = new NodeRow(Ids.next(), "?", "?", "", 0, 0);
        database.transfers.run(repository -> repository.nodes.insert(probe));
        try {
            if (!seesNode(probe.id())) {
                return ELSEWHERE;
            }
            lock(probe.id(), 0);
            return null;
        } catch (UnusableDatabaseException otherProduct) {
            return ELSEWHERE;
        } catch (DatabaseException e) {
            return switch (e.kind) {
                case MISSING_TABLE -> ELSEWHERE;
                case DENIED, READ_ONLY -> "its transaction may not change collect_closed";
                case CONFLICT, OTHER -> throw e;
            };
        } finally {
            database.transfers.run(repository -> repository.nodes.delete(probe.id()));
        }
    }

    private boolean seesNode(UUID id) {
        return run((connection, dialect) -> {
            try (Statement statement = connection.createStatement()) {
                return statement
                        .executeQuery("SELECT 1 FROM collect_node WHERE id = " + dialect.literal(id))
                        .next();
            }
        });
    }

    /** This is not prepared. PostgreSQL would keep a plan from when the table was empty, and scan it for each set of a backlog. */
    private boolean update(String changes, UUID set, long token) {
        return run((connection, dialect) -> {
            String sql = "UPDATE collect_closed SET " + changes + " WHERE id = " + dialect.literal(set)
                    + " AND claim = " + token;
            try (Statement statement = connection.createStatement()) {
                return statement.executeUpdate(sql) > 0;
            }
        });
    }

    private boolean run(Execution execution) {
        Dialect dialect = null;
        try (Connection connection = lender.getConnection()) {
            dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
            return execution.findsRow(connection, dialect);
        } catch (SQLException e) {
            throw new DatabaseException(dialect == null ? Kind.OTHER : dialect.kindOf(e), e);
        }
    }
}
