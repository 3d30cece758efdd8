package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedRow;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The claims of all collectors on one database. Their renewals and their outcomes are written together. */
public final class Leases {
    private static final Logger LOG = LoggerFactory.getLogger(Leases.class);

    /** How long outcomes are gathered, so that no sender waits for one to be written. */
    private static final long GATHERING = 20_000;

    private static final int PAGE = 1000;

    /** The most that one transaction deletes. A larger set is left to the {@link EntrySweeper}. */
    private static final long PAGE_BYTES = 2 << 20;

    /** How much of the heap the claimed sets take. */
    final AtomicLong heap = new AtomicLong();

    private final Database database;

    /** Until their outcome is written. */
    private final Map<UUID, Claim> held = new ConcurrentHashMap<>();

    private final Queue<Claim> ended = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean writeIsDue = new AtomicBoolean();

    public Leases(Database database) {
        this.database = database;
    }

    /** Extends the leases that are a quarter gone, and writes any outcomes that could not be written before. */
    public void keepUp() {
        renewAgeing();
        writeOutcomes();
    }

    /** Writes what has become of the claims that have ended. */
    public void writeOutcomes() {
        writeIsDue.set(false);
        for (int left = ended.size(); left > 0 && !ended.isEmpty(); ) {
            left -= database.leases.await(this::writePage);
            if (left > 0) {
                renewAgeing();
            }
        }
    }

    static void delete(Repository repository, UUID id, long bytes) {
        if (bytes > PAGE_BYTES) {
            repository.deleteLargeClosed(id);
        } else {
            repository.deleteClosed(id);
        }
    }

    long now() {
        return database.now();
    }

    /** Whether the calling thread works off a backlog, as opposed to serving a sender. */
    boolean isPolling() {
        return database.polls.isCurrent();
    }

    void hold(Claim claim) {
        held.put(claim.row.id(), claim);
        claim.owner.undelivered.incrementAndGet();
    }

    boolean holds(UUID id) {
        return held.containsKey(id);
    }

    void giveBackUntried(Deliveries owner) {
        held.values().stream().filter(claim -> claim.owner.equals(owner)).forEach(Claim::giveBack);
    }

    /** Whether the lease is running. One that is near its end is renewed first. */
    boolean isSafe(Claim claim) {
        try {
            if (claim.until < now() + claim.owner.policy.lease() / 4) {
                renewAgeing();
            }
        } catch (CollectException e) {
            LOG.debug("The lease on {} could not be renewed", claim.key.describe(), e);
        }
        return claim.until > now();
    }

    void end(Claim claim) {
        ended.add(claim);
        if (writeIsDue.compareAndSet(false, true)) {
            var unused = database.leases.schedule(this::writeOutcomes, GATHERING);
        }
    }

    private void renewAgeing() {
        database.leases.await(() -> {
            long now = now();
            List<Claim> ageing = held.values().stream()
                    .filter(claim -> claim.until != 0 && claim.until < now + claim.owner.policy.lease() * 3 / 4)
                    .toList();
            for (int start = 0; start < ageing.size(); start += PAGE) {
                renew(ageing.subList(start, Math.min(start + PAGE, ageing.size())), now());
            }
            return true;
        });
    }

    private void renew(List<Claim> claims, long now) {
        Set<Claim> renewed = changeOwn(
                claims,
                (repository, claim) ->
                        repository.updateClosed(claim.row.renewedUntil(now + claim.owner.policy.lease())));
        claims.forEach(claim -> claim.until = renewed.contains(claim) ? now + claim.owner.policy.lease() : 0);
    }

    private int writePage() {
        List<Claim> page = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Claim> next = ended.iterator(); next.hasNext() && page.size() < PAGE && bytes < PAGE_BYTES; ) {
            Claim claim = next.next();
            page.add(claim);
            bytes += claim.outcome == null ? claim.storedBytes : 0;
        }
        changeOwn(page, (repository, claim) -> {
            ClosedRow outcome = claim.outcome;
            if (outcome == null) {
                delete(repository, claim.row.id(), claim.storedBytes);
            } else {
                repository.updateClosed(outcome);
                claim.alsoWrite.accept(repository);
            }
        });
        if (bytes > PAGE_BYTES) {
            database.sweeper.deleteSoon();
        }
        for (Claim claim : page) {
            // In this order, whoever finds no outcome left to write can claim the set again.
            held.remove(claim.row.id(), claim);
            ended.remove();
            claim.owner.noteWritten(claim.outcome);
        }
        return page.size();
    }

    /** Changes the rows that still have these claims, and returns the claims for which that was so. */
    private Set<Claim> changeOwn(List<Claim> claims, BiConsumer<Repository, Claim> change) {
        return database.leases.call(repository -> {
            Map<UUID, ClosedRow> rows = repository.lockClosed(
                    claims.stream().map(claim -> claim.row.id()).toList());
            Set<Claim> own = new HashSet<>();
            for (Claim claim : claims) {
                ClosedRow row = rows.get(claim.row.id());
                if (row != null && row.claim() == claim.row.claim()) {
                    change.accept(repository, claim);
                    own.add(claim);
                }
            }
            return own;
        });
    }
}
