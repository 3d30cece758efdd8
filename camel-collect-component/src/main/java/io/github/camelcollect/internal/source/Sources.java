package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.Refusal;
import io.github.camelcollect.internal.route.plan.SendWays;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import io.github.camelcollect.internal.source.check.SourceChecks;
import io.github.camelcollect.internal.source.check.SourceChecks.Findings;
import io.github.camelcollect.internal.source.check.SourceChecks.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.camel.BatchConsumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the consumers and splits that a collector needs to follow, and hooks or refuses them. There is one for each context. */
public final class Sources {
    private final QueuedCopies queuedCopies = new QueuedCopies();
    private final TopicLags lags = new TopicLags();
    private final Map<String, HeldFiles> filesByUri = new ConcurrentHashMap<>();
    private final Map<RouteGraph, Interest> interests = Collections.synchronizedMap(new WeakHashMap<>());

    /** By the id of a source's route. Each route that starts asks about all the sources of its plan. */
    private final Map<Plan, Map<String, List<Refusal>>> checked = Collections.synchronizedMap(new WeakHashMap<>());

    /** What the latest check of each consumer found. */
    private final Map<Consumer, Findings> findings = Collections.synchronizedMap(new WeakHashMap<>());

    /** By the names of the collectors. */
    private final Map<String, Silence> silences = new ConcurrentHashMap<>();

    /** What leads to the collectors that hold sources back, to those of them that outlast a run, and to those that end their batches with them. */
    private record Interest(Feeders holding, Feeders keeping, Feeders ending) {
        Interest(RouteGraph graph) {
            this(
                    Feeders.of(graph, Settings::holdsSources),
                    Feeders.of(
                            graph,
                            each -> each.holdsSources()
                                    && (each.storage() != null
                                            || each.key() != null
                                            || each.mode().isBatch())),
                    Feeders.of(graph, each -> each.batch().endWithSource()));
        }
    }

    private Sources() {}

    /** Lets the sources of a collector pause its silence, should it be stored and have an {@code eventTime}. */
    public static void announce(CamelContext context, String collector, Silence silence) {
        of(context).silences.put(collector, silence);
    }

    public static TopicLags lagsIn(CamelContext context) {
        return of(context).lags;
    }

    /** Why sources in this plan are not safe. Only the routes that Camel has built have a consumer to tell by. */
    public static List<Refusal> refusals(Plan plan, Map<String, HookedRoute> built, CamelContext context) {
        // Following a send needs its options, which a plan with refusals may not have been able to read.
        if (plan.targets().isEmpty() || !plan.refusals().isEmpty()) {
            return List.of();
        }
        Sources sources = of(context);
        Map<String, List<Refusal>> known = sources.checked.computeIfAbsent(plan, unused -> new HashMap<>());
        List<Refusal> refusals = new ArrayList<>();
        for (RouteOutline route : plan.graph().routes()) {
            HookedRoute running = built.get(route.id());
            Consumer consumer = running == null ? null : running.route().getConsumer();
            if (consumer != null) {
                refusals.addAll(known.computeIfAbsent(route.id(), unused -> sources.check(plan, route, consumer)));
            }
        }
        return refusals;
    }

    private List<Refusal> check(Plan plan, RouteOutline route, Consumer consumer) {
        Source source = sourceOf(route, consumer);
        if (source != null) {
            Findings found = new SourceChecks(route, consumer.getEndpoint(), source).check(plan);
            findings.put(consumer, found);
            if (!found.refusals().isEmpty()) {
                return found.refusals();
            }
        }
        return SourceChecks.refusalsOfPolls(plan, route, consumer.getEndpoint().getCamelContext());
    }

    /** Null if the route's consumer has nothing to acknowledge. The classes for files and Kafka are loaded only where those are. */
    private static @Nullable Source sourceOf(RouteOutline route, Consumer consumer) {
        if (route.from().kind() != Address.Kind.EXTERNAL) {
            return SendWays.isStored(route.from().collector()) ? Source.STORED_SET : null;
        } else if (Reflection.isA(consumer, "kafka.KafkaConsumer") && KafkaSource.canHold(consumer)) {
            return Source.PARTITION;
        } else if (Reflection.isA(consumer, "file.GenericFileConsumer") && HeldFiles.canHold(consumer.getEndpoint())) {
            return Source.FILE;
        }
        return ConsumerTable.acknowledges(consumer.getEndpoint()) ? Source.NOT_HELD : null;
    }

