package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.options.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;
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
public record CollectorLayout(
        @Nullable String consumerRoute,
        @Nullable Settings settings,
        Roster roster,
        Correlation correlation,
        String reason,
        List<Send> sends,
        Map<String, List<String>> triggers,
        Set<String> feeds) {

    public static final CollectorLayout UNCONSUMED = unconsumed(List.of());

    static CollectorLayout unconsumed(List<Send> sends) {
        return new CollectorLayout(null, null, Roster.EMPTY, Correlation.SHARED, "", sends, Map.of(), Set.of());
    }

    /** Why sends to the collector with this label fail, or null if they need not. */
    public @Nullable String problem(String label, CamelContext context) {
        if (settings == null && !context.isStarted() && !context.isStopping()) {
            return "Camel is still starting, and knows of no route yet that consumes it. Send once Camel has started.";
        }
        if (settings == null) {
            return "no route consumes it. Add a route with from(\"" + label + "\"), or check the name.";
        }
        if (settings.mode() == Mode.SLOTS && roster.wires().isEmpty()) {
            return "it has no wires, as no route has a to(\"" + label + "\"). For sends from a template or toD, list"
                    + " their names in the option wires; to batch messages, set mode.";
        }
        return null;
    }

    /** Which wires the collector joins, how and why; empty if it joins none. */
    public Optional<String> description() {
        if (settings == null || settings.mode() != Mode.SLOTS || roster.wires().isEmpty()) {
            return Optional.empty();
        }
        String sets = switch (correlation) {
            case RUN, SPLIT -> "one set per run";
            case KEY -> "one set per key";
            case SHARED -> "one shared round";
        };
        return Optional.of("joins the wires " + roster.names() + " in " + sets + ", because " + reason);
    }
}
