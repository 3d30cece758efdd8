package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.JException;
import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine's functions that differ from JSONata's, or know no time limit, and what takes their place. */
final class Library {
    static final Map<String, Jsonata.JFunction> FUNCTIONS = new LinkedHashMap<>();

    private interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    static {
        replace("sum", "<a<n>:n>", call -> Utils.convertNumber(Lists.sum(call)));
        replace("average", "<a<n>:n>", Lists::average);
        replace(
                "max",
                "<a<n>:n>",
                call -> call.listOf(Number.class).stream().max(Lists.BY_VALUE).orElse(null));
        replace(
                "min",
                "<a<n>:n>",
                call -> call.listOf(Number.class).stream().min(Lists.BY_VALUE).orElse(null));
        replace("sort", "<af?:a>", Lists::sort);
        replace("distinct", "<x:x>", Lists::distinct);
        replace("merge", "<a<o>:o>", Lists::merge);
        define("clone", "<(oa)-:o>", "functionClone", call -> Copies.of(call.get(0)));
        replace("join", "<a<s>s?:s>", Texts::join);
        define("append", "<xx:a>", "append", Lists::append);

        replace("string", "<x-b?:s>", Printer::string);
        replace("number", "<(nsb)-:n>", Texts::number);
        replace("substring", "<s-nn?:s>", Texts::substring);
        replace("pad", "<s-ns?:s>", Texts::pad);
        replace("lowercase", "<s-:s>", call -> call.text().toLowerCase(Locale.ROOT));
        replace("uppercase", "<s-:s>", call -> call.text().toUpperCase(Locale.ROOT));
        replace("formatNumber", "<n-so?:s>", Texts::formatNumber);
        replace("formatInteger", "<n-s:s>", Texts::formatInteger);
        replace("base64encode", "<s-:s>", Texts::base64Encode);
        replace("base64decode", "<s-:s>", Texts::base64Decode);
        define("toMillis", "<s-s?:n>", "dateTimeToMillis", Texts::toMillis);
        replace("encodeUrl", "<s-:s>", Texts::encodeUrl);
        replace("decodeUrl", "<s-:s>", call -> Texts.decodeUrl(call, Texts.URL_PUNCTUATION));
        replace("decodeUrlComponent", "<s-:s>", call -> Texts.decodeUrl(call, ""));

        replace("contains", "<s-(sf):b>", call -> !Regex.matches(call, 1).isEmpty());
        replace("match", "<s-f<s:o>n?:a<o>>", Matching::match);
        replace("replace", "<s-(sf)(sf)n?:s>", Matching::replace);
        replace("split", "<s-(sf)n?:a<s>>", Matching::split);

        define("millis", "<:n>", "millis", call -> Budget.current().startedMillis());
        define(
                "now",
                "<s?s?:s>",
                "now",
                call -> Functions.dateTimeFromMillis(
                        Budget.current().startedMillis(),
                        call.optional(0, String.class),
                        call.optional(1, String.class)));

        // These are right but for a null in place of the list.
        define("count", "<a:n>", "count", null);
        define("map", "<af>", "map", null);
        define("filter", "<af>", "filter", null);
        define("single", "<af?>", "single", null);
        define("reduce", "<afj?:j>", "foldLeft", null);
        define("shuffle", "<a:a>", "shuffle", null);
        define("reverse", "<a:a>", "reverse", null);
    }

    private Library() {}

    /** Replaces a function that gives no value when its first argument has none. */
    private static void replace(String name, String signature, Body body) {
        define(name, signature, name, call -> call.get(0) == null ? null : body.apply(call));
    }

    private static void define(String name, String signature, String engineMethod, @Nullable Body body) {
        FUNCTIONS.put(name, new Replacement(name, signature, engineMethod, body));
    }

    /** It keeps the name and arity of the engine's function, which partial application needs. */
    @SuppressWarnings("rawtypes")
    private static final class Replacement extends Jsonata.JFunction {
        private final String name;
        private final boolean takesList;
        private final @Nullable Body body;

        Replacement(String name, String signature, String engineMethod, @Nullable Body body) {
            super(name, signature, Functions.class, null, engineMethod);
            this.name = name;
            this.takesList = signature.startsWith("<a");
            this.body = body;
        }

        @Override
        public Object validate(Object arguments, Object context) {
            List<Object> values = new ArrayList<>((List<?>) arguments);
            if (takesList && !values.isEmpty() && values.get(0) == Jsonata.NULL_VALUE) {
                values.set(0, List.of(Jsonata.NULL_VALUE));
            }
            try {
                return super.validate(values, context);
            } catch (JException e) {
                Arguments call = new Arguments(name, values);
                throw e.getError().equals("T0412") ? call.wrongItems() : call.misfit();
            }
        }

        @Override
        public @Nullable Object call(Object input, List arguments) {
            if (body == null) {
                return super.call(input, arguments);
            }
            return body.apply(new Arguments(name, arguments));
        }
    }
}
