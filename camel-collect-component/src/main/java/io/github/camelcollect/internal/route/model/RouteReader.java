package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.route.model.Step.Kind;
import io.github.camelcollect.internal.route.model.Step.Trait;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.Predicate;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.DisabledAwareDefinition;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.InterceptDefinition;
import org.apache.camel.model.InterceptSendToEndpointDefinition;
import org.apache.camel.model.KameletDefinition;
import org.apache.camel.model.OnFallbackDefinition;
import org.apache.camel.model.OptionalIdentifiedDefinition;
import org.apache.camel.model.OtherwiseDefinition;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.PollEnrichDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.model.WhenDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.apache.camel.model.errorhandler.DeadLetterChannelDefinition;
import org.apache.camel.model.errorhandler.DeadLetterChannelProperties;
import org.apache.camel.model.errorhandler.ErrorHandlerHelper;
import org.apache.camel.model.errorhandler.RefErrorHandlerDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.model.language.SimpleExpression;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.LanguageSupport;
import org.jspecify.annotations.Nullable;

/** Reads Camel's model of one route. The model is whole before any route runs, which the running routes are not. */
public final class RouteReader {
    private static final Set<Kind> EXITS = Set.of(Kind.SEND, Kind.WIRE_TAP, Kind.DYNAMIC);

    private final CamelContext context;
    private final RouteDefinition route;
    private final String routeId;
    private final Placeholders placeholders;
    private final List<Step> hiddenSends = new ArrayList<>();

    public RouteReader(CamelContext context, RouteDefinition route) {
        this.context = context;
        this.route = route;
        this.routeId = String.valueOf(route.getRouteId());
        this.placeholders = new Placeholders(context, route);
    }

    /** Depending on the language of the route, a catch, finally or fallback block is an output or stands apart. */
    public static List<ProcessorDefinition<?>> childrenOf(ProcessorDefinition<?> definition) {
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

    /** For a route that Camel has yet to build: whether its precondition will let it. */
    public boolean isIncluded() {
        return route.getPrecondition() == null || holds(new SimpleExpression(route.getPrecondition()));
    }

    /** The kamelet that the route was made from, if Camel made up its id, which is then another after each reload. */
    public @Nullable String unnamedKamelet() {
        Map<String, Object> parameters = Objects.requireNonNullElse(route.getTemplateParameters(), Map.of());
        String kamelet = String.valueOf(parameters.get("templateId"));
        return routeId.equals(kamelet + "-" + parameters.get("uuid")) ? kamelet : null;
    }

    /** Whether the route names a collector, as far as that shows without reading it. */
    public boolean mentionsCollector() {
        return Stream.concat(
                        Stream.of(route.getInput().getEndpointUri()),
                        ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ToDefinition.class).stream()
                                .map(ToDefinition::getEndpointUri))
                .anyMatch(uri -> uri != null && (uri.startsWith("collect:") || uri.startsWith("{{")));
    }

    /** Camel takes these out of the route when it builds it, and runs them in the midst of other steps. */
    public static boolean isInterceptor(ProcessorDefinition<?> definition) {
        return definition.getClass() == InterceptDefinition.class
                || definition instanceof InterceptSendToEndpointDefinition;
    }

    /** Takes the interceptors that the route had when Camel began to build it. */
    public RouteOutline read(List<ProcessorDefinition<?>> interceptors) {
        Step body = sequence(route.getOutputs());
        interceptors.forEach(this::readInterceptor);
        List<Step> steps = body.walk().toList();
        List<Step> handlerSteps = Stream.concat(
                        steps.stream()
                                .filter(step -> step.kind == Kind.HANDLER)
                                .flatMap(handler -> handler.children.stream().flatMap(Step::walk)),
                        Stream.ofNullable(deadLetterUri(route.getErrorHandlerFactory()))
                                .map(uri -> send(Step.DEAD_LETTER, Kind.SEND, uri)))
                .toList();
        return new RouteOutline(
                routeId,
                routeId,
                route.hasCustomIdAssigned(),
                placeholders.text(Objects.requireNonNullElse(route.getNodePrefixId(), "")),
                from(route.getInput().getEndpointUri()),
                body,
                steps,
                handlerSteps,
                Stream.concat(steps.stream(), handlerSteps.stream())
                        .filter(step -> EXITS.contains(step.kind))
                        .toList(),
                List.copyOf(hiddenSends),
                ProcessorDefinitionHelper.findFirstTypeInOutputs(route.getOutputs(), TransactedDefinition.class));
    }

