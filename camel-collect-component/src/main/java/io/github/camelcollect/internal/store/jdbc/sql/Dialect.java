package io.github.camelcollect.internal.store.jdbc.sql;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** What differs between the databases. */
enum Dialect {
    H2("schema.sql", "CURRENT_SCHEMA") {
        @Override
        Setup setUp(Session session) {
            String undo = "SET LOCK_TIMEOUT " + session.number("SELECT LOCK_TIMEOUT()");
            session.execute("SET LOCK_TIMEOUT 8000");
            return new Setup(undo, StandardCharsets.UTF_8, Integer.MAX_VALUE);
        }

        @Override
        void makeDurable(Session session) {
            H2File.turnOffWriteDelay(session);
        }
    },
    POSTGRESQL("schema.sql", "CURRENT_SCHEMA") {
        /**
         * A node that freezes in a transaction must lose its locks before other nodes give up waiting for them. The
         * tables are often empty, and a plan made then would scan them once they are full.
         */
        private static final String SETTINGS = """
                SELECT format('set_config(%L, %L, false)', name, setting), set_config(name, wanted, false)
                FROM pg_settings JOIN (VALUES
                    ('idle_in_transaction_session_timeout', '5000'), ('lock_timeout', '8000'), ('jit', 'off'),
                    ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('plan_cache_mode', 'force_generic_plan'),
                    ('synchronous_commit', 'on')) AS ours(name, wanted) USING (name)
                WHERE name <> 'synchronous_commit' OR setting = 'off'""";

        @Override
        Setup setUp(Session session) {
            String undo = "SELECT " + String.join(", ", session.query(SETTINGS, row -> row.getString(1)));
            Charset charset = switch (session.text("SHOW server_encoding")) {
                case "UTF8", "SQL_ASCII" -> StandardCharsets.UTF_8;
                case "LATIN1" -> StandardCharsets.ISO_8859_1;
                default -> StandardCharsets.US_ASCII;
            };
            return new Setup(undo, charset, Integer.MAX_VALUE);
        }

        @Override
        void lockSchema(Session session) {
            session.execute("SELECT pg_advisory_xact_lock(hashtext('camel-collect'))");
        }
    },
    /** Also MySQL 8. */
    MARIADB("schema-mariadb.sql", "DATABASE()") {
        @Override
        Setup setUp(Session session) {
            // MySQL cannot limit the silence of a transaction alone. A connection of ours is never silent for long.
            String silence =
                    session.text("SELECT VERSION()").contains("MariaDB") ? "idle_transaction_timeout" : "wait_timeout";
            Map<String, String> settings =
                    Map.of(silence, "5", "innodb_lock_wait_timeout", "8", "sql_mode", "'STRICT_ALL_TABLES'");
            StringJoiner set = new StringJoiner(", ", "SET ", "");
            StringJoiner undo = new StringJoiner(", ", "SET ", "");
            settings.forEach((name, value) -> {
                set.add("@collect_%1$s = @@SESSION.%1$s, SESSION %1$s = %2$s".formatted(name, value));
                undo.add("SESSION %1$s = @collect_%1$s".formatted(name));
            });
            int packet = (int) session.number("SELECT @@max_allowed_packet");
            session.execute(set.toString());
            return new Setup(undo.toString(), StandardCharsets.UTF_8, packet - 1024);
        }

        @Override
        void makeDurable(Session session) {
            if (session.number("SELECT @@innodb_flush_log_at_trx_commit") == 0) {
                throw new UnusableDatabaseException(
                        "the database delays its writes, so a crash would lose messages that"
                                + " were acknowledged. Set innodb_flush_log_at_trx_commit=1 on the server.");
            }
        }

        @Override
        String clock() {
            return "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";
        }

        @Override
        String page(int offset, int limit) {
            return " LIMIT " + limit + " OFFSET " + offset;
        }

        @Override
        Object parameter(UUID id) {
            return ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }

        @Override
        UUID id(ResultSet row, int column) throws SQLException {
            ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(column));
            return new UUID(bytes.getLong(), bytes.getLong());
        }
    };

    final String script;
    final String currentSchema;

    /**
     * What was learnt while setting a connection up.
     *
     * @param undo the statement that puts its settings back
     * @param charset what the database's text columns can hold
     * @param maxContent the most bytes that a column can be given and read back
     */
    record Setup(String undo, Charset charset, int maxContent) {}

    Dialect(String script, String currentSchema) {
        this.script = "io/github/camelcollect/store/jdbc/" + script;
        this.currentSchema = currentSchema;
    }

    static Dialect of(String product) {
        return switch (product) {
            case "H2" -> H2;
            case "PostgreSQL" -> POSTGRESQL;
            case "MariaDB", "MySQL" -> MARIADB;
            default ->
                throw new UnusableDatabaseException(
                        "the dataSource is " + product
                                + ", and sets can be stored only in PostgreSQL, MariaDB, MySQL or H2. Point dataSource at one of those.");
        };
    }

    /** Gives a connection that was just borrowed its settings. */
    abstract Setup setUp(Session session);

    /** Sees to the settings of the whole database without which a crash would lose commits, or refuses it. */
    void makeDurable(Session session) {}

    /** Keeps other nodes from creating the tables until this transaction ends. */
    void lockSchema(Session session) {}

    /** The query for the time in microseconds since the epoch. */
    String clock() {
        return "SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)";
    }

    /** Not {@code LIMIT}, which H2 refuses in its Oracle and SQL Server modes. */
    String page(int offset, int limit) {
        return " OFFSET " + offset + " ROWS FETCH FIRST " + limit + " ROWS ONLY";
    }

    Object parameter(UUID id) {
        return id;
    }

    UUID id(ResultSet row, int column) throws SQLException {
        return row.getObject(column, UUID.class);
    }
}
