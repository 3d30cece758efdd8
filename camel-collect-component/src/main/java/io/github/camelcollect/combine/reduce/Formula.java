package io.github.camelcollect.combine.reduce;

import com.dashjoin.jsonata.JException;
import com.dashjoin.jsonata.Jsonata;
import org.jspecify.annotations.Nullable;

/** A JSONata expression, parsed once, that any number of threads may evaluate. */
public final class Formula {
    private final Jsonata expression;

    private Formula(Jsonata expression) {
        this.expression = expression;
    }

    /** Parses an expression, or throws an {@link IllegalArgumentException} that names the fault. */
    public static Formula parse(String text) {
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
        expression.setValidateInput(false);
        try {
            expression.setOutputConvertNulls(false);
        } catch (NoSuchMethodError e) {
            throw new IllegalArgumentException(
                    "It needs com.dashjoin:jsonata 0.9.10 or later, and the class path has an older one, such as"
                            + " camel-jsonata brings. Add that version to your own dependencies.",
                    e);
        }
        Library.FUNCTIONS.forEach(expression::registerFunction);
        RegexLiterals.replaceIn(expression);
        // A thread keeps its working variables in the expression that it parsed last, where other threads would see
        // them.
        Jsonata.jsonata("0");
        return new Formula(expression);
    }

    /** The engine copies the frame, so what the expression assigns is gone afterwards. */
    @Nullable
    Object evaluate(Object input, Jsonata.Frame frame) {
        return expression.evaluate(input, frame);
    }
}
