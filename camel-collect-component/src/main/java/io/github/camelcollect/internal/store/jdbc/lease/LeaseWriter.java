package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews the leases of all collectors on one database, and writes what became of their sets, many to a transaction. */
public final class LeaseWriter {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseWriter.class);

    /** How long outcomes are gathered, so that no sender waits for one to be written. */
    private static final long GATHERING = 20_000;

    private static final int PAGE = 1000;

    private final Database database;

    /** A lease stays here until its outcome is written. */
    private final Map<UUID, Lease> held = new ConcurrentHashMap<>();

    /** A lease is committed a moment before it is held. It is here meanwhile, so that no later set of its key overtakes it. */
    final Queue<Lease> beingTaken = new ConcurrentLinkedQueue<>();

    private final Queue<Lease> ended = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean writeIsDue = new AtomicBoolean();

    public LeaseWriter(Database database) {
        this.database = database;
    }

    /** Extends the leases that are a quarter gone, and writes any outcomes that could not be written before. */
    public void keepUp() {
        renewAgeing();
        writeOutcomes();
    }

    /** Writes the outcomes of the leases that have ended by now. That may take long, so the others are renewed in between. */
    public void writeOutcomes() {
        database.leases.await(() -> {
            writeIsDue.set(false);
            for (int left = ended.size(); left > 0; renewAgeing()) {
                left -= writePage();
            }
        });
    }

    public void giveBackUntried(Handover owner) {
        held.values().stream().filter(lease -> lease.owner.equals(owner)).forEach(Lease::giveBack);
    }

    long now() {
        return database.now();
    }

    void hold(Lease lease) {
        held.put(lease.row.id(), lease);
    }

    boolean holds(UUID id) {
        return held.containsKey(id);
    }

    Stream<Lease> takenOrHeld() {
        return Stream.of(beingTaken, held.values()).flatMap(Collection::stream);
    }

    /** Whether the lease is running. One that is near its end is renewed first. */
    boolean isSafe(Lease lease) {
        try {
            if (lease.until < now() + lease.owner.policy.lease() / 4) {
                database.leases.await(this::renewAgeing);
            }
        } catch (CollectException e) {
            LOG.debug("The lease on {} could not be renewed", lease.key.describe(), e);
        }
        return lease.until > now();
    }

    void end(Lease lease) {
        ended.add(lease);
        if (writeIsDue.compareAndSet(false, true)) {
            var unused = database.leases.schedule(this::writeOutcomes, GATHERING);
        }
    }

    private void renewAgeing() {
        long now = now();
        List<Lease> ageing = held.values().stream()
                .filter(lease -> lease.until != 0 && lease.until < now + lease.owner.policy.lease() * 3 / 4)
                .toList();
        for (int start = 0; start < ageing.size(); start += PAGE) {
            renew(ageing.subList(start, Math.min(start + PAGE, ageing.size())), now());
        }
    }

    /** A row that is locked or gone is passed over, and its lease runs on as it was. */
    private void renew(List<Lease> leases, long now) {
        ToLongFunction<Lease> end = lease -> now + lease.owner.policy.lease();
        Map<UUID, ClosedRow> rows = database.leases.call(repository -> changeOwn(
                repository,
                leases,
                (lease, row) -> repository.closed.update(row.renewedUntil(end.applyAsLong(lease)))));
        for (Lease lease : leases) {
            ClosedRow row = rows.get(lease.row.id());
            if (row != null) {
                lease.until = lease.owns(row) ? end.applyAsLong(lease) : 0;
            }
        }
    }

    private int writePage() {
        List<Lease> page = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Lease> next = ended.iterator();
                next.hasNext() && page.size() < PAGE && bytes < SetSize.PAGE_BYTES; ) {
            Lease lease = next.next();
            page.add(lease);
            bytes += lease.outcome == null ? lease.storedBytes : 0;
        }
        Map<UUID, ClosedRow> lockedByOthers = database.leases.call(repository -> {
            List<Lease> toLock = new ArrayList<>();
            for (Lease lease : page) {
                if (lease.isSimplyDelivered()) {
                    repository.closed.deleteLeased(lease.row);
                } else {
                    toLock.add(lease);
                }
            }
            Map<UUID, ClosedRow> rows =
                    changeOwn(repository, toLock, (lease, row) -> lease.writeOutcome(repository, row));
            return repository.closed.find(toLock.stream()
                    .map(lease -> lease.row.id())
                    .filter(id -> !rows.containsKey(id))
                    .toList());
        });
        if (bytes > SetSize.PAGE_BYTES) {
            database.sweeper.deleteSoon();
        }
        for (Lease lease : page) {
            ended.remove();
            if (lockedByOthers.containsKey(lease.row.id())) {
                ended.add(lease);
            } else {
                held.remove(lease.row.id(), lease);
                lease.owner.noteWritten(lease.outcome);
            }
        }
        return page.size();
    }

    /** Changes the rows that no other node has leased since, and returns all that could be locked. */
    private static Map<UUID, ClosedRow> changeOwn(
            Repository repository, List<Lease> leases, BiConsumer<Lease, ClosedRow> change) {
        Map<UUID, ClosedRow> rows = repository.closed.lockIfFree(
                leases.stream().map(lease -> lease.row.id()).toList());
        for (Lease lease : leases) {
            ClosedRow row = rows.get(lease.row.id());
            if (row != null && lease.owns(row)) {
                change.accept(lease, row);
            }
        }
        return rows;
    }
}
