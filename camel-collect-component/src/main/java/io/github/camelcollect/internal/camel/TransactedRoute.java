package io.github.camelcollect.internal.camel;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.reifier.TransactedReifier;
import org.apache.camel.spi.Policy;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.jspecify.annotations.Nullable;

/** Finds out, before any exchange has gone through a {@code transacted()} route, what its transactions will work on. */
public final class TransactedRoute {
    private TransactedRoute() {}

    /**
     * Whether the transactions reach the collector's database.
     *
     * @param pool the one through which they do; null if they do not
     * @param how completes the words "the route is transacted()"
     */
    public record Reach(@Nullable DataSource pool, String how) {
        static Reach not(String why) {
            return new Reach(null, ", but " + why);
        }
    }

    /**
     * This may begin a transaction and roll it back, so call it on a thread that is in none.
     *
     * @param own the collector's pool
     * @param whyElsewhere says why a connection cannot remove the collector's sets, or gives null if it can
     */
    public static Reach reachOf(
            CamelContext context,
            TransactedDefinition step,
            DataSource own,
            Function<DataSource, @Nullable String> whyElsewhere) {
        Policy policy = new TransactedReifier(context, step).resolvePolicy();
        Class<?> ofSpring = Transactions.load("org.apache.camel.spring.spi.SpringTransactionPolicy");
        if (ofSpring != null && ofSpring.isInstance(policy)) {
            return Spring.tryOut(policy, own, whyElsewhere);
        }
        // These are the names under which Quarkus has the JTA policies that begin no transaction.
        return String.valueOf(step.getRef()).matches("PROPAGATION_(NEVER|SUPPORTS|NOT_SUPPORTED)")
                ? Reach.not("its policy begins no transaction")
                : underJta(own);
    }

    private static Reach underJta(DataSource own) {
        return Transactions.joinsJta(own)
                ? new Reach(own, " with JTA, which covers what it writes through the collector's dataSource")
                : Reach.not("the collector's dataSource is not an Agroal pool that joins Narayana's transactions");
    }

    /** Loaded only where camel-spring is. */
    private static final class Spring {
        static Reach tryOut(Policy policy, DataSource own, Function<DataSource, @Nullable String> whyElsewhere) {
            return Objects.requireNonNull(
                    ((SpringTransactionPolicy) policy).getTransactionTemplate().execute(status -> {
                        status.setRollbackOnly();
                        return Transactions.isInNarayana() ? underJta(own) : ofBoundConnection(whyElsewhere);
                    }));
        }

        private static Reach ofBoundConnection(Function<DataSource, @Nullable String> whyElsewhere) {
            OpenTransaction transaction = SpringTransaction.current();
            List<DataSource> pools = SpringTransaction.pools();
            if (transaction == null) {
                return Reach.not("its policy begins no transaction");
            } else if (pools.size() != 1) {
                return Reach.not(
                        "its transaction manager has " + (pools.isEmpty() ? "no" : "more than one") + " dataSource");
            }
            String why = whyElsewhere.apply(Objects.requireNonNull(transaction.on(pools.get(0))));
            return why == null ? new Reach(pools.get(0), " on the collector's database") : Reach.not(why);
        }
    }
}
