package io.github.camelcollect.internal.route.plan;

/** Why a route cannot use a collector as it does. */
public record Refusal(String routeId, String collector, String why) {

    public String message() {
        return "Route '" + routeId + "' cannot use collect:" + collector + ". " + why;
    }
}
