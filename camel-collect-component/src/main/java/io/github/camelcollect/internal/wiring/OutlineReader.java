package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.wiring.Step.Kind;
import io.github.camelcollect.internal.wiring.Step.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.DisabledAwareDefinition;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.InterceptDefinition;
import org.apache.camel.model.InterceptSendToEndpointDefinition;
import org.apache.camel.model.KameletDefinition;
import org.apache.camel.model.LoopDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.OptionalIdentifiedDefinition;
import org.apache.camel.model.OtherwiseDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RoutingSlipDefinition;
import org.apache.camel.model.SamplingDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.StopDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.model.WhenDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.apache.camel.model.errorhandler.DeadLetterChannelDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.LanguageSupport;
import org.jspecify.annotations.Nullable;

/** Reads Camel's model of one route. The model is whole before any route runs, which the running routes are not. */
final class OutlineReader {
    private static final Set<String> SEQUENCES =
            Set.of("pipeline", "step", "transacted", "policy", "saga", "doFinally", "threads");

    private final CamelContext context;
    private final RouteDefinition route;
    private final String routeId;
    private final Placeholders placeholders;

    private OutlineReader(CamelContext context, RouteDefinition route) {
        this.context = context;
        this.route = route;
        this.routeId = String.valueOf(route.getRouteId());
        this.placeholders = new Placeholders(context, route);
    }

    /** The outline, or null for a route that its precondition leaves out. */
    static @Nullable Outline read(CamelContext context, RouteDefinition route) {
        OutlineReader reader = new OutlineReader(context, route);
        String precondition = route.getPrecondition();
        return precondition == null || reader.holds("simple", precondition) ? reader.outline() : null;
    }

    private Outline outline() {
        Step body = new Step(Kind.SEQUENCE, "", steps(route.getOutputs()), Set.of());
        List<Step> steps = body.walk().toList();
        List<Step> handlerSteps = steps.stream()
                .filter(step -> step.kind == Kind.HANDLER)
                .flatMap(handler -> handler.children.stream().flatMap(Step::walk))
                .collect(Collectors.toCollection(ArrayList::new));
        if (route.getErrorHandlerFactory() instanceof DeadLetterChannelDefinition channel
                && channel.getDeadLetterUri() != null) {
            handlerSteps.add(send(Kind.SEND, "", Set.of(), channel.getDeadLetterUri()));
        }
        return new Outline(
                routeId,
                route.hasCustomIdAssigned(),
                placeholders.resolve(Objects.requireNonNullElse(route.getNodePrefixId(), "")),
                from(route.getInput().getEndpointUri()),
                body,
                steps,
                handlerSteps,
                Stream.concat(steps.stream(), handlerSteps.stream())
                        .filter(step ->
                                step.kind == Kind.SEND || step.kind == Kind.WIRE_TAP || step.kind == Kind.DYNAMIC)
                        .toList());
    }

    /** A collector's options are read from the model, as those of the route's own endpoint may have lost characters. */
    private Address from(String uri) {
        Address address = Address.of(context, placeholders.resolve(uri), routeId, true);
        CollectorEndpoint collector = address.collector();
        if (collector == null) {
            return address;
        }
        return Address.of(context, placeholders.resolve(collector.guard(placeholders.asTyped(uri))), routeId, true);
    }

    private List<Step> steps(List<? extends ProcessorDefinition<?>> definitions) {
        return definitions.stream().map(this::step).toList();
    }

    private Step step(ProcessorDefinition<?> definition) {
        String id = String.valueOf(definition.getId());
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        mark(traits, Trait.CUSTOM_ID, definition.hasCustomIdAssigned());
        if (isDisabled(definition)) {
            return new Step(Kind.PLAIN, id, List.of(), traits);
        } else if (definition instanceof ToDefinition to) {
            return send(Kind.SEND, id, traits, to.getEndpointUri());
        } else if (definition instanceof ToDynamicDefinition to) {
            return dynamicTo(to, id, traits);
        } else if (definition instanceof KameletDefinition kamelet) {
            Step call = send(Kind.SEND, id, traits, "kamelet://" + kamelet.getName());
            Step rest = new Step(Kind.SEQUENCE, "", steps(kamelet.getOutputs()), Set.of());
            return new Step(Kind.SEQUENCE, id, List.of(call, rest), Set.of(Trait.KAMELET));
        } else if (definition instanceof EnrichDefinition
                || definition instanceof RecipientListDefinition
                || definition instanceof RoutingSlipDefinition
                || definition instanceof DynamicRouterDefinition) {
            return byExpression((ExpressionNode) definition, id, traits);
        } else if (definition instanceof ChoiceDefinition choice) {
            return choice(choice, id, traits);
        } else if (definition.getClass() == InterceptDefinition.class
                || definition instanceof InterceptSendToEndpointDefinition) {
            // These run in the midst of other steps, and Camel takes them out of the route when it builds it.
            return new Step(Kind.PLAIN, id, List.of(), traits);
        }
        return new Step(kindOf(definition, traits), id, steps(childrenOf(definition)), traits);
    }

