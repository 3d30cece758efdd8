package io.github.camelcollect.internal.collector;

import org.apache.camel.util.ObjectHelper;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps a collector's route out of its senders' transactions, where one rollback would undo a whole set's writes. */
final class Transactions {
    private static final boolean SPRING = ObjectHelper.loadClass(
                    "org.springframework.transaction.support.TransactionSynchronizationManager",
                    Transactions.class.getClassLoader())
            != null;

    private Transactions() {}

    /** Camel knows of the transactions that routes begin; Spring also of those around a template or a listener. */
    static boolean isActive(boolean transactedByCamel) {
        return transactedByCamel || (SPRING && Spring.isActive());
    }

    /** Loaded only where Spring is. */
    private static final class Spring {
        static boolean isActive() {
            return TransactionSynchronizationManager.isActualTransactionActive()
                    || !TransactionSynchronizationManager.getResourceMap().isEmpty();
        }
    }
}
