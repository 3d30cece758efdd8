package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.lease.Report;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseThread;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Commits the requests of all collectors on one database. Whatever comes during one commit goes into the next, so a lone
 * sender waits for nobody, and many senders share one round trip.
 *
 * <p>The sure way to change a set is to lock its row, read it, run the rule and write: two round trips. But a node that
 * is alone on its keys always reads just what it wrote last. So after some such commits in a row it stops reading. It
 * runs the rules on the sets in its cache, and writes on condition that the rows still have the versions that it
 * remembers. If one does not, nothing is written, the group takes the sure way, and four times as many commits must
 * agree with the cache before it is trusted again.
 */
public final class Committer {
    private static final int MAX_REQUESTS = 1000;
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_HITS_NEEDED = 1 << 14;

    private final Database database;
    private final Queue<Submission> waiting = new ConcurrentLinkedQueue<>();
    private final SetCache cache = new SetCache();

    /** How many commits in a row found what the cache said. */
    private int hits;

    private int hitsNeeded = 16;

    /** Requests that go into one commit. */
    private record Submission(List<? extends Request> requests, CompletableFuture<Boolean> done) {}

    public Committer(Database database) {
        this.database = database;
    }

    /** Commits the requests together, tells of what they let out, and then throws the first failure, if there is one. */
    public void submit(List<? extends Request> requests) {
        for (List<? extends Request> left = requests;
                !left.isEmpty();
                left = left.stream().filter(request -> request.unfinished).toList()) {
            Submission submission = new Submission(left, new CompletableFuture<>());
            DatabaseThread.refuseInTransaction();
            waiting.add(submission);
            if (!database.commits.execute(this::commitWaiting) && waiting.remove(submission)) {
                throw Database.stopped();
            }
            submission.done().join();
            finish(left);
        }
    }

    /** Every request is finished, whatever becomes of the others, since later sets of its key wait for that. */
    private static void finish(List<? extends Request> requests) {
        RuntimeException first = null;
        for (Request request : requests) {
            try {
                request.finish();
            } catch (RuntimeException e) {
                request.failure = e;
            }
            first = first == null ? request.failure : first;
        }
        if (first != null) {
            throw first;
        }
    }

    private void commitWaiting() {
        Group group = new Group();
        try {
            group.take(request -> true);
            if (!group.requests.isEmpty()) {
                database.commits.call(repository -> attempt(repository, group)).committed(cache);
                group.requests.forEach(request -> request.reports.forEach(Report::committed));
            }
        } catch (RuntimeException | Error e) {
            String why = e instanceof CollectException ? String.valueOf(e.getMessage()) : e.toString();
            for (Request request : group.requests) {
                request.forgetAttempt();
                // Each sender gets an exception of its own, since Camel adds to the ones that it handles.
                request.failure = new CollectException(why, e);
            }
        } finally {
            group.submissions.forEach(each -> each.done().complete(true));
        }
    }

    private Commit attempt(Repository repository, Group group) {
        if (group.trustedCache) {
            hits = 0;
            hitsNeeded = Math.min(4 * hitsNeeded, MAX_HITS_NEEDED);
        }
        List<KeyChange> changes = changesAmong(group.requests);
        group.trustedCache = hits >= hitsNeeded && changes.stream().allMatch(change -> change.key != null);
        if (group.trustedCache) {
            Commit commit = new Commit(repository, changes, cache);
            // A refusal, or a change that writes nothing, would rest on the cache alone.
            if (commit.apply(group.requests, database::now)
                    && changes.stream().allMatch(change -> change.failure == null && !change.refused)) {
                return commit;
            }
            repository.forgetWrites();
            group.trustedCache = false;
        }
        Commit commit = new Commit(repository, changes, cache);
        hits = commit.lock(changes) ? Math.min(hits + 1, MAX_HITS_NEEDED) : 0;
        // Nodes take turns at a busy key, so a turn serves also those who came while this node waited for it.
        group.take(request -> request instanceof KeyChange change && commit.holds(change.rowId));
        Commit applied = apply(repository, commit, group, group.requests);
        repository.markCommit(group.requests.get(0).owner.context.node());
        return applied;
    }

    /** If an item fails its list, the sets have the list's other items in them. So they are read again, for the other requests. */
    private Commit apply(Repository repository, Commit locked, Group group, List<Request> requests) {
        locked.apply(requests, database::now);
        List<Request> others = group.withoutFailedList(requests);
        if (others.size() == requests.size()) {
            return locked;
        }
        repository.forgetWrites();
        Commit again = new Commit(repository, changesAmong(others), cache);
        again.lock(changesAmong(others));
        return apply(repository, again, group, others);
    }

    private static List<KeyChange> changesAmong(List<Request> requests) {
        return requests.stream()
                .filter(KeyChange.class::isInstance)
                .map(KeyChange.class::cast)
                .toList();
    }

    /** The requests of one commit. */
    private final class Group {
        final List<Submission> submissions = new ArrayList<>();
        final List<Request> requests = new ArrayList<>();

        /** Whether the last attempt took the cache's word. */
        boolean trustedCache;

        private final Map<Scope, KeyedSets> owners = new HashMap<>();
        private long bytes;

        void take(Predicate<Request> wanted) {
            for (Iterator<Submission> queue = waiting.iterator();
                    queue.hasNext() && requests.size() < MAX_REQUESTS && bytes < MAX_BYTES; ) {
                Submission next = queue.next();
                if (next.requests().stream().allMatch(wanted.and(this::fits))) {
                    queue.remove();
                    submissions.add(next);
                    requests.addAll(next.requests());
                    bytes += next.requests().stream().mapToLong(Request::bytes).sum();
                }
            }
        }

        /** Fails the first list among these that has a failed item, and returns the other requests. */
        List<Request> withoutFailedList(List<Request> left) {
            for (Request failed : left) {
                RuntimeException why = failed.failure;
                if (why != null && failed instanceof KeyChange change && change.isInList()) {
                    Set<Request> list = submissions.stream()
                            .map(Submission::requests)
                            .filter(all -> all.contains(failed))
                            .flatMap(List::stream)
                            .collect(Collectors.toSet());
                    for (Request item : list) {
                        item.forgetAttempt();
                        item.failure = why;
                    }
                    return left.stream()
                            .filter(request -> !list.contains(request))
                            .toList();
                }
            }
            return left;
        }

        /** Two collectors of one name, as in two Camel contexts, number their wires differently and so share no commit. */
        private boolean fits(Request request) {
            return owners.computeIfAbsent(request.owner.scope, scope -> request.owner)
                    .equals(request.owner);
        }
    }
}
