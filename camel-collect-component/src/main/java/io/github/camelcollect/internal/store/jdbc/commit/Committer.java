package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.lease.Report;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseThread;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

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

    /** Whether the attempt under way has taken the cache's word. */
    private boolean trusting;

    /** Requests that go into one commit. */
    private record Submission(List<? extends Request> requests, CompletableFuture<Boolean> done) {}

    public Committer(Database database) {
        this.database = database;
    }

    /** Commits the requests together, tells of what they let out, and then throws the first failure, if there is one. */
    public void submit(List<? extends Request> requests) {
        if (requests.isEmpty()) {
            return;
        }
        Submission submission = new Submission(requests, new CompletableFuture<>());
        DatabaseThread.refuseInTransaction();
        waiting.add(submission);
        if (!database.commits.execute(this::commitWaiting) && waiting.remove(submission)) {
            throw Database.stopped();
        }
        submission.done().join();
        finish(requests);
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
        List<Submission> submissions = takeGroup();
        List<Request> group = submissions.stream()
                .<Request>flatMap(each -> each.requests().stream())
                .toList();
        try {
            if (!group.isEmpty()) {
                trusting = false;
                database.commits.call(repository -> attempt(repository, group)).committed(cache);
                group.forEach(request -> request.reports.forEach(Report::committed));
            }
        } catch (RuntimeException | Error e) {
            for (Request request : group) {
                request.reports.clear();
                // Each sender gets an exception of its own, since Camel adds to the ones that it handles.
                request.failure = new CollectException(
                        e instanceof CollectException ? String.valueOf(e.getMessage()) : e.toString(), e);
            }
        } finally {
            submissions.forEach(each -> each.done().complete(true));
        }
    }

    /** Two collectors of one name, as in two Camel contexts, number their wires differently and so share no commit. */
    private List<Submission> takeGroup() {
        List<Submission> group = new ArrayList<>();
        Map<Scope, KeyedSets> owners = new HashMap<>();
        long bytes = 0;
        int requests = 0;
        for (Submission next = waiting.peek();
                next != null && requests < MAX_REQUESTS && bytes < MAX_BYTES;
                next = waiting.peek()) {
            for (Request request : next.requests()) {
                if (!owners.computeIfAbsent(request.owner.scope, scope -> request.owner)
                                .equals(request.owner)
                        && !group.isEmpty()) {
                    return group;
                }
                bytes += request.bytes();
                requests++;
            }
            group.add(waiting.remove());
        }
        return group;
    }

    private Commit attempt(Repository repository, List<Request> group) {
        if (trusting) {
            hits = 0;
            hitsNeeded = Math.min(4 * hitsNeeded, MAX_HITS_NEEDED);
        }
        List<KeyChange> changes = group.stream()
                .filter(KeyChange.class::isInstance)
                .map(KeyChange.class::cast)
                .toList();
        trusting = hits >= hitsNeeded && changes.stream().allMatch(change -> change.key != null);
        if (trusting) {
            Commit commit = begin(repository, changes);
            // A refusal, or a change that writes nothing, would rest on the cache alone.
            if (commit.apply(group, database::now) && changes.stream().allMatch(change -> change.failure == null)) {
                return commit;
            }
            repository.forgetWrites();
            trusting = false;
        }
        Commit commit = begin(repository, changes);
        hits = commit.lock(changes) ? Math.min(hits + 1, MAX_HITS_NEEDED) : 0;
        commit.apply(group, database::now);
        repository.markCommit(group.get(0).owner.context.node());
        return commit;
    }

    private Commit begin(Repository repository, List<KeyChange> changes) {
        changes.forEach(KeyChange::forgetAttempt);
        Commit commit = new Commit(repository);
        commit.recall(changes, cache);
        return commit;
    }
}
