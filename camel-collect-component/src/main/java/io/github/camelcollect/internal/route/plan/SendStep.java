package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.Step;
import org.jspecify.annotations.Nullable;

/**
 * One {@code to("collect:…")} step.
 *
 * @param sender has no name for an action, or a send from an error handler, which are no wires
 * @param lastingName the same on every node and at each start, which a generated id is not
 * @param tagged whether the step must name itself on the exchange, as Camel's own note of the current step is not
 *     enough to tell it by
 */
public record SendStep(
        String routeId, Step step, CollectorEndpoint endpoint, Sender sender, String lastingName, boolean tagged) {

    /** The name of its wire. */
    public @Nullable String name() {
        return sender.name();
    }

    SendSettings options() {
        return endpoint.wireSettings();
    }
}
