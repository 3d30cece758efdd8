package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.HeadStart;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a commit, in the order in which they came. */
final class CommitQueue {
    static final int MAX_REQUESTS = 2000;

    private final Deque<Submission> waiting = new ArrayDeque<>();

    /** Requests that go into one commit. Either a thread waits for {@code done}, or there is one request, for a {@code late} change. */
    record Submission(
            List<? extends Request> requests,
            @Nullable CompletableFuture<Boolean> done,
            Store.@Nullable LateChange late) {
        /** Fails a late change whose source is being rolled back, and says whether it has. */
        boolean failsBehindRollback() {
            RuntimeException ahead = late == null ? null : late.source().rollbackAhead();
            if (late == null || ahead == null) {
                return false;
            }
            late.source().rollBackFromHere(ahead);
            requests.get(0).forgetAttempt(ahead);
            return true;
        }
    }

    /** The requests of one commit. */
    static final class Group {
        final List<Submission> submissions = new ArrayList<>();
        final List<Request> requests = new ArrayList<>();

        /** Whether the last attempt took the cache's word. */
        boolean trustedCache;

        /** Its first attempt, if that has been begun ahead of its turn and has not been taken up yet. */
        @Nullable
        HeadStart<Commit> headStart;

        /** The group that has been given a head start while this one is written. */
        @Nullable
        Group next;

        private final Map<Scope, KeyedSets> owners = new HashMap<>();
        private long bytes;

        void abandonHeadStart() {
            if (headStart != null) {
                headStart.abandon();
                headStart = null;
            }
        }

        /** Two collectors of one name, as in two Camel contexts, number their wires differently and so share no commit. */
        private boolean fits(Request request) {
            return owners.computeIfAbsent(request.owner.scope, scope -> request.owner)
                    .equals(request.owner);
        }
    }

    /** Returns how many wait now, or 0 if this one has failed at once. */
    synchronized int add(Submission submission) {
        if (submission.failsBehindRollback()) {
            return 0;
        }
        waiting.add(submission);
        return waiting.size();
    }

    synchronized boolean remove(Submission submission) {
        return waiting.removeLastOccurrence(submission);
    }

    synchronized int size() {
        return waiting.size();
    }

    /** Puts what was taken back at the front, in its order. */
    synchronized void putBack(List<Submission> taken) {
        for (int i = taken.size() - 1; i >= 0; i--) {
            waiting.addFirst(taken.get(i));
        }
    }

    /** Moves what is wanted and fits into a group. Nothing overtakes a late change, as its sender may have sent that too. */
    synchronized void take(Group group, Predicate<Request> wanted) {
        Predicate<Request> taken = wanted.and(group::fits);
        for (Iterator<Submission> queue = waiting.iterator();
                queue.hasNext() && group.requests.size() < MAX_REQUESTS && group.bytes < SetSize.PAGE_BYTES; ) {
            Submission next = queue.next();
            if (next.late() != null
                    ? taken.test(next.requests().get(0))
                    : next.requests().stream().allMatch(taken)) {
                queue.remove();
                group.submissions.add(next);
                for (Request request : next.requests()) {
                    group.requests.add(request);
                    group.bytes += request.bytes();
                }
            } else if (next.late() != null) {
                return;
            }
        }
    }

    /**
     * Returns the late changes that have ended with this group. If one has failed, those that wait behind it from the same source
     * end too, under this lock, so that none slips in between.
     */
    synchronized List<Submission> endLate(Group group) {
        List<Submission> ended = new ArrayList<>();
        List<Submission> unfinished = new ArrayList<>(0);
        boolean anyFailed = false;
        for (Submission each : group.submissions) {
            if (each.late() != null) {
                Request request = each.requests().get(0);
                (request.unfinished ? unfinished : ended).add(each);
                if (request.failure != null) {
                    anyFailed = true;
                    each.late().source().rollBackFromHere(request.failure);
                }
            }
        }
        putBack(unfinished);
        if (anyFailed) {
            waiting.removeIf(each -> each.failsBehindRollback() && ended.add(each));
        }
        return ended;
    }
}
