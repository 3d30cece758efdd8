package io.github.camelcollect.wiring;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where each endpoint that a dynamic step could name leads. It is filled while a plan is made, and then only read. */
final class Leads {
    private final Map<String, Flow> byKey = new HashMap<>();
    private final Set<String> endpoints = new HashSet<>();

    void add(String key, Flow flow) {
        endpoints.add(key);
        if (!flow.possible().isEmpty()) {
            byKey.merge(key, flow, Flow::and);
        }
    }

    /** Where a dynamic step would send this exchange, or null if that cannot be told without running the step. */
    @Nullable
    Flow of(Step step, Exchange exchange) {
        Predicate<String> named = step.destinations.namedFor(exchange);
        return named == null ? null : whereTo(named);
    }

    /** The same for a step that lies ahead. A URI such as {@code direct:${header.x}} names no route until that is set. */
    @Nullable
    Flow ahead(Step step, Exchange exchange) {
        Destinations destinations = step.destinations;
        Predicate<String> named = destinations.namedFor(exchange);
        boolean partlyKnown = !destinations.constant() && !destinations.text().isEmpty();
        if (named == null || destinations.isUnsetFor(exchange)) {
            return null;
        }
        return partlyKnown && endpoints.stream().noneMatch(named) ? null : whereTo(named);
    }

    /** All that the step may lead to. */
    Flow possible(Step step) {
        return whereTo(step.destinations::mayName);
    }

    private Flow whereTo(Predicate<String> named) {
        return byKey.entrySet().stream()
                .filter(lead -> named.test(lead.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Flow.NONE, Flow::and);
    }
}