    static Findings findings(Consumer consumer) {
        return of(consumer.getEndpoint().getCamelContext())
                .findings
                .getOrDefault(consumer, new Findings(List.of(), false, false));
    }

    /** Adds what this route needs to its hooks. */
    public static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        CamelContext context = running.route().getCamelContext();
        Sources sources = of(context);
        Interest interest = sources.interests.computeIfAbsent(graph, Interest::new);
        for (Step step : route.exits()) {
            if (step.isTap() && (interest.holding.areFedBy(List.of(step)) || interest.ending.areFedBy(List.of(step)))) {
                running.prepareTappedCopies(step.id, QueuedCopies::followTapped);
                hooks.aroundAttempt(step.id, QueuedCopies::aroundTap);
            }
        }
        if (!interest.holding.isEmpty()) {
            // The way to a collector may begin only after this route has returned, so every one is hooked.
            IdempotentKeys.hookSteps(route, hooks);
        }
        Consumer consumer = running.route().getConsumer();
        if (hookEnds(route, consumer, interest.ending, hooks)) {
            sources.queuedCopies.watch(graph, interest.ending, context);
        }
        if (consumer != null && interest.keeping.areFedBy(route.exits())) {
            Jms.acknowledgeAfterRoute(consumer);
        }
        if (consumer != null && sources.holdBack(graph, route, consumer, interest.holding, hooks)) {
            sources.queuedCopies.watch(graph, interest.holding, context);
        }
    }

    /** Returns whether the route has a poll or a split to follow. */
    private static boolean hookEnds(RouteOutline route, @Nullable Consumer consumer, Feeders ending, RouteHooks hooks) {
        if (!ending.areFedBy(route.exits())) {
            return false;
        }
        List<Step> splits = route.steps().stream()
                .filter(step -> step.kind == Step.Kind.SPLIT
                        && ending.areFedBy(step.walk().toList()))
                .toList();
        splits.forEach(split -> hooks.aroundAttempt(split.id, SourceEnd::aroundSplit));
        if (consumer instanceof BatchConsumer && consumer instanceof ScheduledPollConsumer polling) {
            hooks.aroundRoute(Polls.of(polling));
            return true;
        }
        return !splits.isEmpty();
    }

    /** Returns whether the route's source waits for what it has put in queues. */
    private boolean holdBack(
            RouteGraph graph, RouteOutline route, Consumer consumer, Feeders holding, RouteHooks hooks) {
        boolean feeds = holding.areFedFrom(route.from(), graph);
        Source source = feeds || Reflection.isA(consumer, "kafka.KafkaConsumer") ? sourceOf(route, consumer) : null;
        // Routes with one Kafka endpoint share its clients, so once one is hooked, all are.
        if (source == Source.PARTITION && (feeds || KafkaSource.isHeld(consumer))) {
            hooks.aroundRoute(
                    KafkaSource.hold(consumer, silencesFedBy(graph, route.from()), lags.feedOf(graph, route.from())));
            return true;
        } else if (source == Source.FILE) {
            HeldFiles files =
                    filesByUri.computeIfAbsent(consumer.getEndpoint().getEndpointUri(), unused -> new HeldFiles());
            hooks.aroundRoute(files.hold(consumer, silencesFedBy(graph, route.from())));
            return true;
        } else if (feeds
                && source == Source.NOT_HELD
                && graph.routes().stream()
                        .flatMap(IdempotentKeys::stepsIn)
                        .findAny()
                        .isPresent()) {
            hooks.aroundRoute(IdempotentKeys::aroundRoute);
        }
        return source == Source.STORED_SET || findings(consumer).waitsForQueues();
    }

    /** A collector in memory is left out, as it holds its sources until silence has ended its windows. */
    private Supplier<List<Silence>> silencesFedBy(RouteGraph graph, Address from) {
        List<String> names = graph.routes().stream()
                .filter(route -> Feeders.is(route.from(), each -> each.eventTime() != null && each.storage() != null))
                .filter(route -> new Feeders(graph, other -> other.id().equals(route.id())).areFedFrom(from, graph))
                .map(route -> Objects.requireNonNull(route.from().collector()).getName())
                .toList();
        return names.isEmpty()
                ? List::of
                : () -> names.stream()
                        .map(silences::get)
                        .filter(Objects::nonNull)
                        .toList();
    }

    private static synchronized Sources of(CamelContext context) {
        Sources known = context.getCamelContextExtension().getContextPlugin(Sources.class);
        if (known == null) {
            known = new Sources();
            context.getCamelContextExtension().addContextPlugin(Sources.class, known);
        }
        return known;
    }
}
