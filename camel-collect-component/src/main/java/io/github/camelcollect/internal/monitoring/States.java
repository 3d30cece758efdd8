package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.Inspector;
import io.github.camelcollect.internal.collector.outlet.DeliveryGuarantee;
import io.github.camelcollect.internal.collector.outlet.Statistics;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.OpenSetSummary;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedTable;
import io.github.camelcollect.ops.CollectorState;
import io.github.camelcollect.ops.CollectorState.WireState;
import io.github.camelcollect.ops.FoundSet;
import io.github.camelcollect.ops.ParkedSet;
import io.github.camelcollect.ops.SetState;
import io.github.camelcollect.ops.StorageState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the running collectors into the records that operators see. */
public final class States {
    private States() {}

    public static CollectorState collector(Collector collector) {
        CollectorLayout layout = collector.layout();
        Settings settings = layout.settings();
        Inspector inspector = collector.inspector();
        Statistics statistics = collector.statistics();
        DeliveryGuarantee.Answer delivery = collector.guarantee();
        return new CollectorState(
                collector.name(),
                layout.consumerRoute(),
                inspector.isRunning(),
                settings == null ? null : settings.mode().label(),
                settings == null ? null : settings.result().kind().label(),
                settings == null ? null : layout.correlation().label(),
                layout.reason(),
                delivery.guarantee(),
                delivery.reason(),
                wiresOf(layout),
                collector.openSets(),
                inspector.waiting(),
                collector.heldBytes(),
                collector.budget().limit(),
                oldestSet(collector),
                counts(Statistics.Outcome.values(), statistics::sets),
                counts(DiscardReason.values(), statistics::discards),
                storage(collector),
                CollectHealthCheck.problemsOf(collector),
                CollectHealthCheck.warningsOf(collector));
    }

    public static SetState openSet(Inspector inspector, OpenSetSummary set) {
        long age = inspector.since(set.key(), set.openedAt()).toMillis();
        return new SetState(
                Inspector.nameOf(set.key()),
                Math.max(0, age),
                set.dueAt() == OpenSet.NEVER ? null : Math.max(0, (set.dueAt() - set.openedAt()) / 1000 - age),
                set.filled() + (set.expected() == Arrival.UNKNOWN ? "" : "/" + set.expected()),
                set.missing(),
                set.failures(),
                set.queued());
    }

    /** Null if there is none, or the database is down, which must not hide the rest of the collector's state. */
    static @Nullable SetState oldestSet(Collector collector) {
        Inspector inspector = collector.inspector();
        try {
            List<OpenSetSummary> oldest = inspector.browse(0, 1);
            return oldest.isEmpty() ? null : openSet(inspector, oldest.get(0));
        } catch (CollectException unreadable) {
            return null;
        }
    }

    /** Null for a collector that keeps its sets in memory. */
    static @Nullable StorageState storage(Collector collector) {
        JdbcStore database = collector.storage();
        if (database == null) {
            return null;
        }
        try {
            ClosedTable.ClosedCounts counts = database.backlog().counts();
            return new StorageState(
                    database.databaseProblem() == null,
                    counts.undelivered(),
                    counts.parked(),
                    database.disagreements());
        } catch (CollectException down) {
            return new StorageState(false, null, null, database.disagreements());
        }
    }

    public static ParkedSet parkedSet(Backlog.Item set) {
        ClosedRow row = set.row();
        return new ParkedSet(
                row.id().toString(),
                set.heading().key().value(),
                set.heading().size(),
                set.heading().completedBy().label(),
                Instant.EPOCH.plus(row.closedAt(), ChronoUnit.MICROS).toString(),
                row.attempts(),
                String.valueOf(row.error()));
    }

    public static FoundSet foundSet(Backlog.Item set) {
        ClosedRow row = set.row();
        String status = row.availableAt() == null
                ? FoundSet.PARKED
                : row.error() == null ? FoundSet.DELIVERING : FoundSet.RETRYING;
        return new FoundSet(status, row.id().toString(), row.attempts(), row.error());
    }

    /** Only {@code mode=slots} has a roster. In the other modes, the wires are just the sends. */
    private static List<WireState> wiresOf(CollectorLayout layout) {
        return Stream.concat(
                        layout.roster().names().stream(),
                        layout.sends().stream().map(SendStep::name))
                .filter(Objects::nonNull)
                .distinct()
                .map(name -> new WireState(
                        name,
                        layout.roster().isOptional(name),
                        layout.sends().stream()
                                .filter(send -> name.equals(send.name()))
                                .map(SendStep::routeId)
                                .distinct()
                                .toList(),
                        layout.triggers().entrySet().stream()
                                .filter(trigger -> trigger.getValue().contains(name))
                                .map(Map.Entry::getKey)
                                .toList()))
                .toList();
    }

    private static <N extends Named> Map<String, Long> counts(N[] kinds, ToLongFunction<N> count) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (N kind : kinds) {
            counts.put(kind.label(), count.applyAsLong(kind));
        }
        return counts;
    }
}
