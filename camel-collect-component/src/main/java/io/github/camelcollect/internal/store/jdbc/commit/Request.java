package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something to be committed, and then what became of it. */
public abstract sealed class Request permits ChangeRequest, Adoption {
    final KeyedSets owner;
    final Effects effects;

    /** What the last attempt let out. The committing thread tells of it, which keeps each key's sets in order. */
    final List<Consumer<Effects>> reports = new ArrayList<>(0);

    /** What else follows from the last attempt. It may take long, so it is left to the thread that made the request. */
    final List<Runnable> followUps = new ArrayList<>(0);

    /** The sets that the last attempt has reset and parked. */
    final List<Backlog.Reset> resets = new ArrayList<>(0);

    /** By what its message or set is known if it comes again; null if by nothing. */
    @Nullable
    Identity identity;

    @Nullable
    RuntimeException failure;

    /** Whether the last commit did only a part, so that the request must be made again. */
    boolean unfinished;

    /** Whether the last attempt has found its identity in the database, or put it there. */
    boolean isCounted;

    Request(KeyedSets owner, Effects effects) {
        this.owner = owner;
        this.effects = effects;
    }

    /** How many bytes of content it adds. */
    abstract long bytes();

    /** Forgets the last attempt, for a new one or because that has failed. */
    void forgetAttempt(@Nullable RuntimeException why) {
        reports.clear();
        followUps.clear();
        resets.clear();
        failure = why;
        unfinished = false;
        isCounted = false;
    }

    /** A send that fails may be made again, and is then the same message. */
    void giveBackUnlessCounted() {
        if (identity != null && !isCounted) {
            identity.giveBack().run();
        }
    }

    void report() {
        try {
            reports.forEach(report -> report.accept(effects));
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    /** Runs on the thread that made the request, once that has been committed or has failed. */
    void finish() {
        try {
            followUps.forEach(Runnable::run);
        } catch (RuntimeException e) {
            failure = e;
        }
    }
}
