package io.github.camelcollect.internal.camel;

import java.lang.reflect.Method;
import org.apache.camel.util.ObjectHelper;
import org.apache.camel.util.ReflectionHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps a collector's route out of its senders' transactions, where one rollback would undo a whole set's writes. */
public final class Transactions {
    private static final boolean SPRING = ObjectHelper.loadClass(
                    "org.springframework.transaction.support.TransactionSynchronizationManager",
                    Transactions.class.getClassLoader())
            != null;

    /** Gives the transaction of the current thread in Narayana, the JTA manager of Quarkus. Null where that is absent. */
    private static final @Nullable Method NARAYANA = narayana();

    private Transactions() {}

    /** Camel knows of the transactions that routes begin. Spring and Narayana also know of those around a template. */
    public static boolean isActive(boolean transactedByCamel) {
        return transactedByCamel || (SPRING && Spring.isActive()) || (NARAYANA != null && isActiveIn(NARAYANA));
    }

    private static boolean isActiveIn(Method currentTransaction) {
        return org.apache.camel.support.ObjectHelper.invokeMethod(currentTransaction, null) != null;
    }

    /** Narayana's public classes would read its configuration, perhaps before the application has set it. This one does not. */
    private static @Nullable Method narayana() {
        Class<?> threads = ObjectHelper.loadClass(
                "com.arjuna.ats.internal.arjuna.thread.ThreadActionData", Transactions.class.getClassLoader());
        return threads == null ? null : ReflectionHelper.findMethod(threads, "currentAction");
    }

    /** Loaded only where Spring is. */
    private static final class Spring {
        static boolean isActive() {
            return TransactionSynchronizationManager.isActualTransactionActive()
                    || !TransactionSynchronizationManager.getResourceMap().isEmpty();
        }
    }
}
