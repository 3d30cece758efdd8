package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.store.jdbc.lease.Report;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to be committed, and then what became of it. */
public abstract sealed class Request permits KeyChange, Adoption {
    final KeyedSets owner;

    /** Of the last attempt. */
    final List<Report> reports = new ArrayList<>(0);

    @Nullable
    RuntimeException failure;

    /** Whether the last commit did only a part, so that the request must be made again. */
    boolean unfinished;

    private final Effects effects;

    Request(KeyedSets owner, Effects effects) {
        this.owner = owner;
        this.effects = effects;
    }

    /** How many bytes of content it adds. */
    abstract long bytes();

    void forgetAttempt() {
        reports.clear();
        failure = null;
        unfinished = false;
    }

    /** Runs on the thread that made the request, once that has been committed or has failed. */
    void finish() {
        reports.forEach(report -> report.tell(effects));
    }
}
