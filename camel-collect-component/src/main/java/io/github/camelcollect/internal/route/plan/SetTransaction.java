package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transaction in which the sets of a collector could leave its database. Nothing may come after it that a crash would lose. So it
 * is that of the collector's own route, in which Camel wraps all the steps, or that of a route which the last step calls.
 *
 * @param route the transacted route; null if there is no such transaction
 * @param firstStep the id of the first step inside the transaction
 * @param lastCall the id of the step that calls that route, unless it is the collector's own
 * @param reason which transaction it is, or why there is none
 * @param writeOutside a database endpoint that the route reaches on another thread, and so outside the transaction
 */
public record SetTransaction(
        @Nullable RouteOutline route,
        String firstStep,
        @Nullable String lastCall,
        String reason,
        @Nullable String writeOutside) {
    private static final Pattern DATABASE = Pattern.compile("(sql|sql-stored|jdbc|spring-jdbc|jpa|mybatis|jooq)(?=:)");

    static final SetTransaction NO_ROUTE = none("no route consumes it");

    /** Of the collector that this route consumes, if there is such a route. */
    public static SetTransaction of(Plan plan, @Nullable RouteOutline own) {
        if (own == null) {
            return NO_ROUTE;
        } else if (!SendWays.isStored(own.from().collector())) {
            return none("its sets are in memory, where they are as safe as their sources can give the messages again");
        }
        SetTransaction found = find(plan.graph(), own);
        Stream<Step> exits = found.route == null ? Stream.empty() : plan.graph().exitsFrom(own);
        return exits.flatMap(exit -> whyItOutlasts(plan, exit).stream())
                .findFirst()
                .map(SetTransaction::none)
                .orElse(found);
    }

    private static SetTransaction find(RouteGraph graph, RouteOutline own) {
        Step last = inOrder(own.body()).reduce((before, next) -> next).orElse(Step.UNNAMED);
        boolean calls = last.kind == Step.Kind.SEND && last.address.kind() == Address.Kind.CALL;
        List<RouteOutline> called = calls ? graph.calledBy(last) : List.of();
        String endsWithCall = "its route ends with " + last.address.key() + ", which is transacted()";
        return in(graph, own, null, "its route is transacted()")
                .or(() -> called.size() == 1 ? in(graph, called.get(0), last.id, endsWithCall) : Optional.empty())
                .orElse(none("its route is not transacted(), and does not end with a call to one that is"));
    }

    /** The transaction of this route, if it has one. */
    private static Optional<SetTransaction> in(
            RouteGraph graph, RouteOutline route, @Nullable String lastCall, String reason) {
        return inOrder(route.body())
                .filter(step -> step.is(Step.Trait.TRANSACTED))
                .flatMap(SetTransaction::inOrder)
                .findFirst()
                .map(first -> new SetTransaction(route, first.id, lastCall, reason, writeOutside(graph, route)));
    }

    /** A transaction belongs to its thread, so the parts of a parallel split each commit by themselves. */
    private static @Nullable String writeOutside(RouteGraph graph, RouteOutline transacted) {
        return Stream.concat(
                        Stream.of(transacted),
                        graph.exitsFrom(transacted).flatMap(exit -> graph.consumersOf(exit.address).stream()))
                .flatMap(route -> route.steps().stream())
                .filter(step -> step.is(Step.Trait.PARALLEL) || step.address.kind() == Address.Kind.QUEUE)
                .flatMap(Step::walk)
                .flatMap(step -> Stream.concat(
                        Stream.of(step),
                        graph.consumersOf(step.address).stream().flatMap(graph::exitsFrom)))
                .map(step -> DATABASE.matcher(step.address.key()))
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .findFirst()
                .orElse(null);
    }

    /** A set stays stored until the collectors further on have its messages safe, and that may be after the commit. */
    private static Optional<String> whyItOutlasts(Plan plan, Step exit) {
        boolean goesAside = exit.kind == Step.Kind.WIRE_TAP || exit.address.kind() == Address.Kind.QUEUE;
        CollectorEndpoint further = exit.address.collector();
        if (further != null && (goesAside || !storesAtOnce(plan, further.getName()))) {
            return Optional.of(
                    "a set must outlast its transaction until " + exit.address.name() + " has its messages safe");
        }
        return plan.graph().consumersOf(exit.address).stream()
                .filter(next -> goesAside && !plan.graph().collectorsFedBy(next).isEmpty())
                .findAny()
                .map(next -> "a set must outlast its transaction until it has gone through " + exit.address.name()
                        + " to another collector");
    }

    /** The set of a run or a split is in memory until it closes. */
    private static boolean storesAtOnce(Plan plan, String collector) {
        return plan.targets().stream()
                .filter(target -> target.collector().name().equals(collector) && !target.followsRuns())
                .map(Target::consumer)
                .anyMatch(
                        route -> route != null && SendWays.isStored(route.from().collector()));
    }

    /** The children that run one after another, without error handlers and on-completions. */
    private static Stream<Step> inOrder(Step parent) {
        return parent.children.stream()
                .filter(step -> step.kind != Step.Kind.HANDLER && !step.is(Step.Trait.AFTER_ROUTE));
    }

    private static SetTransaction none(String why) {
        return new SetTransaction(null, "", null, why, null);
    }
}