    private Kind kindOf(ProcessorDefinition<?> definition, Set<Trait> traits) {
        mark(traits, Trait.AFTER_ROUTE, definition instanceof OnCompletionDefinition);
        mark(traits, Trait.POLLS, Set.of("poll", "pollEnrich").contains(definition.getShortName()));
        if (definition instanceof MulticastDefinition multicast) {
            mark(
                    traits,
                    Trait.PARALLEL,
                    placeholders.isOn(multicast.getParallelProcessing())
                            || multicast.getExecutorService() != null
                            || multicast.getExecutorServiceBean() != null);
            return Kind.MULTICAST;
        } else if (definition instanceof SplitDefinition split) {
            mark(traits, Trait.STREAMING, placeholders.isOn(split.getStreaming()));
            mark(traits, Trait.MAY_BREAK_OFF, placeholders.isOn(split.getStopOnException()));
            mark(
                    traits,
                    Trait.PARALLEL,
                    split.getTimeout() != null
                            && !placeholders.resolve(split.getTimeout()).equals("0"));
            return Kind.SPLIT;
        } else if (definition instanceof LoopDefinition loop) {
            mark(traits, Trait.STREAMING, placeholders.isOn(loop.getDoWhile()));
            traits.add(Trait.MAY_BREAK_OFF);
            return Kind.LOOP;
        } else if (definition instanceof AggregateDefinition
                || definition instanceof ResequenceDefinition
                || definition instanceof OnCompletionDefinition) {
            return Kind.OPAQUE;
        } else if (definition instanceof OnExceptionDefinition) {
            return Kind.HANDLER;
        } else if (definition instanceof StopDefinition || definition instanceof SamplingDefinition) {
            return Kind.STOP;
        } else if (definition instanceof TryDefinition || SEQUENCES.contains(definition.getShortName())) {
            return Kind.SEQUENCE;
        }
        return definition.getOutputs().isEmpty() ? Kind.PLAIN : Kind.CONDITIONAL;
    }

    /** Depending on the language of the route, a catch, finally or fallback block is an output or stands apart. */
    static List<ProcessorDefinition<?>> childrenOf(ProcessorDefinition<?> definition) {
        Set<ProcessorDefinition<?>> children = new LinkedHashSet<>(definition.getOutputs());
        if (definition instanceof TryDefinition attempt) {
            children.addAll(Objects.requireNonNullElse(attempt.getCatchClauses(), List.of()));
            children.add(attempt.getFinallyClause());
        } else if (definition instanceof CircuitBreakerDefinition breaker && breaker.getOnFallback() != null) {
            children.addAll(breaker.getOnFallback().getOutputs());
        }
        children.remove(null);
        return List.copyOf(children);
    }

    private Step choice(ChoiceDefinition choice, String id, Set<Trait> traits) {
        boolean decidedAtStart = placeholders.isOn(choice.getPrecondition());
        List<Step> arms = new ArrayList<>();
        for (WhenDefinition when : choice.getWhenClauses()) {
            ExpressionDefinition test = when.getExpression();
            if (isDisabled(when) || (decidedAtStart && !holds(test.getLanguage(), test.getExpression()))) {
                continue;
            }
            if (decidedAtStart) {
                return new Step(Kind.SEQUENCE, id, steps(when.getOutputs()), traits);
            }
            arms.add(new Step(Kind.CONDITIONAL, "", steps(when.getOutputs()), Set.of()));
        }
        OtherwiseDefinition otherwise = choice.getOtherwise();
        if (otherwise != null && !isDisabled(otherwise)) {
            arms.add(new Step(Kind.CONDITIONAL, "", steps(otherwise.getOutputs()), Set.of()));
            traits.add(Trait.EXHAUSTIVE);
        }
        return new Step(Kind.CHOICE, id, arms, traits);
    }

    private Step dynamicTo(ToDynamicDefinition to, String id, Set<Trait> traits) {
        String uri = placeholders.resolve(
                to.getEndpointProducerBuilder() == null
                        ? to.getUri()
                        : to.getEndpointProducerBuilder().getRawUri());
        boolean tap = to instanceof WireTapDefinition;
        if (!LanguageSupport.hasSimpleFunction(uri) && !uri.startsWith("language:")) {
            return send(tap ? Kind.WIRE_TAP : Kind.SEND, id, traits, uri);
        }
        mark(traits, Trait.PARALLEL, tap);
        mark(traits, Trait.COPIES, tap);
        Destinations destinations =
                uri.startsWith("language:") ? Destinations.ANYWHERE : Destinations.of(context, "simple", uri, false);
        return new Step(Kind.DYNAMIC, id, List.of(), traits, Address.UNKNOWN, destinations);
    }

    private Step byExpression(ExpressionNode node, String id, Set<Trait> traits) {
        ExpressionDefinition expression = node.getExpression();
        ExpressionDefinition inner = expression.getExpressionType();
        if (inner != null) {
            expression = inner;
        }
        boolean enrich = node instanceof EnrichDefinition;
        Destinations destinations = expression.getExpression() == null || node instanceof DynamicRouterDefinition
                ? Destinations.ANYWHERE
                : Destinations.of(
                        context, expression.getLanguage(), placeholders.resolve(expression.getExpression()), !enrich);
        if (enrich && destinations.constant()) {
            return send(Kind.SEND, id, traits, expression.getExpression());
        }
        mark(traits, Trait.COPIES, node instanceof RecipientListDefinition);
        return new Step(Kind.DYNAMIC, id, List.of(), traits, Address.UNKNOWN, destinations);
    }

    private Step send(Kind kind, String id, Set<Trait> traits, String uri) {
        return new Step(
                kind,
                id,
                List.of(),
                traits,
                Address.of(context, placeholders.resolve(uri), routeId, false),
                Destinations.ANYWHERE);
    }

    private boolean holds(String language, String predicate) {
        org.apache.camel.Predicate parsed =
                context.resolveLanguage(language).createPredicate(placeholders.resolve(predicate));
        parsed.initPredicate(context);
        return parsed.matches(new DefaultExchange(context));
    }

    private boolean isDisabled(OptionalIdentifiedDefinition<?> definition) {
        return definition instanceof DisabledAwareDefinition aware && placeholders.isOn(aware.getDisabled());
    }

    private static void mark(Set<Trait> traits, Trait trait, boolean applies) {
        if (applies) {
            traits.add(trait);
        }
    }
}
