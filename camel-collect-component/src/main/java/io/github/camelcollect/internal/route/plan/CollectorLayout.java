package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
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
 * @param noScope why no run can fill a set, if sets are per run and none can
 * @param feedsOuterSet whether its sets go on to be a part or a wire of a set that only their run can complete
 * @param sends every {@code to} that names it, in the order of declaration
 * @param triggers the routes at which runs begin, each with the names of the wires that it feeds
 * @param feeds the collectors that its own route sends to, directly or through other routes
 * @param feedsWindows whether its sets go on to a collector with {@code eventTime}, which may be behind others
 */
public record CollectorLayout(
        @Nullable String consumerRoute,
        @Nullable Settings settings,
        WireList roster,
        Correlation correlation,
        @Nullable String noScope,
        boolean feedsOuterSet,
        List<SendStep> sends,
        Map<String, List<String>> triggers,
        Set<String> feeds,
        boolean feedsWindows,
        SetTransaction transaction) {

    /** What to do about messages that are of no one run. */
    public static final String ADVICE =
            "To match messages, set a key that they share, as in correlate=header.orderId; for one shared round, set correlate=none.";

    public static final CollectorLayout UNCONSUMED = unconsumed(List.of());

    public static CollectorLayout unconsumed(List<SendStep> sends) {
        return new CollectorLayout(
                null,
                null,
                WireList.EMPTY,
                Correlation.SHARED,
                null,
                false,
                sends,
                Map.of(),
                Set.of(),
                false,
                SetTransaction.NO_ROUTE);
    }

    /** Why sends to the collector with this label fail, or null if they need not. */
    public @Nullable String problem(String label, CamelContext context) {
        if (settings == null && !context.isStarted() && !context.isStopping()) {
            return "Camel is still starting, and knows of no route yet that consumes it. Send once Camel has started.";
        }
        if (settings == null) {
            return "no route consumes it. Add a route with from(\"" + label + "\"), or check the name.";
        }
        if (settings.mode().hasWires() && roster.wires().isEmpty()) {
            return "it has no wires, as no route has a to(\"" + label + "\"). For sends from a template or toD, list"
                    + " their names in the option wires; to batch messages, set mode.";
        }
        return noScope;
    }

    /** Why the correlation applies, for people to read. */
    public String reason() {
        if (settings == null) {
            return "";
        }
        return switch (correlation) {
            case KEY -> "correlate gives a key";
            case SPLIT -> "mode=auto rejoins the nearest split or loop";
            case RUN -> settings.correlate() == Settings.Correlate.RUN ? "correlate=run" : "there is no correlate";
            case SHARED -> settings.mode() == Mode.SLOTS ? "correlate=none" : "there is no correlate";
        };
    }

    /** Which wires the collector joins, how and why; empty if it joins none. */
    public Optional<String> description() {
        if (settings == null || !settings.mode().hasWires() || roster.wires().isEmpty()) {
            return Optional.empty();
        }
        String sets = switch (correlation) {
            case RUN, SPLIT -> "one set per run";
            case KEY -> "one set per key";
            case SHARED -> "one shared round";
        };
        return Optional.of("joins the wires " + roster.names() + " in " + sets + ", because " + reason());
    }
}
