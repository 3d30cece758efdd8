package io.github.camelcollect.internal.camel;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionImple;
import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.transaction.TransactionIntegration;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.github.camelcollect.CollectException;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A JTA transaction of Narayana, with Agroal as the pool, as on Quarkus.
 *
 * <p>Such a transaction belongs to no database until the route borrows a connection. Without XA it takes only one, so a connection
 * of ours would fail a route that writes elsewhere. The pool is therefore asked, as late as possible, whether the route has used it.
 */
final class NarayanaTransaction implements OpenTransaction {
    private final TransactionImple transaction = TransactionImple.getTransaction();

    static OpenTransaction current() {
        return new NarayanaTransaction();
    }

    /** Whether the connections of this pool join the transaction of the thread that borrows them. */
    static boolean enlists(DataSource pool) {
        return integrationOf(pool) instanceof NarayanaTransactionIntegration;
    }

    /** Hibernate may first write when the commit begins. What is registered as late as that runs after it. */
    @Override
    public void watch(Runnable beforeCommit, Consumer<Boolean> ended) {
        Runnable goLast = () -> new TransactionSynchronizationRegistryImple()
                .registerInterposedSynchronization(new Watch(beforeCommit, committed -> {}));
        try {
            transaction.registerSynchronization(new Watch(goLast, ended));
        } catch (RollbackException | SystemException e) {
            throw new CollectException("the route's transaction cannot commit: " + e, e);
        }
    }

    @Override
    public @Nullable DataSource on(DataSource pool) {
        try {
            TransactionIntegration integration = integrationOf(pool);
            return integration == null || integration.getTransactionAware() == null ? null : pool;
        } catch (SQLException e) {
            throw new CollectException("the route's transaction cannot commit: " + e, e);
        }
    }

    @Override
    public boolean isEmpty() {
        return transaction.getResources().isEmpty();
    }

    private static @Nullable TransactionIntegration integrationOf(DataSource pool) {
        try {
            AgroalDataSource agroal =
                    pool instanceof AgroalDataSource itself ? itself : pool.unwrap(AgroalDataSource.class);
            return agroal.getConfiguration().connectionPoolConfiguration().transactionIntegration();
        } catch (SQLException anotherPool) {
            return null;
        }
    }

    private record Watch(Runnable before, Consumer<Boolean> ended) implements Synchronization {
        @Override
        public void beforeCompletion() {
            before.run();
        }

        @Override
        public void afterCompletion(int status) {
            ended.accept(status == Status.STATUS_COMMITTED);
        }
    }
}
