package io.github.camelcollect.internal.collector;

import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;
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

    /**
     * Slows a sender down once its transaction is over. Waiting within it could deadlock, since the route may need the
     * locks or the connection that the transaction holds.
     *
     * @param holdBack takes what to run when the wait is over, and says whether there is any need to wait
     */
    static void waitAfterwards(Exchange sender, Predicate<AsyncCallback> holdBack) {
        sender.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                CompletableFuture<Boolean> over = new CompletableFuture<>();
                if (!isActive(done.isTransacted()) && holdBack.test(sync -> over.complete(true))) {
                    over.join();
                }
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
    }

    /** Loaded only where Spring is. */
    private static final class Spring {
        static boolean isActive() {
            return TransactionSynchronizationManager.isActualTransactionActive()
                    || !TransactionSynchronizationManager.getResourceMap().isEmpty();
        }
    }
}
