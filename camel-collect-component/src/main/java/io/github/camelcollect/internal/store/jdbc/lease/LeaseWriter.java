package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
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

    Stream<Lease> held() {
        return held.values().stream();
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

    private void renew(List<Lease> leases, long now) {
        ToLongFunction<Lease> end = lease -> now + lease.owner.policy.lease();
        Set<Lease> renewed = changeOwn(
                leases, (repository, lease) -> repository.updateClosed(lease.row.renewedUntil(end.applyAsLong(lease))));
        leases.forEach(lease -> lease.until = renewed.contains(lease) ? end.applyAsLong(lease) : 0);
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
        changeOwn(page, (repository, lease) -> {
            ClosedRow outcome = lease.outcome;
            if (outcome == null && lease.inline != null) {
                repository.deleteClosed(lease.row.id());
            } else if (outcome == null) {
                repository.deleteClosed(lease.row.id(), lease.storedBytes);
            } else {
                repository.updateClosed(outcome);
                lease.alsoWrite.accept(repository);
            }
        });
        if (bytes > SetSize.PAGE_BYTES) {
            database.sweeper.deleteSoon();
        }
        for (Lease lease : page) {
            held.remove(lease.row.id(), lease);
            ended.remove();
            lease.owner.noteWritten(lease.outcome);
        }
        return page.size();
    }

    /** Changes the rows that no other node has leased since, and returns the leases for which that was so. */
    private Set<Lease> changeOwn(List<Lease> leases, BiConsumer<Repository, Lease> change) {
        return database.leases.call(repository -> {
            Map<UUID, ClosedRow> rows = repository.lockClosed(
                    leases.stream().map(lease -> lease.row.id()).toList());
            Set<Lease> own = new HashSet<>();
            for (Lease lease : leases) {
                ClosedRow row = rows.get(lease.row.id());
                if (row != null && row.token() == lease.row.token()) {
                    change.accept(repository, lease);
                    own.add(lease);
                }
            }
            return own;
        });
    }
}
