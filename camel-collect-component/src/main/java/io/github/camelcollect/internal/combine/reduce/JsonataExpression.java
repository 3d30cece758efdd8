package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.JException;
import com.dashjoin.jsonata.Jsonata;
import org.jspecify.annotations.Nullable;

/** A JSONata expression, parsed once, that any number of threads may evaluate. */
public final class JsonataExpression {
    private static final String BOX = "collectResult";

    private final Jsonata expression;

    private record Boxed(@Nullable Object result) {}

    private JsonataExpression(Jsonata expression) {
        this.expression = expression;
    }

    /** Parses an expression, or throws an {@link IllegalArgumentException} that names the fault. */
    public static JsonataExpression parse(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("It is empty.");
        }
        Jsonata expression;
        try {
            expression = Jsonata.jsonata(text);
        } catch (JException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + " (" + e.getError() + " at character " + e.getLocation() + ").", e);
        } catch (RuntimeException | StackOverflowError e) {
            throw new IllegalArgumentException("It cannot be read as JSONata: " + e, e);
        }
        if (expression.getErrors() != null) {
            throw new IllegalArgumentException(expression.getErrors().get(0).getMessage() + ".");
        }
        // The engine turns each null in a result into "undefined", which 0.9.9 cannot be told not to do. That version
        // comes with camel-jsonata, so the result is boxed where neither version looks.
        expression = Jsonata.jsonata("$" + BOX + "((" + text + "\n))");
        expression.registerFunction(BOX, new Jsonata.JFunction((input, args) -> new Boxed(args.get(0)), null));
        expression.setValidateInput(false);
        CorrectedFunctions.ALL.forEach(expression::registerFunction);
        SyntaxTree.correct(expression);
        // A thread keeps its working variables in the expression that it parsed last, where other threads would see
        // them.
        Jsonata.jsonata("0");
        return new JsonataExpression(expression);
    }

    boolean usesVariable(String name) {
        return SyntaxTree.usesVariable(expression, name);
    }

    /** The engine copies the frame, so what the expression assigns is gone afterwards. */
    @Nullable
    Object evaluate(Object input, Jsonata.Frame frame) {
        return ((Boxed) expression.evaluate(input, frame)).result();
    }
}
