package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.JException;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.engine.LogText;
import java.util.Objects;
import java.util.Set;

/** Words an evaluation's failure without the values that the engine quotes, which come from messages. */
final class JsonataErrors {
    private static final int MAX_LENGTH = 300;
    private static final String IN_OWN_WORDS = "D3137";

    /** The errors whose text holds only an operator, a name, or what the expression itself said. */
    private static final Set<String> QUOTABLE =
            Set.of("T0410", "T1005", "T2001", "T2002", "T2010", IN_OWN_WORDS, "D3141");

    private JsonataErrors() {}

    /** An error of a function, which the engine passes on as it is. */
    static JException raise(String message) {
        return new JException(IN_OWN_WORDS, -1, message);
    }

    static CombineException of(String context, Throwable failure) {
        if (failure instanceof CollectException) {
            return new CombineException(context + ". " + failure.getMessage(), failure.getCause());
        }
        if (failure instanceof StackOverflowError) {
            return new CombineException(context + ". A recursion or a regular expression went too deep.");
        }
        if (!(failure instanceof JException error)) {
            // Only a number that does not parse is quoted in its exception.
            return failure instanceof NumberFormatException
                    ? new CombineException(context + ": a function was given text that is no number.")
                    : new CombineException(
                            context + ": "
                                    + LogText.printable(
                                            Objects.requireNonNullElse(failure.getMessage(), failure.toString()),
                                            MAX_LENGTH),
                            failure);
        }
        String code = error.getError();
        String text =
                QUOTABLE.contains(code) ? String.valueOf(error.getMessage()) : JException.msg(code, 0, "...", "...");
        String name = code.equals("T1006") && error.getCurrent() instanceof String unknown ? " $" + unknown : "";
        // The engine's texts have "Object" wherever JSONata's have "function".
        String worded =
                code.equals(IN_OWN_WORDS) ? text : text.replace(" Object ", " function ") + name + " (" + code + ")";
        return new CombineException(context + ": " + LogText.printable(worded, MAX_LENGTH));
    }
}
