package io.github.camelcollect.internal.route.model;

import java.util.List;
import org.apache.camel.model.TransactedDefinition;
import org.jspecify.annotations.Nullable;

/**
 * One route, reduced to what decides where a message can go.
 *
 * @param name its id; for a route without one, the id that Camel made up for it before any reload
 * @param steps every step outside the error handlers, in the order of declaration
 * @param handlerSteps every step inside them, and a send that stands for the dead letter channel
 * @param exits the steps of both kinds that send
 * @param hiddenSends the sends that no run is followed through: those of interceptors, and taps that send a new exchange
 */
public record RouteOutline(
        String id,
        String name,
        boolean customId,
        String nodePrefix,
        Address from,
        Step body,
        List<Step> steps,
        List<Step> handlerSteps,
        List<Step> exits,
        List<Step> hiddenSends,
        @Nullable TransactedDefinition transacted) {

    /** Whether it names a kamelet that Camel has yet to make, so that it must be read again. */
    public boolean awaitsKamelet() {
        return from.equals(Address.KAMELET_TO_COME)
                || exits.stream().anyMatch(exit -> exit.address.equals(Address.KAMELET_TO_COME));
    }

    /** The same on every node and at each start, which a generated id is not. */
    public String lastingName() {
        return customId ? id : from.name();
    }

    public RouteOutline named(String earlierName) {
        return new RouteOutline(
                id, earlierName, customId, nodePrefix, from, body, steps, handlerSteps, exits, hiddenSends, transacted);
    }
}
