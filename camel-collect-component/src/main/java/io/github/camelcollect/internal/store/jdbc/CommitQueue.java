package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent senders share commits. A sender that finds no commit under way makes one, for itself and for all that
 * came during the last one, so a lone sender waits for nobody.
 */
final class CommitQueue<R extends CommitQueue.Pending> {
    private final Consumer<List<R>> committer;
    private List<R> waiting = new ArrayList<>();
    private @Nullable Thread leader;

    abstract static class Pending {
        @Nullable
        RuntimeException failure;

        boolean done;

        final void throwIfFailed() {
            if (failure != null) {
                throw failure;
            }
        }
    }

    CommitQueue(Consumer<List<R>> committer) {
        this.committer = committer;
    }

    /** Returns once the request is committed, or has failed. */
    void submit(R request) {
        List<R> group = awaitTurn(request);
        if (!group.isEmpty()) {
            lead(group);
        }
        request.throwIfFailed();
    }

    /** The group to commit; empty if another sender has seen to this request. */
    private synchronized List<R> awaitTurn(R request) {
        if (Thread.currentThread().equals(leader)) {
            throw Database.reentered();
        }
        waiting.add(request);
        boolean interrupted = false;
        while (leader != null && !request.done) {
            try {
                wait();
            } catch (InterruptedException e) {
                // The request may be in the commit under way, and its sender has to learn the outcome.
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (request.done) {
            return List.of();
        }
        leader = Thread.currentThread();
        List<R> group = waiting;
        waiting = new ArrayList<>();
        return group;
    }

    private void lead(List<R> group) {
        try {
            committer.accept(group);
        } catch (RuntimeException | Error e) {
            // Each sender gets an exception of its own, since Camel adds to the ones that it handles.
            String why = e instanceof CollectException ? e.getMessage() : e.toString();
            group.forEach(request -> request.failure = new CollectException(String.valueOf(why), e));
        } finally {
            synchronized (this) {
                group.forEach(request -> request.done = true);
                leader = null;
                notifyAll();
            }
        }
    }
}
