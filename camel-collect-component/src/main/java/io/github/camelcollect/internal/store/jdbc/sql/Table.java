package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One table, for the length of one transaction. A method that takes many collectors asks about them all in one query, and returns a
 * function that gives the rows of each.
 */
abstract class Table {
    /** How much is read of a content or a manifest that is not wanted whole. */
    static final int HEAD = 1024;

    private static final int MAX_UNION = 100;
    private static final int MAX_IDS = 1000;

    final Repository repository;

    Table(Repository repository) {
        this.repository = repository;
    }

    final Session session() {
        return repository.session();
    }

    final void add(Write write, @Nullable Object... row) {
        repository.add(write, row);
    }

    /** Runs one query, given from its columns on, for each subject, joined into few statements. A last column says whose each row is. */
    final <S, T> Function<S, List<T>> forEach(
            List<S> all, String query, Function<S, List<Object>> parameters, Session.RowReader<T> reader) {
        List<S> subjects = all.stream().distinct().toList();
        Map<S, List<T>> answers = new HashMap<>();
        Function<S, List<T>> rowsOf = subject -> answers.computeIfAbsent(subject, unused -> new ArrayList<>());
        for (int first = 0; first < subjects.size(); first += MAX_UNION) {
            StringJoiner sql = new StringJoiner(" UNION ALL ");
            List<Object> values = new ArrayList<>();
            for (int i = first; i < Math.min(first + MAX_UNION, subjects.size()); i++) {
                sql.add("(SELECT " + query.replace(" FROM ", ", " + i + " AS subject FROM ") + ")");
                values.addAll(parameters.apply(subjects.get(i)));
            }
            session()
                    .query(
                            sql.toString(),
                            row -> rowsOf.apply(subjects.get(row.getInt("subject")))
                                    .add(reader.read(row)),
                            values.toArray());
        }
        return rowsOf;
    }

    /** Runs a query whose last parameter, written as {@code IN (?)}, is a list of ids. A long list takes several statements. */
    final <T> List<T> queryIn(String sql, Collection<UUID> ids, Session.RowReader<T> reader, Object... earlier) {
        List<UUID> sorted = ids.stream().distinct().sorted(Ids.ROW_ORDER).toList();
        List<T> rows = new ArrayList<>();
        for (int first = 0; first < sorted.size(); first += MAX_IDS) {
            List<Object> parameters = new ArrayList<>(List.of(earlier));
            String oneOf = session()
                    .dialect
                    .oneOf(session(), sorted.subList(first, Math.min(first + MAX_IDS, sorted.size())), parameters);
            rows.addAll(session().query(sql.replace("IN (?)", oneOf), reader, parameters.toArray()));
        }
        return rows;
    }

    final <T> Map<UUID, T> byId(String sql, Collection<UUID> ids, Session.RowReader<T> reader) {
        return queryIn(sql, ids, row -> Map.entry(id(row), reader.read(row))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    final String page(int offset, int limit) {
        return session().dialect.page(offset, limit);
    }

    final UUID id(ResultSet row) throws SQLException {
        return session().dialect.id(row, 1);
    }
}
