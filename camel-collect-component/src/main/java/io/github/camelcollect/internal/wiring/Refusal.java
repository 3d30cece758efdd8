package io.github.camelcollect.internal.wiring;

/** Why a route cannot use a collector as it does. */
record Refusal(String routeId, Target target, String why) {

    String message() {
        return "Route '" + routeId + "' cannot use " + target.uri() + ". " + why;
    }
}
