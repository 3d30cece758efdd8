package io.github.camelcollect.internal.camel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The hooks that one route is to have. Steps go by their id in the model, and in each list the first is outermost. */
public final class RouteHooks {

    final List<Hook.Around> entry = new ArrayList<>();
    final Map<String, List<Hook.Around>> outside = new HashMap<>();
    final Map<String, List<Hook.Around>> inside = new HashMap<>();
    final Map<String, Hook.Around> ifIntercepted = new HashMap<>();
    final Set<String> required = new HashSet<>();

    public void aroundRoute(Hook.Around hook) {
        entry.add(hook);
    }

    /** Around a step and its error handler. */
    public void aroundStep(String stepId, Hook.Around hook) {
        outside.computeIfAbsent(stepId, unused -> new ArrayList<>()).add(hook);
    }

    /** Within the step's error handler, so once for each attempt.  */
    public void aroundAttempt(String stepId, Hook.Around hook) {
        inside.computeIfAbsent(stepId, unused -> new ArrayList<>()).add(hook);
    }

    /** Takes out the hooks around attempts so far, by step, so that they can be put back inside later ones. */
    public Map<String, List<Hook.Around>> takeHooksAroundAttempts() {
        Map<String, List<Hook.Around>> taken = Map.copyOf(inside);
        inside.clear();
        return taken;
    }

    /** Around a step only if it has an interceptor, whose own steps overwrite Camel's note of the current step. */
    public void aroundStepIfIntercepted(String stepId, Hook.Around hook) {
        ifIntercepted.put(stepId, hook);
    }

    /** Has the route refused if this step cannot be hooked. */
    public void require(String stepId) {
        required.add(stepId);
    }

    boolean isEmpty() {
        return entry.isEmpty() && outside.isEmpty() && inside.isEmpty() && ifIntercepted.isEmpty();
    }
}
