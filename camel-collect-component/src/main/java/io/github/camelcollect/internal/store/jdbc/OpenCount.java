package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectorFullException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** How many sets are open on all nodes: counted now and then, and in between kept up with this node's own changes. */
final class OpenCount {
    private final Shelf shelf;
    private final IntSupplier room;
    private final AtomicInteger count = new AtomicInteger();

    OpenCount(Shelf shelf, IntSupplier room) {
        this.shelf = shelf;
        this.room = room;
    }

    int recount(Session session) throws SQLException {
        count.set((int) session.number(
                "SELECT COUNT(opened_at) FROM collect_key WHERE collector = ? AND layout = ?",
                shelf.collector(),
                shelf.layout().name()));
        return count.get();
    }

    int get() {
        return Math.max(0, count.get());
    }

    void add(int opened) {
        count.addAndGet(opened);
    }

    /** Whether sends are refused, which a count that is out of date must not go on causing. */
    boolean isFull() {
        return get() >= room.getAsInt();
    }

    void checkRoom(int uncommitted) {
        if (get() + uncommitted >= room.getAsInt()) {
            throw CollectorFullException.tooManySets();
        }
    }
}
