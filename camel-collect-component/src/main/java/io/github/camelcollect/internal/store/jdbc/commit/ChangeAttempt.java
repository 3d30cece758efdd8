package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import io.github.camelcollect.internal.store.jdbc.lease.InlineRows;
import io.github.camelcollect.internal.store.jdbc.lease.Manifest;
import io.github.camelcollect.internal.store.jdbc.lease.StoredContent;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException;
import io.github.camelcollect.internal.store.jdbc.sql.EntryWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One attempt at one change. It turns what the rule does into writes, and what the rule lets out into reports. */
final class ChangeAttempt implements Effects {

    private final Commit commit;

    private final ChangeRequest request;
    private final StoredSet set;
    private final boolean wasOpen;

    /** The set that the rule has just emptied, until it is known to have closed or to have been reset. */
    private @Nullable UUID emptied;

    /** Whether that set has rows in the table from an earlier commit. */
    private boolean emptiedIsInTable;

    /** The outlines of that set, if it was reset. */
    private List<Entry> reset = new ArrayList<>(0);

    private boolean addedEntry;

    /** Why the rule has discarded the incoming message, if it has. */
    private @Nullable DiscardReason discarded;

    private static final class CommitIsFull extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    ChangeAttempt(Commit commit, ChangeRequest request, StoredSet set) {
        this.commit = commit;
        this.request = request;
        this.set = set;
        wasOpen = set.open;
    }

    /** If the rule throws, what it did before that stands. */
    void run(long now) {
        set.attach(commit, this);
        try {
            request.change.apply(set, now, this);
            commit.repeats.remember(request, discarded);
        } catch (DatabaseException e) {
            throw e;
        } catch (CommitIsFull e) {
            request.unfinished = true;
        } catch (RuntimeException e) {
            request.refuse(e);
        } finally {
            set.attach(null, null);
        }
        dropEmptied();
        commit.countOpened(set.owner, Boolean.compare(set.open, wasOpen));
    }

    @Override
    public void closed(ClosedSet closed) {
        UUID id = Objects.requireNonNull(emptied);
        emptied = null;
        String parkBecause = set.owner.parkBecause;
        if (parkBecause != null) {
            set.owner.context.handover().park(commit.repository, id, manifestOf(closed, null), parkBecause);
            return;
        }
        List<EntryRow> rows = new ArrayList<>(closed.entries().size());
        for (Entry entry : closed.entries()) {
            Optional.ofNullable(StoredSet.rowOf(entry)).ifPresent(rows::add);
        }
        EntryRow last = StoredSet.rowOf(closed.last());
        if (last != null && last.slot() == EntryRow.SPARE) {
            rows.add(last);
        }
        boolean isInline = !emptiedIsInTable
                && commit.repository.entries.writes().takeBack(id, InlineRows.MAX_CLOSED_BYTES) != null;
        StoredContent content =
                new StoredContent(manifestOf(closed, isInline ? rows : null), SetSize.of(rows), rows, isInline, null);

        request.reports.add(set.owner.context.handover().close(commit.repository, id, content, request.key != null));
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        if (StoredSet.rowOf(entry) != null) {
            reset.add(entry);
        } else {
            discarded = entry.equals(request.incoming) ? reason : discarded;
            request.reports.add(effects -> effects.discarded(key, entry, reason));
        }
    }

    @Override
    public boolean dropsRepeat() {
        DiscardReason reason = commit.repeats.check(request);
        if (reason != null) {
            discarded(set.key, Objects.requireNonNull(request.incoming), reason);
        }
        return reason != null;
    }

    void admit() {
        if (!wasOpen) {
            set.owner.checkRoom(commit.countOpened(set.owner, 0));
        }
    }

    /**
     * A timeout or a reset ends every round in a key's queue, which may be too much for one transaction. Just before a close
     * the set is whole, so the change stops there and is made again in the next commit. A change that has added its entry
     * cannot be repeated, and nor can an item of a list, so those go on.
     */
    void beforeClose() {
        if (set.queued > 0 && !addedEntry && !request.isInList() && commit.movedBytes > SetSize.PAGE_BYTES) {
            throw new CommitIsFull();
        }
    }

    void leave(UUID setId, boolean isInTable) {
        dropEmptied();
        emptied = setId;
        emptiedIsInTable = isInTable;
    }

    /** Puts an entry in a slot: one that has just come, or the outline of one that was queued. */
    EntryRow write(Entry entry, UUID setId, long slot) {
        EntryWrites writes = commit.repository.entries.writes();
        EntryRow queued = StoredSet.rowOf(entry);
        if (queued != null) {
            commit.movedBytes += SetSize.of(List.of(queued)).heap();
            return writes.move(queued, setId, slot, entry.timestamp());
        }
        addedEntry = true;
        request.followUps.add(entry::release);
        return request.write(writes, entry, setId, slot);
    }

    /**
     * The messages of a set that was reset may be too large to read here, and {@code discardUri} may refuse them. So the set is
     * parked, and after the commit it is discarded as any parked set is.
     */
    private void dropEmptied() {
        UUID id = emptied;
        List<Entry> outlines = reset;
        if (id == null) {
            return;
        }
        emptied = null;
        reset = new ArrayList<>(0);
        if (outlines.isEmpty()) {
            commit.repository.entries.writes().deleteSet(id);
            return;
        }
        // It is marked as broken, so that a replay does not send it as if it were whole.
        ClosedSet messages = new ClosedSet(
                set.key,
                Mode.MANUAL,
                CompletedBy.REQUEST,
                outlines,
                WireList.EMPTY,
                outlines.size(),
                Arrival.UNKNOWN,
                false,
                null,
                "it was reset",
                set.openedAt);
        String why = "it was reset, and not all its messages have been discarded yet";
        set.owner.context.handover().park(commit.repository, id, manifestOf(messages, null), why);
        request.resets.add(new Backlog.Reset(id, set.key, StoredSet.rowsOf(outlines)));
    }

    private static byte[] manifestOf(ClosedSet closed, @Nullable List<EntryRow> inline) {
        return Manifest.write(
                closed,
                entry -> {
                    EntryRow row = StoredSet.rowOf(entry);
                    return row == null ? null : row.slot();
                },
                inline);
    }
}
