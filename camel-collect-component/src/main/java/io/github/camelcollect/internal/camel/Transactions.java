package io.github.camelcollect.internal.camel;

import java.lang.reflect.Method;
import javax.sql.DataSource;
import org.apache.camel.util.ObjectHelper;
import org.apache.camel.util.ReflectionHelper;
import org.jspecify.annotations.Nullable;

/** Finds the transaction of the current thread. The classes for Spring and Narayana are loaded only where those are. */
public final class Transactions {
    private static final boolean SPRING =
            load("org.springframework.transaction.support.TransactionSynchronizationManager") != null;

    /** Gives the transaction of the current thread in Narayana, the JTA manager of Quarkus. Null where that is absent. */
    private static final @Nullable Method NARAYANA = narayana();

    private Transactions() {}

    /**
     * A collector's route stays out of its senders' transactions, where one rollback would undo a whole set's writes. Camel knows of
     * the transactions that routes begin. Spring and Narayana also know of those around a template.
     */
    public static boolean isActive(boolean transactedByCamel) {
        return transactedByCamel
                || (SPRING && (SpringTransaction.isActive() || SpringTransaction.hasResources()))
                || isInNarayana();
    }

    /** Null if there is none, or only one that Camel alone knows of. */
    public static @Nullable OpenTransaction current() {
        return isInNarayana() ? NarayanaTransaction.current() : SPRING ? SpringTransaction.current() : null;
    }

    static boolean isInNarayana() {
        return NARAYANA != null && org.apache.camel.support.ObjectHelper.invokeMethod(NARAYANA, null) != null;
    }

    /** Whether the connections of this pool take part in JTA transactions, in a way that we can see. */
    static boolean joinsJta(DataSource pool) {
        return NARAYANA != null
                && load("io.agroal.narayana.NarayanaTransactionIntegration") != null
                && NarayanaTransaction.enlists(pool);
    }

    static @Nullable Class<?> load(String name) {
        return ObjectHelper.loadClass(name, Transactions.class.getClassLoader());
    }

    /** Narayana's public classes would read its configuration, perhaps before the application has set it. This one does not. */
    private static @Nullable Method narayana() {
        Class<?> threads = load("com.arjuna.ats.internal.arjuna.thread.ThreadActionData");
        return threads == null ? null : ReflectionHelper.findMethod(threads, "currentAction");
    }
}
