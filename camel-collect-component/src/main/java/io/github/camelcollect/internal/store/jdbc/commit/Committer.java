package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.commit.CommitQueue.Group;
import io.github.camelcollect.internal.store.jdbc.commit.CommitQueue.Submission;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseThread;
import io.github.camelcollect.internal.store.jdbc.sql.HeadStart;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Commits the requests of all collectors on one database. Whatever comes during one commit goes into the next, so a lone
 * sender waits for nobody, and many senders share one round trip.
 *
 * <p>The sure way to change a set is to lock its row, read it, run the rule and write: two round trips. But a node that
 * is alone on its keys always reads just what it wrote last. So after 16 such commits in a row it stops reading. It
 * runs the rules on the sets in its cache, and writes on condition that the rows still have the versions that it
 * remembers. If another node has changed one, nothing is written and the group takes the sure way. It then takes 64
 * commits that agree with the cache before that is trusted again, and after the next miss 256.
 *
 * <p>In a backlog, the rules would idle while the database writes, and the database while the rules run. So while a commit that
 * trusts the cache is written, the next group gets a {@link HeadStart} from the sets as that commit leaves them. Unless the first
 * gets through whole at its first attempt, the second goes back to the front of the queue.
 */
public final class Committer {
    /** How long changes for which nobody waits are gathered, in microseconds. */
    private static final long GATHERING = 10_000;

    /** With fewer requests than this in the queue, a head start would only make the commits smaller. */
    private static final int BACKLOG = 500;

    /** Nothing can come between a commit and one that had a head start, so after this many the thread does its other work. */
    private static final int MAX_IN_A_ROW = 10;

    private static final int MAX_HITS_NEEDED = 1 << 14;

    public final Forgetter forgetter;

    private final Database database;
    private final CommitQueue waiting = new CommitQueue();
    private final AtomicBoolean isDue = new AtomicBoolean();
    private final SetCache cache = new SetCache();

    /** How many commits in a row found what the cache said. */
    private int hits;

    private int hitsNeeded = 16;

    public Committer(Database database) {
        this.database = database;
        forgetter = new Forgetter(database, cache);
    }

    /** Commits the requests together, finishes them all, and then throws the first failure, if there is one. */
    public void submit(List<? extends Request> requests) {
        for (List<? extends Request> left = requests;
                !left.isEmpty();
                left = left.stream().filter(request -> request.unfinished).toList()) {
            DatabaseThread.refuseInTransaction();
            forgetter.forgetAheadOf(left);
            await(left);

            left.forEach(Request::finish);
            List<Backlog.Reset> resets =
                    left.stream().flatMap(request -> request.resets.stream()).toList();
            if (!resets.isEmpty()) {
                // Only the poller submits for several collectors at once, and it resets nothing.
                left.get(0).owner.context.backlog().discard(resets);
            }
            for (Request request : left) {
                if (request.failure != null) {
                    throw request.failure;
                }
            }
        }
    }

    /** Returns once all that has been submitted so far has been committed, or has failed. */
    public void flush() {
        DatabaseThread.refuseInTransaction();
        await(List.of());
    }

    /** Returns at once. The change is told of its end on another thread. */
    void submitLate(ChangeRequest request, Store.LateChange change) {
        DatabaseThread.refuseInTransaction();
        Submission submission = new Submission(List.of(request), null, change);
        forgetter.forgetAheadOf(submission.requests());
        int queued = waiting.add(submission);
        if (queued == 0) {
            endLate(List.of(submission));
        } else if (change.isAwaited() || queued == CommitQueue.MAX_REQUESTS) {
            commitSoon(submission, 0);
        } else if (!isDue.get() && !isDue.getAndSet(true)) {
            commitSoon(submission, GATHERING);
        }
    }

