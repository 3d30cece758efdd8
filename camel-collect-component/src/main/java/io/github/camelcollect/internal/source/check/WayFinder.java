package io.github.camelcollect.internal.source.check;

import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.route.plan.SlotWays;
import io.github.camelcollect.internal.route.plan.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.CamelContext;

/**
 * Follows the messages of one source through routes and collectors, to each collector that keeps them after their run. It takes only the ways
 * that the routes show, as a route must not be refused for where a {@code toD} might send.
 */
final class WayFinder {
    private final Plan plan;
    private final CamelContext context;
    private final Set<Visit> visited = new HashSet<>();
    private final List<Arrival> arrivals = new ArrayList<>();

    /** One way into a collector that keeps a message, in memory or in its database, after its run has ended. */
    record Arrival(Way way, Target target, Settings settings, SendSettings send) {}

    private record Visit(Step start, Way way) {}

    private WayFinder(Plan plan, CamelContext context) {
        this.plan = plan;
        this.context = context;
    }

    static List<Arrival> arrivals(Plan plan, CamelContext context, RouteOutline source, Way start) {
        WayFinder finder = new WayFinder(plan, context);
        finder.enter(source, start);
        return finder.arrivals;
    }

    /** The same for a message that comes into a route just before these steps. */
    static List<Arrival> arrivals(Plan plan, CamelContext context, List<Step> steps, Way start) {
        WayFinder finder = new WayFinder(plan, context);
        steps.forEach(step -> finder.follow(step, start));
        return finder.arrivals;
    }

    private void enter(RouteOutline route, Way way) {
        if (visited.add(new Visit(route.body(), way))) {
            follow(route.body(), way);
            route.handlerSteps().stream()
                    .filter(step -> step.is(Step.Trait.HANDLES))
                    .forEach(deadLetter -> follow(deadLetter, way));
        }
    }

    private void follow(Step step, Way way) {
        // What an onCompletion sends is only news of the message, and a failure that is not handled rolls the source
        // back.
        if (step.is(Step.Trait.AFTER_ROUTE) || (step.kind == Step.Kind.HANDLER && !step.is(Step.Trait.HANDLES))) {
            return;
        }
        boolean copied = step.isTap() || step.is(Step.Trait.AGGREGATES) || step.is(Step.Trait.RESEQUENCES);
        Way onward = (copied ? way.inBackground() : way).past(Obstacle.ofStep(step));
        if (step.kind == Step.Kind.DYNAMIC) {
            step.destinations.listed(context).forEach(address -> send(address, onward));
        } else if ((step.kind == Step.Kind.SEND || step.kind == Step.Kind.WIRE_TAP) && !reportsFailure(step)) {
            send(step.address, onward);
        }
        if (!step.children.isEmpty()) {
            Way inside = (step.kind == Step.Kind.SPLIT ? onward.divided() : onward).filling(joinsFilledIn(step));
            step.children.forEach(child -> follow(child, inside));
        }
    }

    /** An error handler's send to a join only tells it that a wire has failed. */
    private boolean reportsFailure(Step step) {
        SendStep send = plan.sendAt(step);
        Target target = send == null ? null : plan.targetOf(send.endpoint().collectorRef());
        return send != null
                && send.name() == null
                && target != null
                && !target.slots().isEmpty();
    }

    /** The joins to whose required wires each exchange that enters the step is sure to come. */
    private List<Target> joinsFilledIn(Step step) {
        SlotWays certain =
                (step.kind == Step.Kind.CHOICE ? plan.flowOf(step) : plan.inSequence(step.children)).certain();
        return certain.targets().stream()
                .filter(target -> target.requiredSlots().stream().allMatch(certain::contains))
                .toList();
    }

    private void send(Address address, Way way) {
        CollectorEndpoint collector = address.collector();
        Step behindSink = plan.graph().behindSink(address.key());
        if (collector != null) {
            collect(collector, way);
        } else if (behindSink != null) {
            if (visited.add(new Visit(behindSink, way))) {
                follow(behindSink, way);
            }
        } else if (address.kind() == Address.Kind.CALL) {
            plan.graph().consumersOf(address).forEach(route -> enter(route, way));
        } else if (address.kind() == Address.Kind.QUEUE) {
            boolean senderWaits = Obstacle.has(address, "waitForTaskToComplete=Always")
                    || Obstacle.has(address, "exchangePattern=InOut");
            Way queued = senderWaits ? way : way.inBackground();
            plan.graph()
                    .consumersOf(address)
                    .forEach(route -> enter(route, queued.past(Obstacle.ofQueue(context, address, route.from()))));
        }
    }

    /** Nothing after a stored collector concerns the source, and with {@code acknowledge=atSend} the user has accepted its loss. */
    private void collect(CollectorEndpoint endpoint, Way way) {
        Target target = plan.targetOf(endpoint.collectorRef());
        Settings settings = target == null ? null : target.settings();
        if (target == null || settings == null || !settings.holdsSources()) {
            return;
        }
        SendSettings send = endpoint.wireSettings();
        if (send.action() != null) {
            return;
        }
        if (settings.storage() != null) {
            arrivals.add(new Arrival(way, target, settings, send));
            return;
        }
        Way onward = send.each() == null ? way : way.divided();
        if (target.followsRuns()) {
            // A run or a split waits for its own set, so only what comes after that can be unsafe.
            onward = target.correlation() == Correlation.SPLIT ? way.rejoined() : way;
        } else {
            arrivals.add(new Arrival(way, target, settings, send));
            onward = send.await() ? onward.awaited() : onward;
        }
        enter(Objects.requireNonNull(target.consumer()), onward);
    }
}
