package io.github.camelcollect.internal.camel;

import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A transaction of Spring. Its JDBC and JPA managers both bind a connection to the thread, under their data source. */
final class SpringTransaction implements OpenTransaction {
    static boolean isActive() {
        return TransactionSynchronizationManager.isActualTransactionActive();
    }

    static boolean hasResources() {
        return !TransactionSynchronizationManager.getResourceMap().isEmpty();
    }

    static @Nullable OpenTransaction current() {
        return isActive() ? new SpringTransaction() : null;
    }

    /** The pools of which the transaction has a connection. */
    static List<DataSource> pools() {
        return TransactionSynchronizationManager.getResourceMap().keySet().stream()
                .filter(DataSource.class::isInstance)
                .map(DataSource.class::cast)
                .toList();
    }

    @Override
    public void watch(Runnable beforeCommit, Consumer<Boolean> ended) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                beforeCommit.run();
            }

            @Override
            public void afterCompletion(int status) {
                ended.accept(status == STATUS_COMMITTED);
            }
        });
    }

    @Override
    public @Nullable DataSource on(DataSource pool) {
        return TransactionSynchronizationManager.hasResource(pool) ? Jdbc.lending(pool) : null;
    }

    @Override
    public boolean isEmpty() {
        return false;
    }

    /** Loaded only where spring-jdbc is. */
    private static final class Jdbc {
        static DataSource lending(DataSource pool) {
            return new TransactionAwareDataSourceProxy(pool);
        }
    }
}
