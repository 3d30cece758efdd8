package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the tables on first use, or migrates them. One script does both, as format 2 only adds a table to format 1. */
final class Schema {
    private static final int FORMAT = 2;
    private static final long WATCH_NANOS = 200_000_000;
    private static final String SCRIPTS = "io/github/camelcollect/store/jdbc/";

    private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

    private Schema() {}

    static void ensure(Session session) {
        session.dialect.check(session);
        int format = formatOf(session);
        if (format > FORMAT) {
            throw new UnusableDatabaseException("the collect_ tables have format " + format
                    + ", and this version of camel-collect reads format " + FORMAT + ". Upgrade camel-collect.");
        }
        if (format != 0) {
            refuseOlderNodes(session);
        }
        if (format < FORMAT || !isInDefaultSchema(session)) {
            create(session, format);
        }
        requireOrigins(session);
        session.commit();
    }

    /**
     * A node of format 1 neither stores nor checks where a message came from, so beside it one could count twice. A node that has
     * crashed seems alive until its lease is over, so this waits until each has either shown life or run out of time.
     */
    private static void refuseOlderNodes(Session session) {
        Map<UUID, Long> first = olderNodes(session);
        for (Map<UUID, Long> latest = first; !latest.isEmpty(); latest = olderNodes(session)) {
            if (!first.entrySet().containsAll(latest.entrySet())) {
                throw new UnusableDatabaseException(
                        "a node with an earlier camel-collect is using the collect_ tables, and beside it a message could count twice."
                                + " Stop all such nodes, and then start this one. Their sets stay in the database.");
            }
            LockSupport.parkNanos(WATCH_NANOS);
        }
    }

    /** Until when each counts as alive. */
    private static Map<UUID, Long> olderNodes(Session session) {
        List<Map.Entry<UUID, Long>> alive = session.query(
                "SELECT id, alive_until FROM collect_node WHERE alive_until > ? AND definition NOT LIKE ?",
                row -> Map.entry(session.dialect.id(row, 1), row.getLong(2)),
                session.number(session.dialect.clock()),
                NodeRow.MARK + "%");
        session.commit();
        return alive.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /**
     * Synchronized for H2, which has no transactional DDL.
     *
     * @param reachable the format of the tables that the connection finds, which may be further down its search path; or 0
     */
    private static synchronized void create(Session session, int reachable) {
        boolean areElsewhere = reachable != 0 && !isInDefaultSchema(session);
        try {
            session.dialect.lockSchema(session);
            // Even IF NOT EXISTS waits for a lock on the table, which a node that came first may be using.
            if (!isInDefaultSchema(session) || session.number("SELECT MAX(version) FROM collect_format") < FORMAT) {
                statementsOf(SCRIPTS + session.dialect.script()).forEach(session::execute);
            }
            session.commit();
        } catch (DatabaseException e) {
            if (e.kind != DatabaseException.Kind.DENIED) {
                throw e;
            }
            if (reachable < FORMAT) {
                throw new UnusableDatabaseException("the collect_ tables "
                        + (reachable == 0
                                ? "do not exist, and this database user may not create them"
                                : "have format " + reachable + ", and this database user may not migrate them")
                        + ". Run " + SCRIPTS + session.dialect.script()
                        + " from the camel-collect-component jar in your own migrations, and grant this user"
                        + " SELECT, INSERT, UPDATE and DELETE on the tables that it adds.");
            }
            session.rollBack();
            return;
        }
        if (areElsewhere) {
            LOG.warn("The collect_ tables were created in the connection's default schema, though a later schema of its"
                    + " search path has some. If those hold this application's sets, make their schema the default.");
        }
    }

    /** It is easy to run the migration and forget the grant. */
    private static void requireOrigins(Session session) {
        try {
            session.number("SELECT COUNT(*) FROM collect_origin WHERE 1 = 0");
        } catch (DatabaseException e) {
            throw e.kind != DatabaseException.Kind.DENIED
                    ? e
                    : new UnusableDatabaseException(
                            "this database user may not use the table collect_origin. Have its owner grant this user SELECT, INSERT, UPDATE and DELETE on it.");
        }
    }

    private static boolean isInDefaultSchema(Session session) {
        return session.number("SELECT COUNT(*) FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME IN"
                        + " ('collect_format', 'COLLECT_FORMAT') AND TABLE_SCHEMA = " + session.dialect.currentSchema())
                > 0;
    }

    private static int formatOf(Session session) {
        try {
            return (int) session.number("SELECT MAX(version) FROM collect_format");
        } catch (DatabaseException e) {
            if (e.kind == DatabaseException.Kind.MISSING_TABLE && session.rollBack()) {
                return 0;
            }
            throw e;
        }
    }

    /** One by one, since a driver may prepare all the statements of a text before it runs the first. */
    private static List<String> statementsOf(String script) {
        try (InputStream in = Objects.requireNonNull(Schema.class.getResourceAsStream("/" + script))) {
            return List.of(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("--.*", "")
                    .strip()
                    .split(";"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
