package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that a transaction has gathered for each {@link Write}. */
final class PendingWrites {
    EntryWrites entries = new EntryWrites();

    /** A message that has been sent to the database. */
    @Nullable
    EntryRow lastAdded;

    private final Session session;
    private final Map<Write, List<@Nullable Object[]>> rows = new EnumMap<>(Write.class);

    PendingWrites(Session session) {
        this.session = session;
    }

    void add(Write write, @Nullable Object... row) {
        rows.computeIfAbsent(write, unused -> new ArrayList<>()).add(row);
    }

    void clear() {
        rows.clear();
        entries = new EntryWrites();
    }

    /** Runs the statements as {@link Session#write} does, and says whether there were any. */
    boolean flush(boolean locked, boolean commitIsNext) {
        List<EntryRow> oversized = new ArrayList<>(0);
        entries.deletedSets.forEach(setId -> add(Write.DELETE_ENTRIES, setId));
        entries.deleted.forEach(place -> add(Write.DELETE_ENTRY, place.setId(), place.slot()));
        entries.forEachAdded(added -> {
            EntryRow row = added.row();
            EntryRow origin = added.origin();
            lastAdded = row.isTally() ? lastAdded : row;
            if (origin != null) {
                add(Write.MOVE_ENTRY, row.setId(), row.slot(), row.arrivedAt(), origin.setId(), origin.slot());
            } else if (row.length() <= pieceLength()) {
                add(Write.INSERT_ENTRY, row.setId(), row.slot(), row.arrivedAt(), row.content());
            } else {
                add(Write.INSERT_ENTRY, row.setId(), row.slot(), row.arrivedAt(), new byte[0]);
                oversized.add(row);
            }
        });
        boolean any = !rows.isEmpty();
        Map<BulkStatement, List<@Nullable Object[]>> statements = new LinkedHashMap<>();
        rows.forEach((write, itsRows) -> {
            statements.put(write.statement, itsRows);
            if (write == Write.DELETE_ENTRY) {
                // The row that replaces a deleted one must come in a later statement.
                session.write(statements, locked, false);
                statements.clear();
            }
        });
        clear();
        if (!statements.isEmpty()) {
            session.write(statements, locked, commitIsNext && oversized.isEmpty());
        }
        oversized.forEach(this::appendInPieces);
        return any;
    }

    /** MariaDB's limit on a content holds for a statement too, in which a content may take twice its length. */
    private int pieceLength() {
        return session.maxContent() / 3;
    }

    private void appendInPieces(EntryRow row) {
        if (row.length() > session.maxContent()) {
            throw new CollectException("the message takes " + row.length() + " bytes, and the database takes at most "
                    + session.maxContent() + ". Raise its max_allowed_packet, or send a reference to the data.");
        }
        for (int from = 0; from < row.length(); from += pieceLength()) {
            byte[] piece = Arrays.copyOfRange(row.content(), from, Math.min(from + pieceLength(), row.length()));
            session.update(Write.APPEND_CONTENT.statement.sql, piece, row.setId(), row.slot());
        }
    }
}
