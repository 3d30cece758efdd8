package io.github.camelcollect.internal.options;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.spi.PropertiesComponent;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;

/**
 * Keeps the values in a URI as they were typed, whatever Camel does to it on the way. Camel reads a URI such as
 * {@code collect:x?reduce=$A & payload % 2&joiner={{sep}}} three times, and a value is escaped just before the reading
 * that would change or refuse it:
 *
 * <ol>
 *   <li>it fills in placeholders and normalizes, before which comes {@link #shielded};
 *   <li>it runs lines together and encodes around optional placeholders, before which comes {@link #guarded};
 *   <li>it splits the query at each {@code &}, before which comes {@link #parsable}.
 * </ol>
 */
public final class TypedUris {
    private static final String UNSET = PropertiesComponent.PREFIX_OPTIONAL_TOKEN;
    private static final Pattern RAW = Pattern.compile("=RAW[({].*?[)}](?=&|$)");
    private static final Pattern NOT_ENCODED = Pattern.compile("[^\\w.*+%=&-]|%(?![0-9A-F]{2})");
    private static final Pattern BLANKS_AT_RISK = Pattern.compile("[\\r\\n]| \\z");
    private static final Pattern INDENTS_THE_NEXT = Pattern.compile("\\n +\\z");
    private static final Pattern QUOTED = Pattern.compile("([\"']).*?(?<!\\\\)\\1", Pattern.DOTALL);
    private static final Pattern ASSIGNMENT = Pattern.compile("([a-zA-Z][\\w.\\[\\]-]*)=(.*)", Pattern.DOTALL);

    /** The first of two braces that open a function's body and an object in it, and so no placeholder. */
    private static final Pattern FUNCTION_BODY =
            Pattern.compile("(?:function|λ)\\s*\\([^()]*\\)\\s*\\{(?=\\{(?!\\{|[\\w.-]+}}))");

    private static final Pattern TROUBLE = Pattern.compile("[&\\t\\r\\n]|}}|\\{\\{");

    /** The options in whose values {@code &} and line breaks can stand, by their names in lower case. */
    private static final Map<String, Syntax> FREE_TEXT = Map.of(
            "joiner", Syntax.TEXT,
            "prefix", Syntax.TEXT,
            "suffix", Syntax.TEXT,
            "completionpredicate", Syntax.PREDICATE,
            "failedwhen", Syntax.PREDICATE,
            "partinclude", Syntax.PREDICATE,
            "reduce", Syntax.JSONATA,
            "fixup", Syntax.JSONATA,
            "initial", Syntax.JSON);

    private TypedUris() {}

    /**
     * The URI for Camel to parse, in which an {@code &} that belongs to an expression no longer ends its option. Camel
     * encodes every value for a dynamic send, and where it leaves out an unset optional placeholder, so that is undone.
     */
    public static String parsable(String uri, List<String> known) {
        String query = RAW.matcher(StringHelper.after(uri, "?", "")).replaceAll("=");
        boolean encodable = !NOT_ENCODED.matcher(query).find();
        return changingValues(uri, known, (name, value) -> {
            // Without a % in sight, only Camel's own way of writing a URI shows that a + was a space.
            if (encodable && (query.contains("%") || (uri.contains("://") && !isFreeText(name)))) {
                return isRaw(value)
                        ? value.replace("%25", "%")
                        : escaped(URLDecoder.decode(value, StandardCharsets.UTF_8));
            }
            return value.contains("&") || value.contains("\n") || value.contains("\r") ? escaped(value) : value;
        });
    }

