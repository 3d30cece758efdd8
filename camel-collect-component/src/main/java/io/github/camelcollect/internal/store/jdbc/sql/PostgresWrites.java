package io.github.camelcollect.internal.store.jdbc.sql;

import java.lang.reflect.Array;
import java.sql.Types;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends PostgreSQL all the writes of a commit as one statement, which is atomic however the driver sends it. A
 * {@link Write} with several rows gets an array for each parameter:
 *
 * <pre>
 * DELETE FROM t WHERE id = ?
 * WITH a AS (DELETE FROM t USING unnest(?::uuid[]) AS v(c0) WHERE id = ANY(ARRAY[v.c0])), b AS (INSERT ...) SELECT
 * </pre>
 *
 * The {@code ANY} leaves the planner no way but the index. With a plain join, a plan that was made while the table was
 * empty would scan it once it is full.
 */
final class PostgresWrites {
    /** The state of a failed cast. Only an error can stop the commit that follows, and this is how plain SQL raises one. */
    static final String GUARD_FAILED = "22P02";

    private static final String GUARD =
            "(SELECT CAST(CASE COUNT(*) WHEN ? THEN '1' ELSE 'camel-collect: another node was first, retrying' END AS INTEGER) FROM ";
    private static final Map<Write, ArrayForm> ARRAY_FORMS =
            Stream.of(Write.values()).collect(Collectors.toMap(write -> write, PostgresWrites::arrayFormOf));

    private record Column(String type, int jdbcType, Class<?> javaType) {
        static Column named(String name) {
            return switch (name) {
                case "id", "set_id" -> new Column("uuid", Types.OTHER, UUID.class);
                case "state", "content", "manifest" -> new Column("bytea", Types.BINARY, byte[].class);
                case "collector", "layout", "definition", "last_error", "marks" ->
                    new Column("varchar", Types.VARCHAR, String.class);
                default -> new Column("int8", Types.BIGINT, Long.class);
            };
        }
    }

    private record ArrayForm(String sql, List<Column> columns) {}

    private PostgresWrites() {}

    /** The parts of a statement run in no fixed order, so a row that replaces a deleted one waits for a second statement. */
    static void run(Session session, Map<Write, List<@Nullable Object[]>> writes, boolean commitIsNext) {
        StringJoiner parts = new StringJoiner(", ", "WITH ", "");
        StringJoiner guards = new StringJoiner(", ", " SELECT ", "");
        List<@Nullable Object> parameters = new ArrayList<>();
        List<Long> guardedRows = new ArrayList<>();
        Map<Write, List<@Nullable Object[]>> later = new EnumMap<>(Write.class);
        writes.forEach((write, rows) -> {
            if (write.compareTo(Write.DELETE_ENTRY) > 0 && writes.containsKey(Write.DELETE_ENTRY)) {
                later.put(write, rows);
                return;
            }
            ArrayForm form = Objects.requireNonNull(ARRAY_FORMS.get(write));
            String name = write.name();
            parts.add(name + " AS (" + (rows.size() == 1 ? write.sql : form.sql())
                    + (write.isGuarded() ? " RETURNING 1)" : ")"));
            for (int i = 0; i < form.columns().size(); i++) {
                parameters.add(parameterOf(session, form.columns().get(i), rows, i));
            }
            if (write.isGuarded()) {
                guards.add(GUARD + name + ")");
                guardedRows.add((long) rows.size());
            }
        });
        parameters.addAll(guardedRows);
        if (commitIsNext && later.isEmpty()) {
            session.updateAndCommit(parts.toString() + guards, parameters.toArray());
        } else {
            session.update(parts.toString() + guards, parameters.toArray());
        }
        if (!later.isEmpty()) {
            run(session, later, commitIsNext);
        }
    }

    private static Object parameterOf(Session session, Column column, List<@Nullable Object[]> rows, int index) {
        if (rows.size() == 1) {
            Object value = rows.get(0)[index];
            return value == null ? new Session.Null(column.jdbcType()) : value;
        }
        @Nullable Object[] values = (Object[]) Array.newInstance(column.javaType(), rows.size());
        for (int row = 0; row < values.length; row++) {
            Object value = rows.get(row)[index];
            values[row] = value == null ? null : session.dialect.parameter(value);
        }
        return session.array(column.type(), values);
    }

    private static ArrayForm arrayFormOf(Write write) {
        boolean inserts = write.sql.startsWith("INSERT");
        List<Column> columns = Pattern.compile(inserts ? "\\w+(?=[,)])" : "\\w+(?= = \\?)")
                .matcher(write.sql)
                .results()
                .map(name -> Column.named(name.group()))
                .toList();
        List<String> names =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
        String types =
                columns.stream().map(column -> "?::" + column.type() + "[]").collect(Collectors.joining(", "));
        String arrays = "unnest(" + types + ") AS v(" + String.join(", ", names) + ")";
        if (inserts) {
            return new ArrayForm(write.sql.replaceFirst("VALUES.*", "SELECT * FROM " + arrays), columns);
        }
        String[] halves =
                write.sql.replace("?", "v.%s").formatted(names.toArray()).split(" WHERE ", 2);
        String join = (write.sql.startsWith("DELETE") ? " USING " : " FROM ") + arrays;
        return new ArrayForm(
                halves[0] + join + " WHERE " + halves[1].replaceAll("v\\.c\\d+", "ANY(ARRAY[$0])"), columns);
    }
}
