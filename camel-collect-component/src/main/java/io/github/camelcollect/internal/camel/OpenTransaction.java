package io.github.camelcollect.internal.camel;

import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The transaction of the current thread, under Spring or JTA. */
public interface OpenTransaction {
    /**
     * Asks to be told of the transaction's end.
     *
     * @param beforeCommit rolls the transaction back if it throws
     * @param ended told whether the transaction is known to have committed
     */
    void watch(Runnable beforeCommit, Consumer<Boolean> ended);

    /** What lends this transaction's connection from a pool. Null if the transaction does not work on that pool. */
    @Nullable
    DataSource on(DataSource pool);

    /** Whether the route has used nothing that takes part in it. */
    boolean isEmpty();
}
