package io.github.camelcollect.internal.store.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Creates the tables on first use, and checks their format. */
final class Schema {
    static final int FORMAT = 1;

    private static final String SCRIPT = "/io/github/camelcollect/store/jdbc/schema.sql";
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");

    private Schema() {}

    static void ensure(Session session) throws SQLException {
        int format = formatOf(session);
        if (format == 0) {
            create(session);
            format = formatOf(session);
        }
        if (format > FORMAT) {
            throw new UnusableDatabaseException("the collect_ tables have format " + format
                    + ", and this version of camel-collect reads format " + FORMAT + ". Upgrade camel-collect.");
        }
    }

    private static int formatOf(Session session) throws SQLException {
        try {
            return (int) session.number("SELECT MAX(version) FROM collect_format");
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
                return 0;
            }
            throw e;
        }
    }

    /** Synchronized for H2, which has no transactional DDL. */
    private static void create(Session session) throws SQLException {
        synchronized (Schema.class) {
            try {
                session.begin();
                session.dialect.lockSchema(session);
                // Even IF NOT EXISTS waits for a lock on the table, which a node that came first may be using.
                if (session.number("SELECT COUNT(*) FROM information_schema.tables WHERE table_name = 'collect_format'"
                                        + " AND table_schema = CURRENT_SCHEMA")
                                == 0
                        || formatOf(session) == 0) {
                    session.update(script());
                }
                session.commit();
            } catch (SQLException e) {
                if (!Session.isOneOf(e, "42501", "90096", "3F000")) {
                    throw e;
                }
                throw new UnusableDatabaseException("the collect_ tables do not exist, and this database user may not"
                        + " create them. Run " + SCRIPT.substring(1)
                        + " from the camel-collect-component jar in your own migrations.");
            }
        }
    }

    private static String script() {
        try (InputStream script = Objects.requireNonNull(Schema.class.getResourceAsStream(SCRIPT))) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
