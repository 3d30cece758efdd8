package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.store.jdbc.sql.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseThread;
import io.github.camelcollect.internal.store.jdbc.sql.EntryRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.SetSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/** Claims the closed sets that no live node has, for many collectors at once, and no more than they have room for. */
public final class Claimer {
    private static final int MAX_CLAIMS = 1000;

    /** The contents of a page of sets are read in one query if they take no more than this. */
    private static final int READ_AHEAD = 4 << 20;

    private final Database database;
    private final Leases leases;

    /** The sizes of the sets that have been seen waiting, as some databases read a content to measure it. */
    private final Map<UUID, SetSize> sizes = new HashMap<>();

    /** A set that has been claimed, and the collector that is to be told of it. */
    public record Claimed(Deliveries by, Report report) {}

    private record Candidate(Deliveries by, ClosedRow row, SetSize size) {}

    public Claimer(Database database, Leases leases) {
        this.database = database;
        this.leases = leases;
    }

    /** Also wakes each collector for the first set that becomes available before the {@code horizon}. */
    public List<Claimed> claim(List<Deliveries> collectors, long horizon) {
        if (collectors.stream().noneMatch(Deliveries::isCatchingUp)) {
            return claimOn(database.polls, collectors, horizon);
        }
        // Between two commits, so that no set closes and takes its place in line meanwhile.
        return database.commits.await(() -> {
            List<Deliveries> catchingUp =
                    collectors.stream().filter(Deliveries::isCatchingUp).toList();
            leases.writeOutcomes();
            List<Claimed> claimed = claimOn(database.commits, collectors, horizon);
            catchingUp.forEach(Deliveries::caughtUp);
            return claimed;
        });
    }

    private List<Claimed> claimOn(DatabaseThread thread, List<Deliveries> collectors, long horizon) {
        List<Claimed> claimed = thread.call(repository -> take(repository, choose(repository, collectors, horizon)));
        claimed.forEach(each -> each.report().committed());
        return claimed;
    }

    private List<Candidate> choose(Repository repository, List<Deliveries> collectors, long horizon) {
        List<List<ClosedRow>> found = repository.findAvailable(
                collectors.stream().map(each -> each.collector).toList(), horizon, Deliveries.MAX_UNDELIVERED);
        if (sizes.size() > 10 * MAX_CLAIMS) {
            sizes.clear();
        }
        long now = database.now();
        List<Candidate> chosen = new ArrayList<>();
        for (int i = 0; i < collectors.size(); i++) {
            Deliveries by = collectors.get(i);
            List<ClosedRow> available = new ArrayList<>();
            found.get(i).removeIf(row -> leases.holds(row.id()));
            for (ClosedRow row : found.get(i)) {
                long time = Objects.requireNonNull(row.availableAt());
                if (time <= now && chosen.size() < MAX_CLAIMS) {
                    available.add(row);
                } else {
                    by.wakeBy(time);
                }
            }
            int fitting = addWhileRoom(repository, by, available, chosen);
            if (fitting == Deliveries.MAX_UNDELIVERED) {
                by.wakeBy(now);
            }
        }
        return chosen;
    }

    private int addWhileRoom(Repository repository, Deliveries by, List<ClosedRow> available, List<Candidate> chosen) {
        available.sort(Comparator.comparingLong(ClosedRow::closedAt));
        sizes.putAll(repository.findSizes(available.stream()
                .map(ClosedRow::id)
                .filter(id -> !sizes.containsKey(id))
                .toList()));
        int added = 0;
        long planned = 0;
        for (ClosedRow row : available) {
            SetSize size = sizes.getOrDefault(row.id(), SetSize.EMPTY);
            // Of a set that is only to be parked, the manifest alone is read.
            long needed = by.isTooLarge(size) ? size.rows() * Long.BYTES : size.heap();
            if (!by.hasRoom(planned, needed, true)) {
                break;
            }
            planned += needed;
            chosen.add(new Candidate(by, row, size));
            added++;
        }
        return added;
    }

    private List<Claimed> take(Repository repository, List<Candidate> candidates) {
        Map<UUID, ClosedRow> locked = repository.lockClosed(idsOf(candidates));
        List<Candidate> won = candidates.stream()
                .filter(each -> each.row().equals(locked.remove(each.row().id())))
                .toList();
        Map<UUID, byte[]> manifests = repository.findManifests(idsOf(won));
        Map<UUID, List<EntryRow>> rows = readAhead(repository, won);
        List<Claimed> claimed = new ArrayList<>();
        for (Candidate each : won) {
            ClosedRow row = each.row();
            byte[] manifest = Objects.requireNonNull(manifests.get(row.id()));
            Claim claim = each.by()
                    .claim(
                            row,
                            Manifest.Heading.of(manifest).key(),
                            manifest,
                            each.size().bytes());
            sizes.remove(row.id());
            if (each.by().policy.isUsedUp(row)) {
                String why = "the node that was delivering it stopped answering";
                ClosedRow parked = row.released(null, row.attempts(), why);
                repository.updateClosed(parked);
                claimed.add(new Claimed(each.by(), effects -> {
                    claim.warn(why, false);
                    each.by().noteWritten(parked);
                }));
            } else {
                repository.updateClosed(claim.row);
                claimed.add(new Claimed(
                        each.by(),
                        each.by().restoring(claim, manifest, each.size(), rows.getOrDefault(row.id(), List.of()))));
            }
        }
        return claimed;
    }

    private static Map<UUID, List<EntryRow>> readAhead(Repository repository, List<Candidate> sets) {
        List<Candidate> small = sets.stream()
                .filter(each -> each.size().heap() * sets.size() <= READ_AHEAD)
                .toList();
        return repository.findEntries(idsOf(small), Integer.MAX_VALUE).stream()
                .collect(Collectors.groupingBy(EntryRow::setId));
    }

    private static List<UUID> idsOf(List<Candidate> sets) {
        return sets.stream().map(each -> each.row().id()).toList();
    }
}