    private void await(List<? extends Request> requests) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Submission submission = new Submission(requests, done, null);
        waiting.add(submission);
        commitSoon(submission, 0);
        done.join();
    }

    private void commitSoon(Submission submission, long delay) {
        if (database.commits.schedule(this::commitWaiting, delay) == null && waiting.remove(submission)) {
            isDue.set(false);
            throw Database.stopped();
        }
    }

    private void commitWaiting() {
        isDue.set(false);
        Group group = takeGroup();
        for (int inARow = 1; group != null; inARow++) {
            commit(group, inARow < MAX_IN_A_ROW);
            group = group.next;
        }
    }

    private Group takeGroup() {
        Group group = new Group();
        waiting.take(group, request -> true);
        if (waiting.size() > 0) {
            database.commits.execute(this::commitWaiting);
        }
        return group;
    }

    private void commit(Group group, boolean mayStartNext) {
        try {
            if (!group.requests.isEmpty()) {
                database.commits
                        .call(repository -> attempt(repository, group, mayStartNext))
                        .committed();
                group.requests.forEach(Request::report);
            }
        } catch (RuntimeException | Error e) {
            group.abandonHeadStart();
            String why = e instanceof CollectException ? String.valueOf(e.getMessage()) : e.toString();
            // Each sender gets an exception of its own, since Camel adds to the ones that it handles.
            group.requests.forEach(request -> request.forgetAttempt(new StoreException(why, e)));
        } finally {
            if (group.requests.stream().anyMatch(request -> request.unfinished || request.failure != null)) {
                putBackNext(group);
            }
            List<Submission> late = waiting.endLate(group);
            if (group.requests.stream().anyMatch(request -> request.unfinished)) {
                database.commits.execute(this::commitWaiting);
            }
            if (!late.isEmpty()) {
                late.get(0).requests().get(0).owner.context.workers().execute(() -> endLate(late));
            }
            group.submissions.stream()
                    .map(Submission::done)
                    .filter(Objects::nonNull)
                    .forEach(done -> done.complete(true));
        }
    }

    private static void endLate(List<Submission> ended) {
        for (Submission each : ended) {
            Request request = each.requests().get(0);
            RuntimeException failure = request.failure;
            request.finish();
            request.giveBackUnlessCounted();
            Objects.requireNonNull(each.late()).ended(failure);
        }
    }

    private void putBackNext(Group group) {
        Group next = group.next;
        if (next != null) {
            group.next = null;
            next.abandonHeadStart();
            waiting.putBack(next.submissions);
            database.commits.execute(this::commitWaiting);
        }
    }

    private Commit attempt(Repository repository, Group group, boolean mayStartNext) {
        putBackNext(group);
        if (group.trustedCache) {
            hits = 0;
            hitsNeeded = Math.min(4 * hitsNeeded, MAX_HITS_NEEDED);
        }
        HeadStart<Commit> begun = group.headStart;
        group.headStart = null;
        group.trustedCache = begun != null || mayTrustCache(group);
        if (group.trustedCache) {
            Commit commit = begun != null ? begun.finishIn(repository) : applyToCache(new Commit(repository), group);
            // A refusal or a repeat writes nothing, and so would rest on the cache alone.
            if (ChangeRequest.among(group.requests).stream().noneMatch(change -> change.refused)
                    && !commit.repeats.foundAny
                    && !repository.keys.hasAny(commit.unchecked)) {
                repository.markCommit(group.requests.get(0).owner.context.node());
                if (mayStartNext && waiting.size() >= BACKLOG) {
                    group.next = startAhead(takeGroup(), commit);
                }
                return commit;
            }
            repository.forgetWrites();
            group.trustedCache = false;
        }
        Commit commit = new Commit(repository).recall(group.requests, cache);
        hits = commit.lock(group.requests) ? Math.min(hits + 1, MAX_HITS_NEEDED) : 0;
        // Nodes take turns at a busy key, so a turn serves also those who came while this node waited for it.
        waiting.take(group, commit::holds);
        Commit applied = apply(commit, group.requests);
        // Repeats come in runs, and each would fail a commit that does not read first.
        hits = applied.repeats.foundAny ? 0 : hits;
        repository.markCommit(group.requests.get(0).owner.context.node());
        return applied.cacheIn(cache);
    }

    private boolean mayTrustCache(Group group) {
        return hits >= hitsNeeded
                && ChangeRequest.among(group.requests).stream().allMatch(change -> change.key != null);
    }

    private Commit applyToCache(Commit commit, Group group) {
        return commit.recall(group.requests, cache)
                .apply(group.requests, database::now)
                .cacheIn(cache);
    }

    private Group startAhead(Group group, Commit earlier) {
        if (!group.requests.isEmpty() && mayTrustCache(group)) {
            group.headStart = database.rules.begin(early -> applyToCache(new Commit(early).after(earlier), group));
        }
        return group;
    }

    /** If an item fails its list, the sets have the list's other items in them. So they are read again, for the other requests. */
    private Commit apply(Commit locked, List<Request> requests) {
        locked.repeats.lookUp(requests);
        locked.apply(requests, database::now);
        for (ChangeRequest item : ChangeRequest.among(requests)) {
            RuntimeException why = item.failure;
            if (why != null && item.isInList()) {
                item.list.forEach(each -> each.forgetAttempt(why));
                Set<Request> failed = new HashSet<>(item.list);
                List<Request> others =
                        requests.stream().filter(each -> !failed.contains(each)).toList();
                locked.repository.forgetWrites();
                Commit again = new Commit(locked.repository).recall(others, cache);
                again.lock(others);
                return apply(again, others);
            }
        }
        return locked;
    }
}