    /** The URI of a {@code from}, with the expressions and joiners escaped that Camel would refuse or misread. */
    public static String shielded(String uri, List<String> known) {
        return changingValues(uri, known, (name, value) -> {
            Syntax syntax = FREE_TEXT.get(OptionNames.plain(name.strip()));
            if (syntax == null || isRaw(value)) {
                return value;
            }
            String spaced =
                    syntax == Syntax.JSONATA ? FUNCTION_BODY.matcher(value).replaceAll("$0 ") : value;
            // Whether a joiner's line break is its own or lays the URI out is for guarded to tell.
            if (spaced.contains("{{")
                    || (syntax == Syntax.TEXT && value.chars().anyMatch(c -> c == '\n' || c == '\r'))) {
                return spaced;
            }
            String typed = syntax == Syntax.TEXT ? value : value.strip();
            if (!TROUBLE.matcher(typed).find()) {
                return value;
            }
            // Simple takes only spaces between its words.
            return escaped(syntax == Syntax.PREDICATE ? typed.replaceAll("\\s*\\R\\s*", " ") : typed);
        });
    }

    /**
     * The URI of a {@code from}, guarded against what cannot be undone: Camel drops line breaks and a last space, and
     * where it encodes values, takes each + for a space.
     *
     * @param filledIn with its placeholders filled in, other than the optional ones that are unset
     */
    public static String guarded(String filledIn, List<String> known) {
        String uri = shielded(filledIn, known);
        String kept = changingValues(uri, known, TypedUris::keepingBlanks);
        // Where there are other line breaks, they all only lay the URI out.
        String whole = kept.lines().count() == 1 ? kept : uri;
        return whole.contains(UNSET)
                ? changingValues(
                        URISupport.textBlockToSingleLine(whole),
                        known,
                        (name, value) -> value.contains(UNSET) ? value : escaped(value))
                : whole;
    }

    private static String keepingBlanks(String name, String value) {
        if (FREE_TEXT.get(OptionNames.plain(name.strip())) != Syntax.TEXT
                || !BLANKS_AT_RISK.matcher(value).find()
                || INDENTS_THE_NEXT.matcher(value).find()
                || value.contains(UNSET)) {
            return value;
        }
        return isRaw(value) ? value.stripTrailing().replace("\r", "\\r").replace("\n", "\\n") : escaped(value);
    }

    private static String escaped(String value) {
        return isRaw(value) || UriOptions.isWritten(value) ? value : UriOptions.escape(value);
    }

    private static String changingValues(String uri, List<String> known, BinaryOperator<String> change) {
        String query = StringHelper.after(uri, "?");
        if (query == null) {
            return uri;
        }
        List<String> options = new ArrayList<>();
        for (String piece : query.split("&", -1)) {
            int last = options.size() - 1;
            if (last >= 0 && continues(options.get(last), piece, known)) {
                options.set(last, options.get(last) + "&" + piece);
            } else {
                options.add(piece);
            }
        }
        options.replaceAll(option -> {
            String name = StringHelper.before(option, "=");
            return name == null ? option : name + "=" + change.apply(name, option.substring(name.length() + 1));
        });
        return StringHelper.before(uri, "?") + "?" + String.join("&", options);
    }

    private static boolean continues(String option, String piece, List<String> known) {
        Matcher open = ASSIGNMENT.matcher(option);
        if (!open.matches()) {
            return false;
        }
        String value = open.group(2);
        if (isRaw(value)) {
            return !value.endsWith(value.startsWith("RAW(") ? ")" : "}");
        }
        Matcher next = ASSIGNMENT.matcher(piece);
        // Outside quotes, an unknown name before = is far more often a misspelt option, which must be refused.
        boolean startsOption = next.matches()
                && (!endsInQuotes(value)
                        || known.stream().anyMatch(OptionNames.plain(next.group(1))::equalsIgnoreCase));
        return !startsOption && isFreeText(open.group(1));
    }

    private static boolean endsInQuotes(String text) {
        return QUOTED.matcher(text).replaceAll("").chars().anyMatch(c -> c == '"' || c == '\'');
    }

    private static boolean isRaw(String value) {
        return value.startsWith("RAW(") || value.startsWith("RAW{");
    }

    private static boolean isFreeText(String option) {
        return FREE_TEXT.containsKey(OptionNames.plain(option));
    }
}
