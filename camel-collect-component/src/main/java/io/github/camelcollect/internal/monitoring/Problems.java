package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What makes a collector unhealthy. Probes ask often, so nothing here reads a set. */
final class Problems {
    private static final double NEARLY_FULL = 0.9;

    private Problems() {}

    static List<String> of(Collector collector) {
        String memory = collector.makesRoom() ? null : memory(collector);
        return present(collector.problem(), storage(collector), nearlyFull(collector), memory);
    }

    /** What waits for an operator. Every node would report it, so it takes none out of service. */
    static List<String> warningsOf(Collector collector) {
        JdbcStore store = collector.storage();
        long parked = store == null ? 0 : store.parkedSets();
        String parkedSets = parked + (parked == 1 ? " set is" : " sets are")
                + " parked. See why with parkedSets, and then replay or delete them.";
        return present(
                collector.makesRoom() ? memory(collector) : null,
                parked == 0 ? null : parkedSets,
                store == null ? null : store.unknownWires());
    }

    private static List<String> present(@Nullable String... findings) {
        return Stream.of(findings).filter(Objects::nonNull).toList();
    }

    private static @Nullable String storage(Collector collector) {
        JdbcStore store = collector.storage();
        if (store == null) {
            return null;
        }
        String database = store.databaseProblem();
        String delivery = store.deliveryProblem();
        if (database != null) {
            return "its database cannot be used, so sends fail: " + database;
        }
        return delivery == null ? null : "its deliveries fail, most recently for " + delivery;
    }

    /** Said of the collector that holds most, when the budget is nearly used up. */
    private static @Nullable String memory(Collector collector) {
        MemoryBudget budget = collector.budget();
        if (budget.held() < NEARLY_FULL * budget.limit() || !collector.holdsMost()) {
            return null;
        }
        return "it holds " + MemoryBudget.print(collector.heldBytes()) + ", and the collectors are near maxMemory="
                + MemoryBudget.print(budget.limit())
                + (collector.makesRoom()
                        ? ", at which senders wait and batches are sent early."
                        : ", past which sends fail. See what its sets wait for, set a timeout, or raise maxMemory.");
    }

    private static @Nullable String nearlyFull(Collector collector) {
        Settings settings = collector.layout().settings();
        long held = (long) collector.openSets() + collector.inspector().waiting();
        if (settings == null || held < NEARLY_FULL * settings.maxOpenSets()) {
            return null;
        }
        return "it holds " + held + " sets, and sends fail past maxOpenSets=" + settings.maxOpenSets()
                + ". See what they wait for, set a timeout, or raise maxOpenSets.";
    }
}
