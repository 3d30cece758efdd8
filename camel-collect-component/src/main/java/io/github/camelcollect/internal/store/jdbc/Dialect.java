package io.github.camelcollect.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** What differs between the two databases. All other SQL is shared. */
enum Dialect {
    H2 {
        @Override
        void prepare(Session session) throws SQLException {
            session.undoOnClose("SET LOCK_TIMEOUT " + session.number("SELECT LOCK_TIMEOUT()"));
            session.update("SET LOCK_TIMEOUT 8000");
            try {
                session.update("SET WRITE_DELAY 0");
            } catch (SQLException notAdmin) {
                String setting =
                        "SELECT setting_value FROM information_schema.settings WHERE setting_name = 'WRITE_DELAY'";
                if (!session.query(setting, row -> row.getString(1)).stream().allMatch("0"::equals)) {
                    throw new UnusableDatabaseException("H2 delays its writes, so a crash would lose messages that were"
                            + " acknowledged, and this user may not change that. Connect as an admin, or have one run"
                            + " SET WRITE_DELAY 0.");
                }
            }
        }
    },

    POSTGRESQL {
        /**
         * A node that freezes in a transaction must lose its locks before other nodes give up waiting for them. The
         * tables are often empty, and a plan made then would scan them once they are full.
         */
        private static final Map<String, String> SETTINGS = Map.of(
                "idle_in_transaction_session_timeout", "5000",
                "lock_timeout", "8000",
                "enable_seqscan", "off",
                "enable_bitmapscan", "off",
                "jit", "off");

        private static final String SET = "SELECT set_config(?, ?, false)";

        @Override
        void prepare(Session session) throws SQLException {
            for (Map.Entry<String, String> setting : SETTINGS.entrySet()) {
                String name = setting.getKey();
                session.undoOnClose(
                        SET,
                        name,
                        session.query("SELECT current_setting(?)", row -> row.getString(1), name)
                                .get(0));
                session.update(SET, name, setting.getValue());
            }
        }

        @Override
        void lockSchema(Session session) throws SQLException {
            session.query("SELECT pg_advisory_xact_lock(hashtext('camel-collect'))", row -> true);
        }
    };

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "H2" -> H2;
            case "PostgreSQL" -> POSTGRESQL;
            default ->
                throw new UnusableDatabaseException("the dataSource is " + product
                        + ", and sets can be stored only in PostgreSQL or H2. Point dataSource at one of those.");
        };
    }

    /** Sets up a connection that was just borrowed. */
    abstract void prepare(Session session) throws SQLException;

    /** Keeps other nodes from creating the tables until this transaction ends. */
    void lockSchema(Session session) throws SQLException {}
}
