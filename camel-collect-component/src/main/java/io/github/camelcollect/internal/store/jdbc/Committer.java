package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.OpenSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * Applies a group of changes in one commit.
 *
 * <p>The sure way locks the rows, reads them, runs the rules and writes. While those reads keep finding what this node
 * last wrote, it stops reading: it runs the rules on the sets that it remembers, and writes on condition that the rows
 * still have the versions that it remembers. If one does not, nothing is written and the group takes the sure way.
 */
final class Committer {
    private static final int MAX_ATTEMPTS = 50;
    private static final int MAX_WARY = 1 << 14;

    private final Database database;
    private final Shelf shelf;
    private final OpenCount openCount;
    private final Turn.Closer closer;
    private final LongConsumer alarm;
    private final RecentSets recent = new RecentSets();
    private int rightGuesses;
    private int rightGuessesNeeded = 16;

    /** @param alarm told of each time at which a set may be due */
    Committer(Database database, Shelf shelf, OpenCount openCount, Turn.Closer closer, LongConsumer alarm) {
        this.database = database;
        this.shelf = shelf;
        this.openCount = openCount;
        this.closer = closer;
        this.alarm = alarm;
    }

    /** Throws if nothing was committed. A change that failed by itself has that in its request. */
    void commit(List<Request> group) {
        database.call(session -> {
            boolean guess =
                    rightGuesses >= rightGuessesNeeded && group.stream().allMatch(request -> request.key != null);
            for (int attempts = 1; !attempt(session, group, guess && attempts == 1); attempts++) {
                if (attempts == MAX_ATTEMPTS) {
                    throw new SQLException("other nodes kept changing the same sets");
                }
            }
            // Still under the connection's lock, so the effects of one key keep the order of its changes.
            for (Request request : group) {
                if (request.turn != null) {
                    request.turn.report(request.effects);
                }
            }
            return true;
        });
    }

    /** Shows a set, if it is open, under its lock. */
    void inspect(Session session, UUID rowId, Consumer<OpenSet> reader) throws SQLException {
        for (KeyRow.Stored row : lock(session, List.of(rowId))) {
            RowSet set = RowSet.of(shelf, row);
            set.lendTo(new Turn(session, new Writes(), shelf.codec(), () -> {}, closer));
            if (set.open) {
                reader.accept(set);
            }
        }
        session.commit();
    }

    private static List<KeyRow.Stored> lock(Session session, List<UUID> ids) throws SQLException {
        session.begin();
        return ids.size() == 1
                ? session.query(KeyRow.SELECT + "id = ? FOR UPDATE", KeyRow.Stored::read, ids.get(0))
                : session.query(
                        KeyRow.SELECT + "id = ANY(?) ORDER BY id FOR UPDATE", KeyRow.Stored::read, session.array(ids));
    }

    private boolean attempt(Session session, List<Request> group, boolean guess) throws SQLException {
        try {
            return apply(session, group, guess);
        } catch (Turn.ReadFailure e) {
            throw e.failure;
        } catch (SQLException e) {
            if (!Writes.isConflict(e)) {
                throw e;
            }
            session.rollBack();
            rightGuesses = 0;
            rightGuessesNeeded = guess ? Math.min(4 * rightGuessesNeeded, MAX_WARY) : rightGuessesNeeded;
            return false;
        }
    }

    private boolean apply(Session session, List<Request> group, boolean guess) throws SQLException {
        Map<UUID, RowSet> sets = recall(group);
        if (!guess) {
            lockAndRead(session, group, sets);
        }
        Writes writes = new Writes();
        int[] opened = {0};
        long now = 0;
        for (Request request : group) {
            RowSet set = sets.get(request.rowId);
            request.failure = null;
            request.turn = null;
            if (set != null) {
                boolean wasOpen = set.open;
                now = database.now();
                Runnable admission = wasOpen ? () -> {} : () -> openCount.checkRoom(opened[0]);
                run(request, new Turn(session, writes, shelf.codec(), admission, closer), set, now);
                opened[0] += Boolean.compare(set.open, wasOpen);
            }
            if (guess && request.failure != null) {
                return false;
            }
        }
        for (RowSet set : sets.values()) {
            // Without a statement, nothing would check the guess that the key has no row.
            if (!set.save(writes, now) && guess) {
                return false;
            }
        }
        if (!guess) {
            writes.mark(shelf.node());
        }
        database.commit(session, writes);
        openCount.add(opened[0]);
        for (RowSet set : sets.values()) {
            recent.keep(set);
            alarm.accept(set.wakeAt);
        }
        return true;
    }

    private static void run(Request request, Turn turn, RowSet set, long now) {
        request.turn = turn;
        try {
            turn.run(request, set, now);
        } catch (Turn.ReadFailure e) {
            throw e;
        } catch (RuntimeException e) {
            request.failure = e;
        }
    }

    /** The sets as this node last saw them, in one order on all nodes so that their writes seldom deadlock. */
    private Map<UUID, RowSet> recall(List<Request> group) {
        Map<UUID, RowSet> sets = new TreeMap<>();
        for (Request request : group) {
            RowSet set = sets.containsKey(request.rowId) ? sets.get(request.rowId) : recent.take(request.rowId);
            if (set != null || request.key != null) {
                sets.put(
                        request.rowId,
                        set != null ? set : new RowSet(shelf, request.rowId, Objects.requireNonNull(request.key)));
            }
        }
        return sets;
    }

    private void lockAndRead(Session session, List<Request> group, Map<UUID, RowSet> sets) throws SQLException {
        List<UUID> ids = group.stream().map(request -> request.rowId).distinct().toList();
        Map<UUID, KeyRow.Stored> byId =
                lock(session, ids).stream().collect(Collectors.toMap(KeyRow.Stored::rowId, row -> row));
        for (UUID id : ids) {
            RowSet guessed = sets.get(id);
            KeyRow.Stored row = byId.get(id);
            if ((guessed == null ? 0 : guessed.version) == (row == null ? 0 : row.version())) {
                rightGuesses = Math.min(rightGuesses + 1, MAX_WARY);
                continue;
            }
            rightGuesses = 0;
            sets.put(
                    id,
                    row != null
                            ? RowSet.of(shelf, row)
                            : new RowSet(
                                    shelf,
                                    id,
                                    Objects.requireNonNull(guessed).key.toString()));
        }
    }
}
