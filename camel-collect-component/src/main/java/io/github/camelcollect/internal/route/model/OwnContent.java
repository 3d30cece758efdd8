package io.github.camelcollect.internal.route.model;

import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.model.language.SingleInputTypedExpressionDefinition;

/** Finds the steps that give the same body whenever they are given the same: those that only convert or split it, or leave it alone. */
public final class OwnContent {
    private static final Set<String> STEPS = Set.of("""
            convertBodyTo convertHeaderTo convertVariableTo delay log marshal removeHeader removeHeaders removeProperties removeProperty
            removeVariable setExchangePattern setHeader setHeaders setProperty setVariable setVariables throttle unmarshal validate""".split("\\s+"));

    private static final Set<String> LANGUAGES = Set.of("tokenize", "xtokenize", "xpath", "jsonpath", "jq");

    /** How the body or a field of it prints, also with the Java DSL's {@code tokenize} around it. */
    private static final Pattern BODY = Pattern.compile("(tokenize\\()?(simple\\{)?(\\$\\{)?body(As)?\\b[^$]*");

    private OwnContent() {}

    /** The ids of such steps in a route. */
    public static Set<String> stepsOf(CamelContext context, String routeId) {
        RouteDefinition route = ((ModelCamelContext) context).getRouteDefinition(routeId);
        return route == null
                ? Set.of()
                : below(route)
                        .filter(OwnContent::keeps)
                        .map(step -> String.valueOf(step.getId()))
                        .collect(Collectors.toSet());
    }

    private static Stream<ProcessorDefinition<?>> below(ProcessorDefinition<?> parent) {
        return RouteReader.childrenOf(parent).stream().flatMap(child -> Stream.concat(Stream.of(child), below(child)));
    }

    private static boolean keeps(ProcessorDefinition<?> step) {
        if (!(step instanceof SplitDefinition split)) {
            return STEPS.contains(step.getShortName());
        }
        ExpressionDefinition expression =
                Objects.requireNonNullElse(split.getExpression().getExpressionType(), split.getExpression());
        if (expression instanceof SingleInputTypedExpressionDefinition reader) {
            return reader.getSource() == null
                    && LANGUAGES.contains(reader.getLanguage())
                    && !String.valueOf(reader.getExpression()).contains("header");
        }
        return BODY.matcher(String.valueOf(
                        expression.getExpression() == null ? expression.getExpressionValue() : expression.toString()))
                .matches();
    }
}
