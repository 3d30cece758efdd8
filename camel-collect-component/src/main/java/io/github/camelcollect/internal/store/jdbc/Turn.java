package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at one change to one set. What the rule lets out is held here until the commit has succeeded. */
final class Turn implements Effects {
    final Writes writes;

    private final Session session;
    private final EntryCodec codec;
    private final Runnable admission;
    private final Closer closer;
    /** The row behind each entry that the rule has seen. Copies of an entry share its snapshot. */
    private final IdentityHashMap<Snapshot, EntryRow> rows = new IdentityHashMap<>(8);

    private final IdentityHashMap<EntryRow, Entry> entries = new IdentityHashMap<>(8);
    private final List<Consumer<Effects>> reports = new ArrayList<>(0);
    private @Nullable Set<Snapshot> unreadable;
    private @Nullable UUID left;
    private @Nullable Request request;
    private @Nullable Entry stored;

    /** Turns a set that has closed into a row of {@code collect_closed}. */
    interface Closer {
        /** Returns what to report after the commit. A set that is not {@code readable} must not be delivered as it is. */
        Consumer<Effects> close(UUID id, ClosedSet set, byte[] manifest, boolean readable, Writes writes);
    }

    /** A failed read, on its way out through a rule. */
    static final class ReadFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final SQLException failure;

        ReadFailure(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }

    Turn(Session session, Writes writes, EntryCodec codec, Runnable admission, Closer closer) {
        this.session = session;
        this.writes = writes;
        this.codec = codec;
        this.admission = admission;
        this.closer = closer;
    }

    void run(Request served, RowSet set, long now) {
        request = served;
        set.lendTo(this);
        try {
            served.change.apply(set, now, this);
        } finally {
            set.lendTo(null);
            dropLeft();
        }
    }

    /** Tells of what the change did, now that it stands. */
    void report(Effects effects) {
        if (stored != null) {
            stored.message().release();
        }
        reports.forEach(report -> report.accept(effects));
    }

    @Override
    public void closed(ClosedSet set) {
        UUID id = Objects.requireNonNull(left);
        left = null;
        byte[] manifest = Manifest.write(set, entry -> rows.get(entry.message()));
        boolean readable = isReadable(set.last()) && set.entries().stream().allMatch(this::isReadable);
        reports.add(closer.close(id, set, manifest, readable, writes));
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        reports.add(effects -> effects.discarded(key, entry, reason));
    }

    void admit() {
        admission.run();
    }

    /** Notes that the entries under this id are no longer an open set's. They go, unless a closed set takes them. */
    void leave(UUID setId) {
        dropLeft();
        left = setId;
    }

    Entry entryOf(EntryRow row, int position) {
        return entries.computeIfAbsent(row, unused -> {
            reading(Session::showLife);
            Entry entry = decode(row).place(position, row.arrivedAt());
            rows.put(entry.message(), row);
            return entry;
        });
    }

    /** The row for an entry that has just come, or that moves from the queue into the set. */
    EntryRow rowOf(Entry entry, long slot) {
        EntryRow queued = rows.get(entry.message());
        if (queued != null) {
            return new EntryRow(slot, entry.timestamp(), queued.content());
        }
        byte[] content = request == null ? null : request.contentOf(entry);
        stored = entry;
        return new EntryRow(slot, entry.timestamp(), content == null ? codec.encode(entry) : content);
    }

    @Nullable
    EntryRow read(UUID setId, long slot) {
        EntryRow added = writes.addedAt(setId, slot);
        return added != null
                ? added
                : reading(current -> EntryRow.at(current, setId, slot)).orElse(null);
    }

    List<EntryRow> readAll(UUID setId) {
        return reading(current -> EntryRow.allOf(current, setId));
    }

    List<Long> readSlots(UUID setId) {
        return reading(current ->
                current.query("SELECT slot FROM collect_entry WHERE set_id = ?", row -> row.getLong(1), setId));
    }

    private <T> T reading(Database.Work<T> query) {
        try {
            return query.with(session);
        } catch (SQLException e) {
            throw new ReadFailure(e);
        }
    }

    private Entry decode(EntryRow row) {
        try {
            return codec.decode(row.content());
        } catch (RuntimeException notHere) {
            // Whoever claims the set meets the same error, and records it.
            Entry outline = EntryCodec.outline(row.content());
            if (unreadable == null) {
                unreadable = Collections.newSetFromMap(new IdentityHashMap<>());
            }
            unreadable.add(outline.message());
            return outline;
        }
    }

    private boolean isReadable(@Nullable Entry entry) {
        return entry == null || unreadable == null || !unreadable.contains(entry.message());
    }

    private void dropLeft() {
        if (left != null) {
            writes.removeSet(left);
            left = null;
        }
    }
}
