package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException.Kind;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, directly or behind a pooler such as PgBouncer. */
final class PostgresDialect implements Dialect {
    /**
     * For each setting, the statements that set it and put it back. A node that freezes in a transaction must lose its locks
     * before other nodes give up waiting for them. The tables are often empty, and a plan made then would scan them once
     * they are full. Messages that are inline make rows long, and the default compression is slower than the rest of their commit.
     */
    private static final String SETTINGS = """
            SELECT format('SET %I = %L', name, wanted), format('SET %I = %L', name, setting) FROM pg_settings JOIN (VALUES
                ('idle_in_transaction_session_timeout', '5000'), ('lock_timeout', '8000'), ('jit', 'off'),
                ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('plan_cache_mode', 'force_generic_plan'),
                ('synchronous_commit', 'on'), ('default_toast_compression', 'lz4')) AS ours(name, wanted) USING (name)
            WHERE (name <> 'synchronous_commit' OR setting = 'off') AND (wanted <> 'lz4' OR wanted = ANY(enumvals))""";

    private Charset charset = StandardCharsets.UTF_8;

    /** Behind a pooler, the next transaction on our session may be another client's. So each of ours starts with this. */
    private @Nullable String localSettings;

    @Override
    public String setUp(Session session) {
        charset = switch (session.text("SHOW server_encoding")) {
            case "UTF8", "SQL_ASCII" -> StandardCharsets.UTF_8;
            case "LATIN1" -> StandardCharsets.ISO_8859_1;
            default -> StandardCharsets.US_ASCII;
        };
        Map<String, String> settings = session.queryMap(SETTINGS, row -> Map.entry(row.getString(1), row.getString(2)));
        String ours = String.join(";", settings.keySet());
        if (!isDirect(session)) {
            localSettings = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;" + ours.replace("SET", "SET LOCAL");
            return "SELECT 1";
        }
        session.execute(ours);
        session.readCommitted();
        return String.join(";", settings.values());
    }

    /** A pooler makes up the process id that it tells the driver. */
    private static boolean isDirect(Session session) {
        try {
            Object connection = session.unwrap("org.postgresql.PGConnection");
            Number told =
                    (Number) connection.getClass().getMethod("getBackendPID").invoke(connection);
            return told.longValue() == session.number("SELECT pg_backend_pid()");
        } catch (ReflectiveOperationException | DatabaseException anotherDriver) {
            return false;
        }
    }

    @Override
    public void beforeTransaction(Session session) {
        if (localSettings != null) {
            session.execute(localSettings);
        }
    }

    @Override
    public Kind kindOf(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "40001", "40P01", "23505", PostgresWrites.GUARD_FAILED -> Kind.CONFLICT;
            case "25006" -> Kind.READ_ONLY;
            case "42501", "3F000" -> Kind.DENIED;
            case "42P01" -> Kind.MISSING_TABLE;
            default -> Kind.OTHER;
        };
    }

    @Override
    public void write(Session session, Map<Write, List<@Nullable Object[]>> writes, boolean commitIsNext) {
        PostgresWrites.run(session, writes, commitIsNext);
    }

    @Override
    public String oneOf(Session session, List<UUID> ids, List<Object> parameters) {
        parameters.add(session.array("uuid", ids.toArray(UUID[]::new)));
        return "= ANY(?)";
    }

    /** Escapes what the database's encoding lacks, since one such character would fail a commit that many share. */
    @Override
    public Object parameter(Object value) {
        if (!(value instanceof String text) || charset.equals(StandardCharsets.UTF_8)) {
            return value;
        }
        CharsetEncoder encoder = charset.newEncoder();
        return text.chars()
                .mapToObj(c -> encoder.canEncode((char) c) ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
    }

    @Override
    public void lockSchema(Session session) {
        session.execute("SELECT pg_advisory_xact_lock(hashtext('camel-collect'))");
    }
}
