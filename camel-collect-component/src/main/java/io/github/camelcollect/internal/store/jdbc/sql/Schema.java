package io.github.camelcollect.internal.store.jdbc.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the tables on first use, and checks their format. */
final class Schema {
    private static final int FORMAT = 1;
    private static final String SCRIPTS = "io/github/camelcollect/store/jdbc/";

    private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

    private Schema() {}

    /** Synchronized for H2, which has no transactional DDL. */
    static synchronized void ensure(Session session) {
        session.dialect.check(session);
        int reachable = formatOf(session);
        int format = reachable == 0 || !isInDefaultSchema(session) ? create(session, reachable) : reachable;
        session.commit();
        if (format > FORMAT) {
            throw new UnusableDatabaseException("the collect_ tables have format " + format
                    + ", and this version of camel-collect reads format " + FORMAT + ". Upgrade camel-collect.");
        }
    }

    /** @param reachable the format of tables further down the search path, or 0 */
    private static int create(Session session, int reachable) {
        try {
            session.dialect.lockSchema(session);
            // Even IF NOT EXISTS waits for a lock on the table, which a node that came first may be using.
            if (!isInDefaultSchema(session) || session.number("SELECT COUNT(*) FROM collect_format") == 0) {
                statementsOf(SCRIPTS + session.dialect.script()).forEach(session::execute);
            }
        } catch (DatabaseException e) {
            if (e.kind != DatabaseException.Kind.DENIED) {
                throw e;
            }
            if (reachable == 0) {
                throw new UnusableDatabaseException("the collect_ tables do not exist, and this database user may not"
                        + " create them. Run " + SCRIPTS + session.dialect.script()
                        + " from the camel-collect-component jar in your own migrations.");
            }
            session.rollBack();
            return reachable;
        }
        if (reachable != 0) {
            LOG.warn("The collect_ tables were created in the connection's default schema, though a later schema of its"
                    + " search path has some. If those hold this application's sets, make their schema the default.");
        }
        return formatOf(session);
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
