package io.github.camelcollect.wiring;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where each endpoint that a dynamic step could name leads. It is filled while a plan is made, and then only read. */
final class Leads {
    private final Map<String, Flow> byKey = new HashMap<>();

    void add(String key, Flow flow) {
        if (!flow.possible().isEmpty()) {
            byKey.merge(key, flow, Flow::and);
        }
    }

    /** Where a dynamic step would send this exchange, or null if that cannot be told without running the step. */
    @Nullable
    Flow of(Step step, Exchange exchange) {
        Predicate<String> named = step.destinations.namedFor(exchange);
        return named == null
                ? null
                : byKey.entrySet().stream()
                        .filter(lead -> named.test(lead.getKey()))
                        .map(Map.Entry::getValue)
                        .reduce(Flow.NONE, Flow::and);
    }
}
