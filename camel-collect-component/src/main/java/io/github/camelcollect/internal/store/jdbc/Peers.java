package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.LogText;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the other nodes how this one has defined a collector, and learns how they have. */
final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final long FORGOTTEN_AFTER = TimeUnit.HOURS.toMicros(1);

    private final UUID node;
    private final Shelf shelf;
    private final Supplier<String> definition;
    private volatile List<String> differing = List.of();
    private volatile long greetedAt;
    private long presentSince;

    Peers(Shelf shelf, Supplier<String> definition) {
        this.shelf = shelf;
        node = shelf.node();
        this.definition = definition;
    }

    /** The definitions of live nodes that differ from this node's. */
    List<String> differing() {
        return differing;
    }

    /** Notes that this node lives, and returns the layouts that no live node uses. */
    Set<Layout> greet(Database database, long lease) {
        // Asked before the connection is taken, since the answer may need a lock that a sender holds.
        String own = LogText.printable(definition.get(), Integer.MAX_VALUE);
        return database.call(session -> greet(session, own, database.now(), lease));
    }

    private Set<Layout> greet(Session session, String own, long now, long lease) throws SQLException {
        long aliveUntil = now + lease;
        // After a gap of this node's own, such as an outage, the others get a lease's time to be heard from again.
        presentSince = now - greetedAt > lease ? now : presentSince;
        greetedAt = now;
        record Peer(String layout, String definition) {}
        if (session.update(
                        "UPDATE collect_node SET definition = ?, alive_until = ? WHERE id = ?", own, aliveUntil, node)
                == 0) {
            session.update(
                    "DELETE FROM collect_node WHERE collector = ? AND alive_until < ?",
                    shelf.collector(),
                    now - FORGOTTEN_AFTER);
            session.update(
                    "INSERT INTO collect_node (id, collector, layout, definition, alive_until) VALUES (?, ?, ?, ?, ?)",
                    node,
                    shelf.collector(),
                    shelf.layout().name(),
                    own,
                    aliveUntil);
        }
        List<Peer> peers = session.query(
                "SELECT layout, definition FROM collect_node WHERE collector = ? AND alive_until >= ?",
                row -> new Peer(row.getString(1), row.getString(2)),
                shelf.collector(),
                now);
        List<String> others = peers.stream()
                .map(Peer::definition)
                .filter(other -> !other.equals(own))
                .distinct()
                .sorted()
                .toList();
        if (!differing.containsAll(others)) {
            LOG.warn(
                    "collect:{} has {} here, but {} on another node. No message is lost, but until the nodes agree a set"
                            + " is judged by the node that closes it.",
                    shelf.collector(),
                    own,
                    String.join(" and ", others));
        }
        differing = others;
        return Stream.of(Layout.values())
                .filter(layout -> now - presentSince >= lease
                        && peers.stream().noneMatch(peer -> peer.layout().equals(layout.name())))
                .collect(Collectors.toSet());
    }

    void leave(Database database) {
        if (greetedAt != 0 && database.outage() == null) {
            database.call(session -> session.update("DELETE FROM collect_node WHERE id = ?", node));
        }
    }
}