    private void readInterceptor(ProcessorDefinition<?> interceptor) {
        sequence(interceptor.getOutputs())
                .walk()
                .filter(step -> step.address.kind() != Address.Kind.EXTERNAL)
                .forEach(hiddenSends::add);
        if (interceptor instanceof InterceptSendToEndpointDefinition sending && sending.getAfterUri() != null) {
            hiddenSends.add(send(Step.UNNAMED, Kind.SEND, sending.getAfterUri()));
        }
    }

    /** A collector's options are read from the model, as those of the route's own endpoint may have lost characters. */
    private Address from(String uri) {
        Address address = Address.of(context, placeholders.uri(uri), routeId, true);
        CollectorEndpoint collector = address.collector();
        return collector == null
                ? address
                : Address.of(context, placeholders.uri(collector.guard(placeholders.uriAsTyped(uri))), routeId, true);
    }

    private @Nullable String deadLetterUri(@Nullable ErrorHandlerFactory handler) {
        if (handler instanceof RefErrorHandlerDefinition reference) {
            ErrorHandlerFactory named = ErrorHandlerHelper.isErrorHandlerFactoryConfigured(reference.getRef())
                    ? CamelContextHelper.lookup(
                            context, placeholders.text(reference.getRef()), ErrorHandlerFactory.class)
                    : context.getCamelContextExtension().getErrorHandlerFactory();
            return named == handler ? null : deadLetterUri(named);
        } else if (handler instanceof DeadLetterChannelDefinition channel) {
            return channel.getDeadLetterUri();
        }
        return handler instanceof DeadLetterChannelProperties channel ? channel.getDeadLetterUri() : null;
    }

    private Step sequence(List<? extends ProcessorDefinition<?>> definitions) {
        return Step.UNNAMED.as(Kind.SEQUENCE, steps(definitions));
    }

    private Step conditional(List<? extends ProcessorDefinition<?>> definitions) {
        return Step.UNNAMED.as(Kind.CONDITIONAL, steps(definitions));
    }

    private List<Step> steps(List<? extends ProcessorDefinition<?>> definitions) {
        return definitions.stream()
                .filter(definition -> !isDisabled(definition) && !isInterceptor(definition))
                .map(this::step)
                .toList();
    }

    private Step step(ProcessorDefinition<?> definition) {
        Step step = StepReader.read(definition, placeholders);
        if (definition instanceof ToDefinition to) {
            return send(step, Kind.SEND, to.getEndpointUri());
        } else if (definition instanceof ToDynamicDefinition to) {
            return dynamicTo(to, step);
        } else if (step.kind == Kind.DYNAMIC) {
            return byExpression((ExpressionNode) definition, step);
        } else if (definition instanceof PollDefinition poll) {
            return step.choosingAmong(Destinations.of("simple", placeholders.uri(poll.getEndpointUri()), false));
        } else if (definition instanceof PollEnrichDefinition poll) {
            return step.choosingAmong(destinationsOf(poll, false));
        } else if (definition instanceof KameletDefinition kamelet) {
            Step call = send(step, Kind.SEND, "kamelet://" + kamelet.getName());
            return step.as(Kind.SEQUENCE, List.of(call, sequence(kamelet.getOutputs())));
        } else if (definition instanceof ChoiceDefinition choice) {
            return choice(choice, step);
        } else if (definition instanceof CircuitBreakerDefinition breaker) {
            OnFallbackDefinition fallback = breaker.getOnFallback();
            Step body = sequence(breaker.getOutputs());
            return step.as(
                    Kind.BREAKER, fallback == null ? List.of(body) : List.of(body, conditional(fallback.getOutputs())));
        }
        return step.as(step.kind, steps(childrenOf(definition)));
    }

