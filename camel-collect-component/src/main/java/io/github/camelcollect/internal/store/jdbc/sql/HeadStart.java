package io.github.camelcollect.internal.store.jdbc.sql;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The work of a transaction, begun on another thread while the transaction before it is still being written. Its writes are only
 * gathered, so it needs no connection. If it has to read, it waits until its own transaction has begun, and so sees the earlier one.
 */
public final class HeadStart<T> {
    /** It is empty if the work has been abandoned. */
    private final CompletableFuture<Optional<Session>> turn = new CompletableFuture<>();

    private final Repository early = new Repository(() -> turn.join().orElseThrow(DatabaseException::conflict));
    private final CompletableFuture<T> result;

    HeadStart(Function<Repository, CompletableFuture<T>> work) {
        result = work.apply(early);
    }

    /** Waits for the work, and makes its writes those of this transaction, which has none yet. */
    public T finishIn(Repository transaction) {
        turn.complete(Optional.of(transaction.session()));
        T done = DatabaseThread.join(result);
        transaction.takeWritesOf(early);
        return done;
    }

    /** Returns once the work touches nothing any more. */
    public void abandon() {
        turn.complete(Optional.empty());
        result.handle((done, failure) -> true).join();
    }
}
