package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A regular expression as a JSONata function, and the functions that take one. All stop when the fold's time is up. */
final class RegexFunction extends Jsonata.JFunction {
    private static final Pattern GROUP = Pattern.compile("\\$(?:\\$|(\\d)(\\d?))");

    private final Pattern pattern;

    private RegexFunction(Pattern pattern) {
        super((input, arguments) -> first(pattern, arguments.get(0)), "<xn?:o>");
        this.pattern = pattern;
    }

    static RegexFunction of(Pattern literal) {
        return new RegexFunction(Pattern.compile(literal.pattern(), literal.flags() | Pattern.UNICODE_CASE));
    }

    private static @Nullable Object first(Pattern pattern, @Nullable Object text) {
        Matcher matcher =
                text == null ? null : pattern.matcher(EvaluationLimits.current().watched(text.toString()));
        return matcher != null && matcher.find() ? describe(matcher, "start") : null;
    }

    static boolean contains(Call call) {
        return !find(call, 1).isEmpty();
    }

    static Object match(Call call) {
        List<Object> results = Utils.createSequence();
        find(call, limit(call, 2)).forEach(match -> results.add(describe(match, "index")));
        return results;
    }

    static List<String> split(Call call) {
        String text = call.text(0);
        int limit = limit(call, 2);
        if ("".equals(call.get(1))) {
            return text.codePoints().limit(limit).mapToObj(Character::toString).toList();
        }
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (MatchResult match : find(call, limit)) {
            pieces.add(text.substring(start, match.start()));
            start = match.end();
        }
        if (pieces.size() < limit) {
            pieces.add(text.substring(start));
        }
        return pieces;
    }

    static String replace(Call call) {
        if ("".equals(call.get(1))) {
            throw JsonataErrors.raise("$replace cannot look for empty text");
        }
        String text = call.text(0);
        StringBuilder result = new StringBuilder();
        int start = 0;
        for (MatchResult match : find(call, limit(call, 3))) {
            result.append(text, start, match.start()).append(replacement(call, match));
            start = match.end();
            EvaluationLimits.current().allowText(result.length());
        }
        return result.append(text, start, text.length()).toString();
    }

    private static String replacement(Call call, MatchResult match) {
        if (call.get(2) instanceof String template) {
            return call.get(1) instanceof String
                    ? template
                    : GROUP.matcher(template).replaceAll(reference -> Matcher.quoteReplacement(fill(reference, match)));
        }
        if (call.apply(2, describe(match, "start")) instanceof String made) {
            return made;
        }
        throw JsonataErrors.raise("the replacement of $replace is no text");
    }

    /** {@code $$} is a dollar, and {@code $12} is group 12 if there is one, or else group 1 and a 2. */
    private static String fill(MatchResult reference, MatchResult match) {
        if (reference.group(1) == null) {
            return "$";
        }
        int both = Integer.parseInt(reference.group(1) + reference.group(2));
        boolean twoDigits = both > 9 && both <= match.groupCount();
        int group = twoDigits ? both : Integer.parseInt(reference.group(1));
        return Objects.requireNonNullElse(group > match.groupCount() ? null : match.group(group), "")
                + (twoDigits ? "" : reference.group(2));
    }

    /** A match as {@code $match} gives it, with an {@code index}, or as a function gets it, with a start and an end. */
    private static Map<String, Object> describe(MatchResult match, String position) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("match", match.group());
        fields.put(position, match.start());
        if (position.equals("start")) {
            fields.put("end", match.end());
        }
        fields.put(
                "groups",
                IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(match::group)
                        .toList());
        return fields;
    }

    private static int limit(Call call, int index) {
        if (call.number(index, 0) < 0) {
            throw JsonataErrors.raise("a limit of matches is negative");
        }
        return (int) Math.ceil(call.number(index, Integer.MAX_VALUE));
    }

    /** The first matches in a call's first argument of its second, which is a regular expression or plain text. */
    private static List<MatchResult> find(Call call, int limit) {
        Object token = call.required(1);
        // A bare Pattern comes from $eval, which parses by itself.
        Pattern pattern = token instanceof String text
                ? Pattern.compile(text, Pattern.LITERAL)
                : token instanceof RegexFunction regex ? regex.pattern : (Pattern) token;
        Matcher matcher = pattern.matcher(EvaluationLimits.current().watched(call.text(0)));
        List<MatchResult> matches = new ArrayList<>();
        while (matches.size() < limit && matcher.find()) {
            if (!matches.isEmpty() && matcher.end() == matcher.start()) {
                if (matches.get(matches.size() - 1).end() == call.text(0).length()) {
                    break;
                }
                throw JsonataErrors.raise("the regular expression matches empty text");
            }
            matches.add(matcher.toMatchResult());
        }
        return matches;
    }
}
