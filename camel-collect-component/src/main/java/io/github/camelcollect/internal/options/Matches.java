package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.combine.KeyMatchShape.Match;
import io.github.camelcollect.internal.data.FieldPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code match[n].lists}, {@code match[n].on} and {@code match[n].target}. */
final class Matches {
    /** Camel's bean binding takes the brackets off {@code match[0.lists]}. */
    private static final Pattern KEY = Pattern.compile("\\[?(\\d{1,9})]?\\.(lists|on|target)");

    private static final String EXAMPLE = "match[0].lists=ocr.lines,scores.rows";

    private Matches() {}

    static List<Match> read(Options options) {
        Map<Object, Object> fields = new HashMap<>();
        options.given().stream()
                .filter(name -> name.startsWith("match["))
                .forEach(name -> fields.put(name.substring("match".length()), options.value(name)));
        if (options.value("match") instanceof Map<?, ?> beanProperty) {
            fields.putAll(beanProperty);
        } else if (options.value("match") != null) {
            throw options.invalid("match", "Number each match, as in " + EXAMPLE + ".");
        }
        Map<Integer, Map<String, String>> numbered = new TreeMap<>();
        fields.forEach((key, value) -> {
            Matcher parts = KEY.matcher(String.valueOf(key));
            if (!parts.matches()) {
                throw new IllegalArgumentException("Option match" + key
                        + " is not known. Use match[n].lists, match[n].on or match[n].target, as in " + EXAMPLE + ".");
            }
            numbered.computeIfAbsent(Integer.valueOf(parts.group(1)), number -> new HashMap<>())
                    .put(parts.group(2), String.valueOf(value));
        });
        List<Match> matches = new ArrayList<>();
        numbered.forEach((number, match) -> matches.add(read("match[" + number + "]", match, matches)));
        return List.copyOf(matches);
    }

    /** Whether the collector's own options name the fields of every match. */
    static boolean haveFields(Options options) {
        List<Match> matches = read(options);
        return options.isSet("matchOn")
                || (!matches.isEmpty()
                        && matches.stream().noneMatch(match -> match.on().isEmpty()));
    }

    private static Match read(String name, Map<String, String> fields, List<Match> earlier) {
        List<FieldPath> lists = paths(name + ".lists", fields.getOrDefault("lists", ""));
        if (lists.size() < 2 || lists.stream().anyMatch(list -> list.firstName() == null)) {
            throw new IllegalArgumentException("Option " + name
                    + ".lists needs two or more lists, each a wire's name and then a path, as in " + EXAMPLE + ".");
        }
        List<FieldPath> targets = paths(name + ".target", fields.getOrDefault("target", ""));
        FieldPath target =
                targets.isEmpty() ? FieldPath.ofName(String.valueOf(lists.get(0).lastName())) : targets.get(0);
        if (targets.size() > 1 || target.firstName() == null) {
            throw new IllegalArgumentException("Option " + name
                    + ".target needs one path that starts with a name, as in " + name + ".target=rows.");
        }
        if (earlier.stream().anyMatch(match -> match.target().overlaps(target))) {
            throw new IllegalArgumentException("The target '" + target + "' of " + name
                    + " is also that of an earlier match. Give it another with " + name + ".target.");
        }
        return new Match(lists, paths(name + ".on", fields.getOrDefault("on", "")), target);
    }

    static List<FieldPath> paths(String option, String text) {
        try {
            for (String path : FieldPath.split(text)) {
                String odd = FieldPath.unquotedName(path);
                if (odd != null) {
                    throw new IllegalArgumentException("'" + odd + "' is not a plain name. List the fields with commas"
                            + " between, and where two wires name a field differently, give each send its own matchOn."
                            + " If a field is called that, write " + FieldPath.ofName(odd) + ".");
                }
            }
            return FieldPath.parseAll(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Option " + option + " is not valid. " + e.getMessage(), e);
        }
    }
}
