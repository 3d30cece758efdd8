package io.github.camelcollect.internal.store.jdbc.sql;

import java.sql.Types;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes one row, to be run for many.
 *
 * <p>H2 and MariaDB get it as a JDBC batch. PostgreSQL gets it once, with an array for each column:
 *
 * <pre>
 * DELETE FROM t WHERE id = ?
 * DELETE FROM t USING unnest(?::uuid[]) AS v(c0) WHERE id = ANY(ARRAY[v.c0])
 * </pre>
 *
 * The {@code ANY} leaves the planner no way but the index. With a plain join, a plan that was made while the table was
 * empty would scan it once it is full.
 */
final class BulkStatement {
    private static final Pattern PARAMETER = Pattern.compile("\\?");

    final String sql;
    final List<Column> columns;

    /** Whether the commit fails as a conflict unless each row is found. */
    final boolean guarded;

    private final String forArrays;

    enum Column {
        ID(Types.OTHER, "uuid", UUID[]::new),
        NUMBER(Types.BIGINT, "int8", Long[]::new),
        TEXT(Types.VARCHAR, "varchar", String[]::new),
        BYTES(Types.BINARY, "bytea", byte[][]::new);

        final int jdbcType;
        final String postgresType;

        @SuppressWarnings("ImmutableEnumChecker")
        final IntFunction<@Nullable Object[]> newArray;

        Column(int jdbcType, String postgresType, IntFunction<@Nullable Object[]> newArray) {
            this.jdbcType = jdbcType;
            this.postgresType = postgresType;
            this.newArray = newArray;
        }
    }

    BulkStatement(String sql, boolean guarded, Column... columns) {
        this.sql = sql;
        this.guarded = guarded;
        this.columns = List.of(columns);
        forArrays = overArrays();
    }

    /**
     * Joins statements into one for PostgreSQL, which is atomic however the driver sends it. They run in no fixed order, but
     * the guarded ones first. Only an error can stop the commit that follows, and a failed cast is how plain SQL raises one.
     * After their own parameters comes the number of rows of each guarded statement.
     */
    static String joined(Map<BulkStatement, List<@Nullable Object[]>> statements) {
        StringJoiner changes = new StringJoiner(", ", "WITH ", "");
        StringJoiner guards = new StringJoiner(", ", " SELECT ", "");
        int part = 0;
        for (Map.Entry<BulkStatement, List<@Nullable Object[]>> each : statements.entrySet()) {
            BulkStatement statement = each.getKey();
            String name = "w" + part++;
            changes.add(name + " AS (" + (each.getValue().size() == 1 ? statement.sql : statement.forArrays)
                    + (statement.guarded ? " RETURNING 1)" : ")"));
            if (statement.guarded) {
                guards.add(
                        "(SELECT CAST(CASE COUNT(*) WHEN ? THEN '1' ELSE 'camel-collect: another node was first, retrying' END AS INTEGER) FROM "
                                + name + ")");
            }
        }
        return changes.toString() + guards;
    }

    private String overArrays() {
        List<String> names =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
        String arrays = "unnest("
                + columns.stream()
                        .map(column -> "?::" + column.postgresType + "[]")
                        .collect(Collectors.joining(", ")) + ") AS v(" + String.join(", ", names) + ")";
        if (sql.startsWith("INSERT")) {
            return sql.substring(0, sql.indexOf("VALUES")) + "SELECT * FROM " + arrays;
        }
        Iterator<String> name = names.iterator();
        String[] parts =
                PARAMETER.matcher(sql).replaceAll(mark -> "v." + name.next()).split(" WHERE ", 2);
        return parts[0] + (sql.startsWith("DELETE") ? " USING " : " FROM ") + arrays + " WHERE "
                + parts[1].replaceAll("v\\.c\\d+", "ANY(ARRAY[$0])");
    }
}
