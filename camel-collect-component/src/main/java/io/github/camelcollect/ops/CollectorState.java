package io.github.camelcollect.ops;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.Inspector;
import io.github.camelcollect.internal.collector.Statistics;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.wiring.CollectorLayout;
import io.github.camelcollect.internal.wiring.Send;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One collector at one moment. Its route, mode, combine and correlation are null if no route consumes it.
 *
 * @param correlation which messages belong together: run, split, key or shared
 * @param correlationReason why, where it was not plainly stated
 * @param waitingSets sets that have closed and wait for the route
 * @param sets how many sets have left since the start, by outcome
 * @param discards how many messages or sets were discarded since the start, by reason
 * @param storage null if its sets are in memory
 * @param problems why it is unhealthy; empty if it is not
 */
public record CollectorState(
        String name,
        @Nullable String route,
        boolean running,
        @Nullable String mode,
        @Nullable String combine,
        @Nullable String correlation,
        String correlationReason,
        List<WireState> wires,
        int openSets,
        int waitingSets,
        @Nullable SetState oldest,
        Map<String, Long> sets,
        Map<String, Long> discards,
        @Nullable StorageState storage,
        List<String> problems) {

    /**
     * One wire.
     *
     * @param routes those that send on it; none if only a template or a dynamic send does
     * @param triggers the routes whose messages reach it
     */
    public record WireState(String name, boolean optional, List<String> routes, List<String> triggers) {}

    static CollectorState of(Collector collector) {
        CollectorLayout layout = collector.layout();
        Settings settings = layout.settings();
        Inspector inspector = new Inspector(collector);
        Statistics statistics = collector.statistics();
        return new CollectorState(
                collector.name(),
                layout.consumerRoute(),
                inspector.isRunning(),
                settings == null ? null : settings.mode().label(),
                settings == null ? null : settings.result().kind().label(),
                settings == null ? null : layout.correlation().label(),
                layout.reason(),
                wiresOf(layout),
                collector.openSets(),
                inspector.waiting(),
                SetState.oldestOf(collector),
                counts(Statistics.Outcome.values(), statistics::sets),
                counts(DiscardReason.values(), statistics::discards),
                StorageState.of(collector),
                Problems.of(collector));
    }

    /** Only {@code mode=slots} has a roster. In the other modes, the wires are just the sends. */
    private static List<WireState> wiresOf(CollectorLayout layout) {
        return Stream.concat(
                        layout.roster().names().stream(),
                        layout.sends().stream().map(Send::name))
                .filter(Objects::nonNull)
                .distinct()
                .map(name -> new WireState(
                        name,
                        layout.roster().isOptional(name),
                        layout.sends().stream()
                                .filter(send -> name.equals(send.name()))
                                .map(Send::routeId)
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
