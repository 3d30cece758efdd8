package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.jspecify.annotations.Nullable;

/** Down while any collector has a problem. It is a check of readiness only, since a restart would lose open sets. */
final class CollectHealthCheck implements HealthCheck {
    private static final double NEARLY_FULL = 0.9;

    private final CamelContext context;
    private volatile boolean enabled = true;

    CollectHealthCheck(CamelContext context) {
        this.context = context;
    }

    @Override
    public String getId() {
        return "collect";
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this)
                .detail(CHECK_ID, getId())
                .detail(CHECK_GROUP, getGroup())
                .detail(CHECK_KIND, Kind.READINESS);
        if (!enabled) {
            return result.unknown().detail(CHECK_ENABLED, false).build();
        }
        result.detail(
                "heldBytes",
                Monitoring.collectorsOf(context).mapToLong(Collector::heldBytes).sum());
        String problems = describe(CollectHealthCheck::problemsOf);
        String warnings = describe(CollectHealthCheck::warningsOf);
        if (!problems.isEmpty()) {
            result.detail("problems", problems);
        }
        if (!warnings.isEmpty()) {
            result.detail("warnings", warnings);
        }
        String message = (problems + " " + warnings).strip();
        return (problems.isEmpty() ? result.up() : result.down())
                .message(message.isEmpty() ? null : message)
                .build();
    }

    private String describe(Function<Collector, List<String>> findings) {
        return Monitoring.collectorsOf(context)
                .flatMap(collector -> findings.apply(collector).stream()
                        .map(finding -> "collect:" + LogText.printable(collector.name()) + ": " + finding))
                .map(finding -> finding.endsWith(".") ? finding : finding + ".")
                .collect(Collectors.joining(" "));
    }

    /** What makes a collector unhealthy. Probes ask often, so nothing here reads a set. */
    static List<String> problemsOf(Collector collector) {
        String memory = collector.makesRoom() ? null : memory(collector);
        JdbcStore store = collector.storage();
        return present(collector.problem(), store == null ? null : storage(store), nearlyFull(collector), memory);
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

    private static @Nullable String storage(JdbcStore store) {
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