    private Step choice(ChoiceDefinition choice, Step step) {
        boolean decidedAtStart = placeholders.isOn(choice.getPrecondition());
        List<Step> arms = new ArrayList<>();
        for (WhenDefinition when : choice.getWhenClauses()) {
            if (isDisabled(when) || (decidedAtStart && !holds(when.getExpression()))) {
                continue;
            }
            if (decidedAtStart) {
                return step.as(Kind.SEQUENCE, steps(when.getOutputs()));
            }
            arms.add(conditional(when.getOutputs()));
        }
        OtherwiseDefinition otherwise = choice.getOtherwise();
        if (otherwise != null && !isDisabled(otherwise)) {
            arms.add(conditional(otherwise.getOutputs()));
            step.traits.add(Trait.EXHAUSTIVE);
        }
        return step.as(Kind.CHOICE, arms);
    }

    private Step dynamicTo(ToDynamicDefinition to, Step step) {
        String uri = placeholders.uri(
                to.getEndpointProducerBuilder() == null
                        ? to.getUri()
                        : to.getEndpointProducerBuilder().getRawUri());
        if (to instanceof WireTapDefinition<?> tap && tap.getCopy() != null && !placeholders.isOn(tap.getCopy())) {
            // It sends a new exchange, which is of no run.
            if (!LanguageSupport.hasSimpleFunction(uri)) {
                hiddenSends.add(send(step, Kind.WIRE_TAP, uri));
            }
            return step.as(Kind.PLAIN, List.of());
        }
        boolean scripted = uri.startsWith("language:");
        if (scripted || LanguageSupport.hasSimpleFunction(uri)) {
            return step.as(Kind.DYNAMIC, List.of())
                    .choosingAmong(scripted ? Destinations.ANYWHERE : Destinations.of("simple", uri, false));
        }
        return send(step, to instanceof WireTapDefinition ? Kind.WIRE_TAP : Kind.SEND, uri);
    }

    private Step byExpression(ExpressionNode node, Step step) {
        boolean enrich = node instanceof EnrichDefinition;
        Destinations destinations = destinationsOf(node, !enrich);
        return enrich && destinations.constant()
                ? send(step, Kind.SEND, StepReader.expressionOf(node).getExpression())
                : step.choosingAmong(destinations);
    }

    private Destinations destinationsOf(ExpressionNode node, boolean many) {
        ExpressionDefinition expression = StepReader.expressionOf(node);
        return expression.getExpression() == null || node instanceof DynamicRouterDefinition
                ? Destinations.ANYWHERE
                : Destinations.of(expression.getLanguage(), placeholders.uri(expression.getExpression()), many);
    }

    private Step send(Step step, Kind kind, String uri) {
        return step.sending(kind, Address.of(context, placeholders.uri(uri), routeId, false));
    }

    /** Once Camel has built the step, its own predicate is asked, which knows a template's beans. */
    private boolean holds(ExpressionDefinition precondition) {
        Predicate test = Objects.requireNonNullElseGet(
                precondition.getPredicate(),
                () -> placeholders.withParameters(() -> precondition.createPredicate(context)));
        test.initPredicate(context);
        return test.matches(new DefaultExchange(context));
    }

    private boolean isDisabled(OptionalIdentifiedDefinition<?> definition) {
        return definition instanceof DisabledAwareDefinition aware && placeholders.isOn(aware.getDisabled());
    }
}
