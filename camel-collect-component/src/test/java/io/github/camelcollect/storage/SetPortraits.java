package io.github.camelcollect.storage;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;

/** What a node's collectors have delivered, in a form that can be compared with what another node or store delivers. */
final class SetPortraits extends RoutePolicySupport {
    /** By the set's id, once for each delivery. */
    final Map<String, List<Object>> byId = Collections.synchronizedMap(new LinkedHashMap<>());

    private final Consumer<String> onDelivery;

    /** Call before the node starts. {@code onDelivery} is given each set's id as it enters its route. */
    SetPortraits(Routes node, Consumer<String> onDelivery) {
        this.onDelivery = onDelivery;
        node.context.addRoutePolicyFactory((context, routeId, definition) -> this);
    }

    @Override
    public void onExchangeBegin(Route route, Exchange exchange) {
        if (route.getEndpoint().getEndpointUri().startsWith("collect:")) {
            CollectedSet set = Sink.setOf(exchange);
            List<?> results = set.getResults().stream()
                    .map(result -> Arrays.asList(
                            result.getSource(),
                            result.getIndex(),
                            result.getPath(),
                            result.getStatus(),
                            result.getPayload(),
                            result.getHeaders(),
                            result.getErrorInfo() == null
                                    ? null
                                    : result.getErrorInfo().get("error"),
                            result.getVariables() == null
                                    ? null
                                    : result.getVariables().get("v")))
                    .toList();
            Object portrait = Arrays.asList(
                    set.getCollector(),
                    exchange.getMessage().getBody(),
                    new TreeMap<>(exchange.getMessage().getHeaders()),
                    set.getSize(),
                    set.getCompletedBy(),
                    set.isComplete(),
                    set.getMissing(),
                    results,
                    exchange.getException() == null
                            ? null
                            : exchange.getException().getClass());
            byId.computeIfAbsent(set.getId(), id -> new CopyOnWriteArrayList<>())
                    .add(portrait);
            onDelivery.accept(set.getId());
        }
    }
}
