package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction does to {@code collect_entry}. The statements run in a fixed order: deletes, moves, inserts. So changes
 * to one row are first reduced to their net effect:
 *
 * <pre>
 * insert at A, move A to B    insert at B
 * insert at A, delete A       nothing
 * move A to B, delete B       delete A
 * </pre>
 */
public final class EntryWrites {
    /** What a row takes beside its content. */
    private static final int ROW_BYTES = 16;

    private final List<UUID> deletedSets = new ArrayList<>(0);
    private final List<Place> deleted = new ArrayList<>(0);

    private final Map<UUID, Map<Long, Added>> added = new LinkedHashMap<>();

    /** The {@code origin} is the stored row that moves here, or null for a new one. */
    private record Added(EntryRow row, @Nullable EntryRow origin) {}

    private record Place(UUID setId, long slot) {}

    EntryWrites() {}

    public void insert(EntryRow row) {
        addedTo(row.setId()).put(row.slot(), new Added(row, null));
    }

    /** Moves a row without touching its content, and returns it in its new place. */
    public EntryRow move(EntryRow from, UUID setId, long slot, long arrivedAt) {
        Added earlier = addedTo(from.setId()).remove(from.slot());
        EntryRow row = new EntryRow(setId, slot, arrivedAt, from.length(), from.content());
        addedTo(setId).put(slot, new Added(row, earlier == null ? from : earlier.origin()));
        return row;
    }

    public void delete(UUID setId, long slot) {
        Added earlier = addedTo(setId).remove(slot);
        EntryRow origin = earlier == null ? null : earlier.origin();
        if (earlier == null) {
            deleted.add(new Place(setId, slot));
        } else if (origin != null) {
            deleted.add(new Place(origin.setId(), origin.slot()));
        }
    }

    public void deleteSet(UUID setId) {
        List.copyOf(added.getOrDefault(setId, Map.of()).keySet()).forEach(slot -> delete(setId, slot));
        deletedSets.add(setId);
    }

    /**
     * Takes back all that was to be put in a set, so that it can be kept elsewhere. Returns null, and changes nothing, if that is more
     * than {@code maxBytes} or is not at hand.
     */
    public @Nullable List<EntryRow> takeBack(UUID setId, int maxBytes) {
        Collection<Added> pending = added.getOrDefault(setId, Map.of()).values();
        List<EntryRow> rows = new ArrayList<>(pending.size());
        long bytes = 0;
        for (Added each : pending) {
            bytes += ROW_BYTES + each.row().length();
            if (bytes > maxBytes || !each.row().isWhole()) {
                return null;
            }
            rows.add(each.row());
        }
        rows.forEach(row -> delete(setId, row.slot()));
        return rows;
    }

    /** The row that this transaction is to put in a slot, if there is one. */
    public @Nullable EntryRow pendingAt(UUID setId, long slot) {
        Added pending = added.getOrDefault(setId, Map.of()).get(slot);
        return pending == null ? null : pending.row();
    }

    /** Where the database has this row until the transaction is written. */
    EntryRow asStored(EntryRow row) {
        Added pending = added.getOrDefault(row.setId(), Map.of()).get(row.slot());
        return pending == null ? row : Objects.requireNonNullElse(pending.origin(), row);
    }

    /** Gives each write with its parameters, and returns one of the messages that are added, if there are any. */
    @Nullable
    EntryRow writeTo(BiConsumer<Write, @Nullable Object[]> writes) {
        deletedSets.forEach(setId -> writes.accept(Write.DELETE_ENTRIES, new Object[] {setId}));
        deleted.forEach(place -> writes.accept(Write.DELETE_ENTRY, new Object[] {place.setId(), place.slot()}));
        EntryRow message = null;
        for (Map<Long, Added> ofSet : added.values()) {
            for (Added each : ofSet.values()) {
                EntryRow row = each.row();
                EntryRow from = each.origin();
                message = row.isTally() ? message : row;
                if (from == null) {
                    writes.accept(
                            Write.INSERT_ENTRY, new Object[] {row.setId(), row.slot(), row.arrivedAt(), row.content()});
                } else {
                    writes.accept(
                            Write.MOVE_ENTRY,
                            new Object[] {row.setId(), row.slot(), row.arrivedAt(), from.setId(), from.slot()});
                }
            }
        }
        return message;
    }

    private Map<Long, Added> addedTo(UUID setId) {
        return added.computeIfAbsent(setId, unused -> new LinkedHashMap<>());
    }
}
