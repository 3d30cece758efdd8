package io.github.camelcollect.internal.engine;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** This node's right to deliver a stored set. It ends with {@link #finish} or {@link #giveBack}. */
public interface SetLease {
    /** The same each time the set is delivered. */
    String id();

    /** Whether the set may have been through the route before. */
    boolean isRedelivered();

    /**
     * Restores the set when its turn has come. Null if it cannot go through the route on this node now, and the caller then
     * {@linkplain #giveBack gives it back}.
     */
    @Nullable
    ClosedSet open();

    /** The set is to be delivered again if that may help and it has redeliveries left, and else parked. */
    void noteFailure(String why, boolean mayPassLater);

    /** Leaves only these messages of the batch to be delivered again or parked, as the others are through. */
    void keepOnly(ClosedSet batch, List<Entry> left);

    /** Prepares to remove all but these messages of the set in a transaction of its route. */
    Removal removal(ClosedSet batch, List<Entry> left);

    /** One attempt at that. Each {@code transaction} lends the connection of the route's transaction. */
    interface Removal {
        /** Keeps everybody else from changing the set's row, which includes renewing its lease. */
        void lock(DataSource transaction);

        /** False if the set is no longer this attempt's to remove. */
        boolean write(DataSource transaction);

        void committed();
    }

    /** How much of the heap the set takes: an estimate until it has been opened. */
    long heapBytes();

    /** The route has ended. If the set still waits for the collectors further on, it no longer keeps other sets from being taken on. */
    void leftRoute();

    /** Deletes the set, unless a failure was noted. */
    void finish();

    /** Gives the set back untried. */
    void giveBack();
}
