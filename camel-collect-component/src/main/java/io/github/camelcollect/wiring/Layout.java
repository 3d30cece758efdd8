package io.github.camelcollect.wiring;

import io.github.camelcollect.engine.Roster;
import io.github.camelcollect.options.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the routes say about one collector.
 *
 * @param consumerRoute the route that consumes it, and with it the {@code settings}; null if none does
 * @param reason why the correlation applies, for people to read
 * @param sends every {@code to} that names it, in the order of declaration
 * @param triggers the routes at which runs begin, each with the names of the wires that it feeds
 * @param feeds the collectors that its own route sends to, directly or through other routes
 */
public record Layout(
        @Nullable String consumerRoute,
        @Nullable Settings settings,
        Roster roster,
        Correlation correlation,
        String reason,
        List<Send> sends,
        Map<String, List<String>> triggers,
        Set<String> feeds) {

    public static final Layout UNCONSUMED = unconsumed(List.of());

    static Layout unconsumed(List<Send> sends) {
        return new Layout(null, null, Roster.EMPTY, Correlation.SHARED, "", sends, Map.of(), Set.of());
    }
}
