package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseThread;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Leases the closed sets that no live node has, for many collectors at once, and no more than they have room for. Those are
 * the sets that closed while no route ran, whose pause after a failure is over, or whose node fell silent.
 */
public final class BacklogReader {
    private static final int MAX_LEASES = 1000;

    /** The contents of a page of sets are read in one query if they take no more than this. */
    private static final int READ_AHEAD = 4 << 20;

    private final Database database;
    private final LeaseWriter leases;

    /** Some databases read a content to measure it, so the sizes of the sets that go on waiting are remembered. */
    private final Map<UUID, SetSize> sizes = new HashMap<>();

    private record Candidate(Handover by, ClosedRow row, SetSize size) {}

    public BacklogReader(Database database, LeaseWriter leases) {
        this.database = database;
        this.leases = leases;
    }

    /** Also wakes each collector for the first set that becomes available before the {@code horizon}. */
    public void read(List<Handover> collectors, long horizon) {
        List<Handover> catchingUp =
                collectors.stream().filter(Handover::isCatchingUp).toList();
        if (catchingUp.isEmpty()) {
            readOn(database.polls, collectors, horizon);
            return;
        }
        // This runs between two commits, so that no set closes and takes its place in line meanwhile.
        database.commits.await(() -> {
            leases.writeOutcomes();
            readOn(database.commits, collectors, horizon);
            catchingUp.forEach(Handover::caughtUp);
        });
    }

    private void readOn(DatabaseThread thread, List<Handover> collectors, long horizon) {
        try {
            thread.call(repository -> take(repository, choose(repository, collectors, horizon)))
                    .forEach(Runnable::run);
        } finally {
            leases.beingTaken.clear();
        }
    }

    /** Returns the sets that are available and fit, each collector's in the order in which they closed. */
    private Map<UUID, Candidate> choose(Repository repository, List<Handover> collectors, long horizon) {
        Function<String, List<ClosedRow>> found = repository.closed.findAvailable(
                collectors.stream().map(by -> by.collector).toList(), horizon, Handover.MAX_UNDELIVERED);
        if (sizes.size() > 10 * MAX_LEASES) {
            sizes.clear();
        }
        long now = database.now();
        Map<UUID, Candidate> chosen = new LinkedHashMap<>();
        for (Handover by : collectors) {
            List<ClosedRow> available = new ArrayList<>();
            List<ClosedRow> rows = found.apply(by.collector);
            rows.removeIf(row -> leases.holds(row.id()) || chosen.containsKey(row.id()));
            for (ClosedRow row : rows) {
                long time = Objects.requireNonNull(row.availableAt());
                if (time <= now && chosen.size() < MAX_LEASES) {
                    available.add(row);
                } else {
                    by.listener.wake().accept(time);
                }
            }
            if (addWhileRoom(repository, by, available, chosen) && available.size() == Handover.MAX_UNDELIVERED) {
                by.listener.wake().accept(now);
            }
        }
        return chosen;
    }

    /** Says whether there was room for all. */
    private boolean addWhileRoom(
            Repository repository, Handover by, List<ClosedRow> available, Map<UUID, Candidate> chosen) {
        available.sort(Comparator.comparingLong(ClosedRow::closedAt));
        sizes.putAll(repository.closed.findSizes(available.stream()
                .map(ClosedRow::id)
                .filter(id -> !sizes.containsKey(id))
                .toList()));
        long planned = 0;
        for (ClosedRow row : available) {
            SetSize size = sizes.getOrDefault(row.id(), SetSize.EMPTY);
            if (!by.hasRoom(planned, by.loader.heapFor(size), false)) {
                return false;
            }
            planned += by.loader.heapFor(size);
            chosen.put(row.id(), new Candidate(by, row, size));
        }
        return true;
    }

    /** Leases those that no other node has changed meanwhile, and returns what to do once that has been committed. */
    private List<Runnable> take(Repository repository, Map<UUID, Candidate> sets) {
        Map<UUID, ClosedRow> locked = repository.closed.lockIfFree(sets.keySet());
        sets.values().removeIf(each -> !each.row().equals(locked.get(each.row().id())));
        Map<UUID, byte[]> manifests = repository.closed.findManifests(sets.keySet());
        List<UUID> small = sets.values().stream()
                .filter(each -> each.size().heap() * sets.size() <= READ_AHEAD)
                .map(each -> each.row().id())
                .toList();
        Map<UUID, List<EntryRow>> rows = repository.entries.findAll(small, Integer.MAX_VALUE).stream()
                .collect(Collectors.groupingBy(EntryRow::setId));
        List<Runnable> afterCommit = new ArrayList<>();
        sets.forEach((id, each) -> {
            sizes.remove(id);
            byte[] manifest = Objects.requireNonNull(manifests.get(id));
            List<EntryRow> inline = Manifest.inlineRows(id, manifest);
            StoredContent content = inline == null
                    ? new StoredContent(manifest, each.size(), rows.getOrDefault(id, List.of()), false, null)
                    : new StoredContent(manifest, SetSize.of(inline), inline, true, null);
            afterCommit.add(take(repository, each.by(), each.row(), content));
        });
        return afterCommit;
    }

    private Runnable take(Repository repository, Handover by, ClosedRow row, StoredContent content) {
        Lease lease = new Lease(by, row, content);
        if (row.token() == ClosedRow.DELIVERED) {
            // Its node died between the route's commit and the deletion.
            lease.delete(repository);
            return () -> {};
        }
        if (!by.policy.isUsedUp(row)) {
            leases.beingTaken.add(lease);
            repository.closed.update(lease.row);
            return () -> by.pass(lease, content, by.listener.background(), true);
        }
        String why = "the node that was delivering it stopped answering";
        ClosedRow parked = row.released(null, row.attempts(), why);
        repository.closed.update(parked);
        return () -> {
            by.warn(lease.key, row.id(), why, false);
            by.noteWritten(parked);
        };
    }
}
