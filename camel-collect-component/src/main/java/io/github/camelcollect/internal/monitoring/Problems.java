package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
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
        return Stream.of(collector.problem(), outage(collector), nearlyFull(collector))
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable String outage(Collector collector) {
        JdbcStore database = collector.storage();
        String why = database == null ? null : database.outage();
        return why == null ? null : "its database cannot be used, so sends fail: " + why;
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
