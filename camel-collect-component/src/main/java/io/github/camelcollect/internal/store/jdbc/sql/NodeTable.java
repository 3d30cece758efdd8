package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import java.util.List;
import java.util.UUID;

/** The statements on {@code collect_node}, by which the nodes of a collector know of each other. */
public final class NodeTable extends Table {

    NodeTable(Repository repository) {
        super(repository);
    }

    /** The nodes of all collectors, live or not. The table is small, and has no index on the name. */
    public List<NodeRow> findAll() {
        return session()
                .query(
                        "SELECT id, collector, layout, definition, alive_until FROM collect_node",
                        row -> NodeRow.read(
                                id(row), row.getString(2), row.getString(3), row.getString(4), row.getLong(5)));
    }

    public void insert(NodeRow row) {
        add(Write.INSERT_NODE, row.storedDefinition(), row.aliveUntil(), row.id(), row.collector(), row.layout());
    }

    public void update(NodeRow row) {
        add(Write.UPDATE_NODE, row.storedDefinition(), row.aliveUntil(), row.id());
    }

    public void delete(UUID id) {
        add(Write.DELETE_NODE, id);
    }
}
