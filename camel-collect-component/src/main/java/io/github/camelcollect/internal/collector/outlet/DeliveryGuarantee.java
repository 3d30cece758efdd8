package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.TransactedRoute;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.SetTransaction;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out whether the sets of a collector leave exactly once or at least once, and logs that. */
public final class DeliveryGuarantee {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryGuarantee.class);
    private static final long PATIENCE_SECONDS = 2;

    /** Whether a route's snapshot has been overtaken by a renewal. From then on a set is locked when its transaction begins. */
    volatile boolean locksFirst;

    private final CollectorContext collector;
    private final Supplier<@Nullable JdbcStore> storage;

    private @Nullable CompletableFuture<Answer> answer;
    private @Nullable CollectorLayout answeredFor;
    private String logged = "";

    /**
     * What holds for the collector.
     *
     * @param pool that of the transaction in which the sets leave; null if they leave in none
     * @param routeId the route that begins that transaction
     */
    public record Answer(
            String guarantee, String reason, @Nullable DataSource pool, String routeId) {
        static Answer atLeastOnce(String reason) {
            return new Answer("at least once", reason, null, "");
        }
    }

    public DeliveryGuarantee(CollectorContext collector, Supplier<@Nullable JdbcStore> storage) {
        this.collector = collector;
        this.storage = storage;
    }

    /** For people. A database that is down, or a pool that lends nothing, keeps them waiting only briefly. */
    public Answer describe() {
        return ask().exceptionally(failure -> unknown(
                        Objects.requireNonNullElse(failure.getCause(), failure).toString()))
                .completeOnTimeout(
                        unknown("it gets no connection. The collector keeps one, so a shared pool needs two or more"),
                        PATIENCE_SECONDS,
                        TimeUnit.SECONDS)
                .join();
    }

    /** The route has started. */
    public void announce() {
        log(describe());
    }

    /** For a set. This throws while the answer cannot be found, as the route could then commit without the set. */
    Answer require() {
        try {
            return ask().join();
        } catch (CompletionException e) {
            throw new CollectException("the route's transaction cannot be tried out: " + e.getCause(), e.getCause());
        }
    }

    /** A transaction has turned out to work on something else. Those that do work on the pool still take their sets along. */
    synchronized void missed(Answer expected) {
        String why = "its route has committed a transaction that did not use the collector's dataSource";
        answer = CompletableFuture.completedFuture(
                log(new Answer("at least once", why, expected.pool, expected.routeId)));
    }

    /** The search has a thread of its own, as the caller's may be in a transaction. One that has failed is made again. */
    @SuppressWarnings("ReferenceEquality") // A reloaded route may have an equal layout and another policy.
    private synchronized CompletableFuture<Answer> ask() {
        CollectorLayout current = collector.layout();
        if (answer == null || answeredFor != current || answer.isCompletedExceptionally()) {
            answeredFor = current;
            SetTransaction transaction = current.transaction();
            RouteOutline route = transaction.route();
            answer = route == null
                    ? CompletableFuture.completedFuture(Answer.atLeastOnce(transaction.reason()))
                    : CompletableFuture.supplyAsync(() -> log(tryOut(current, route)), collector.workers);
        }
        return answer;
    }

    private Answer tryOut(CollectorLayout current, RouteOutline route) {
        JdbcStore store = Objects.requireNonNull(storage.get());
        if (store.isOnItsOwn()) {
            return Answer.atLeastOnce("its sets are in H2, where they need a file of their own");
        }
        Settings settings = Objects.requireNonNull(current.settings());
        DataSource own = Objects.requireNonNull(settings.storage()).dataSource();
        TransactedRoute.Reach reach = TransactedRoute.reachOf(
                collector.camel, Objects.requireNonNull(route.transacted()), own, store::whyNotReachedBy);
        String reason = current.transaction().reason() + reach.how();
        String outside = current.transaction().writeOutside();
        if (reach.pool() != null && outside != null) {
            // The set still leaves in the transaction, so what is written there happens once.
            String why = "its route reaches " + outside
                    + ": through a parallel step, a queue or a wire tap, which is outside its transaction";
            return new Answer("at least once", why, reach.pool(), route.id());
        }
        return reach.pool() == null
                ? Answer.atLeastOnce(reason)
                : new Answer("exactly once", reason, reach.pool(), route.id());
    }

    private static Answer unknown(String why) {
        return new Answer("unknown", "the route's transaction cannot be tried out yet: " + why, null, "");
    }

    private synchronized Answer log(Answer found) {
        String text = found.guarantee() + ", because " + found.reason();
        if (!text.equals(logged)) {
            logged = text;
            LOG.info("{} delivery is {}", collector.label, text);
        }
        return found;
    }
}
