package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Utils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;

/** JSONata's functions that look for a regular expression, or for plain text. */
final class Matching {
    private Matching() {}

    static Object match(Arguments call) {
        List<Object> results = Utils.createSequence();
        for (MatchResult match : Regex.matches(call, call.limit(2))) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("match", match.group());
            fields.put("index", match.start());
            fields.put("groups", Regex.groups(match));
            results.add(fields);
        }
        return results;
    }

    static Object split(Arguments call) {
        String text = call.text();
        int limit = call.limit(2);
        if ("".equals(call.get(1))) {
            return new ArrayList<>(
                    text.codePoints().limit(limit).mapToObj(Character::toString).toList());
        }
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (MatchResult match : Regex.matches(call, limit)) {
            pieces.add(text.substring(start, match.start()));
            start = match.end();
        }
        if (pieces.size() < limit) {
            pieces.add(text.substring(start));
        }
        return pieces;
    }

    static String replace(Arguments call) {
        if ("".equals(call.get(1))) {
            throw Faults.raise("$replace cannot look for empty text");
        }
        String text = call.text();
        Object replacement = call.required(2, Object.class);
        StringBuilder result = new StringBuilder();
        int start = 0;
        for (MatchResult match : Regex.matches(call, call.limit(3))) {
            result.append(text, start, match.start());
            start = match.end();
            if (replacement instanceof String template) {
                result.append(call.get(1) instanceof String ? template : fill(template, match));
            } else if (Arguments.isFunction(replacement)
                    && Arguments.apply(replacement, Regex.describe(match)) instanceof String made) {
                result.append(made);
            } else {
                throw Faults.raise("the replacement of $replace is no text");
            }
            Budget.current().allowText(result.length());
        }
        return result.append(text, start, text.length()).toString();
    }

    /** Puts the groups in for {@code $0}, {@code $1} and so on, and a dollar for {@code $$}. */
    private static String fill(String template, MatchResult match) {
        StringBuilder filled = new StringBuilder();
        int at = 0;
        while (at < template.length()) {
            char c = template.charAt(at++);
            int group = c == '$' ? digit(template, at) : -1;
            if (group < 0) {
                filled.append(c);
                at += c == '$' && template.startsWith("$", at) ? 1 : 0;
                continue;
            }
            int next = digit(template, ++at);
            if (group > 0 && next >= 0 && group * 10 + next <= match.groupCount()) {
                group = group * 10 + next;
                at++;
            }
            filled.append(group > match.groupCount() ? "" : Objects.requireNonNullElse(match.group(group), ""));
        }
        return filled.toString();
    }

    private static int digit(String text, int at) {
        return at < text.length() ? "0123456789".indexOf(text.charAt(at)) : -1;
    }
}
