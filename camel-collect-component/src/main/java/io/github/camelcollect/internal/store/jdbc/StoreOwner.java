package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import java.util.List;
import java.util.concurrent.Executor;

/** What a {@link JdbcStore} asks of its collector. The answers may change when the routes do. */
public interface StoreOwner extends Backlog.Discarder {
    /** The names of the wires, with {@code mode=slots}. */
    List<String> wires();

    int maxOpenSets();

    /** The change that ends a set whose time has come, and gives a time to one that has none. */
    Store.Change expiry();

    /** Whether a timeout or a window ends every set. */
    boolean isTimed();

    /** Until when the topics that this node reads for a join have been routed; {@link OpenSet#NEVER} if it reads none. */
    default long readUntil() {
        return OpenSet.NEVER;
    }

    /** Where sets go that no sender has completed. It must run no route on the calling thread. */
    Effects background();

    /** For work that follows a commit and may take long, when no sender is there to do it. */
    Executor workers();

    /** Tells of a set that is to be delivered again, or is parked. */
    void warn(String text);
}
