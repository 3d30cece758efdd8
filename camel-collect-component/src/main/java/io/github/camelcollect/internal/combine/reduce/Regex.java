package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.internal.data.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A regular expression as a JSONata function, whose matching is stopped when the fold's time is up. */
final class Regex extends Jsonata.JFunction {
    private final Pattern pattern;

    Regex(Pattern pattern) {
        super((input, arguments) -> first(pattern, arguments), "<xn?:o>");
        this.pattern = pattern;
    }

    /** Text that tells the budget of each character read, which is the only way to stop a matcher. */
    private record Watched(String text, Budget budget) implements CharSequence {
        @Override
        public char charAt(int index) {
            budget.tick();
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private static Matcher matcher(Pattern pattern, String text) {
        return pattern.matcher(new Watched(text, Budget.current()));
    }

    private static @Nullable Object first(Pattern pattern, List<?> arguments) {
        Object text = arguments.get(0);
        if (text == null) {
            return null;
        }
        Matcher matcher = matcher(pattern, Values.fieldName(text));
        return matcher.find() ? describe(matcher) : null;
    }

    /** A match as a function of the user's gets it. */
    static Map<String, Object> describe(MatchResult match) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("match", match.group());
        fields.put("start", match.start());
        fields.put("end", match.end());
        fields.put("groups", groups(match));
        return fields;
    }

    static List<@Nullable Object> groups(MatchResult match) {
        List<@Nullable Object> groups = new ArrayList<>();
        for (int group = 1; group <= match.groupCount(); group++) {
            groups.add(match.group(group));
        }
        return groups;
    }

    /** The first matches in a call's first argument of its second, which is a regular expression or plain text. */
    static List<MatchResult> matches(Arguments call, int limit) {
        Object token = call.get(1);
        Pattern pattern = token instanceof Regex regex
                ? regex.pattern
                : token instanceof String text
                        ? Pattern.compile(text, Pattern.LITERAL)
                        : call.required(1, Pattern.class);
        Matcher matcher = matcher(pattern, call.text());
        List<MatchResult> matches = new ArrayList<>();
        while (matches.size() < limit && matcher.find()) {
            if (!matches.isEmpty() && matcher.end() == matcher.start()) {
                if (matches.get(matches.size() - 1).end() == call.text().length()) {
                    break;
                }
                throw Faults.raise("the regular expression of $" + call.function() + " matches empty text");
            }
            matches.add(matcher.toMatchResult());
        }
        return matches;
    }
}
