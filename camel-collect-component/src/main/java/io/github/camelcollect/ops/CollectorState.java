package io.github.camelcollect.ops;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One collector at one moment. Its route, mode, combine and correlation are null if no route consumes it.
 *
 * @param correlation which messages belong together: run, split, key or shared
 * @param correlationReason why, where it was not plainly stated
 * @param delivery "exactly once" or "at least once"; "unknown" until a transacted route has reached its database
 * @param deliveryReason why
 * @param waitingSets sets that have closed and wait for the route
 * @param heldBytes an estimate of the heap that its open and waiting sets take
 * @param maxMemory how many bytes all the collectors together may hold
 * @param sets how many sets have left since the start, by outcome
 * @param discards how many messages or sets were discarded since the start, by reason
 * @param storage null if its sets are in memory
 * @param problems why it is unhealthy; empty if it is not
 * @param warnings what waits for an operator, though the collector works
 */
public record CollectorState(
        String name,
        @Nullable String route,
        boolean running,
        @Nullable String mode,
        @Nullable String combine,
        @Nullable String correlation,
        String correlationReason,
        String delivery,
        String deliveryReason,
        List<WireState> wires,
        int openSets,
        int waitingSets,
        long heldBytes,
        long maxMemory,
        @Nullable SetState oldest,
        Map<String, Long> sets,
        Map<String, Long> discards,
        @Nullable StorageState storage,
        List<String> problems,
        List<String> warnings) {

    /**
     * One wire.
     *
     * @param routes those that send on it; none if only a template or a dynamic send does
     * @param triggers the routes whose messages reach it
     */
    public record WireState(String name, boolean optional, List<String> routes, List<String> triggers) {}
}
