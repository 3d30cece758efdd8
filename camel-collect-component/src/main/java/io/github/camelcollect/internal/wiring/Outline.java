package io.github.camelcollect.internal.wiring;

import java.util.List;

/**
 * One route, reduced to what decides where a message can go.
 *
 * @param steps every step outside the error handlers, in the order of declaration
 * @param handlerSteps every step inside them, and a send that stands for the dead letter channel
 * @param exits the steps of both kinds that send
 */
record Outline(
        String id,
        boolean customId,
        String nodePrefix,
        Address from,
        Step body,
        List<Step> steps,
        List<Step> handlerSteps,
        List<Step> exits) {

    /** What a route is known by when it is reloaded, and Camel makes up a new id for it. */
    String identity() {
        return customId ? id : "from " + from.key();
    }
}
