package io.github.camelcollect.internal.route.model;

import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.model.language.SingleInputTypedExpressionDefinition;

/** Tells the steps that depend on nothing but the body from those that may look something up. */
final class OwnContent {
    private static final Set<String> STEPS = Set.of("""
            convertBodyTo convertHeaderTo convertVariableTo delay log marshal removeHeader removeHeaders removeProperties removeProperty
            removeVariable setExchangePattern setHeader setHeaders setProperty setVariable setVariables throttle unmarshal validate""".split("\\s+"));

    private static final Set<String> LANGUAGES = Set.of("tokenize", "xtokenize", "xpath", "jsonpath", "jq");

    /** How the body or a field of it prints, also with the Java DSL's {@code tokenize} around it. */
    private static final Pattern BODY = Pattern.compile("(tokenize\\()?(simple\\{)?(\\$\\{)?body(As)?\\b[^$]*");

    private OwnContent() {}

    static boolean isKeptBy(ProcessorDefinition<?> step) {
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
