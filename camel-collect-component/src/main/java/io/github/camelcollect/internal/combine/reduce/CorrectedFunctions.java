package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.JException;
import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Jsonata.JFunction;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.Plain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The engine's functions that need a correction. Each keeps the engine's signature. */
final class CorrectedFunctions {
    static final Map<String, JFunction> ALL = new LinkedHashMap<>();

    /** Below this size a copy is cheaper than sharing. */
    private static final int SMALL = 32;

    private static final Comparator<Number> BY_VALUE = (a, b) -> a instanceof Long x && b instanceof Long y
            ? Long.compare(x, y)
            : Double.compare(a.doubleValue(), b.doubleValue());

    static {
        // Numbers keep their digits, are added from left to right, and compare whatever their class.
        correct("sum", "<a<n>:n>", call -> Utils.convertNumber(sum(call)));
        correct(
                "average",
                "<a<n>:n>",
                call -> call.list(Number.class).isEmpty()
                        ? null
                        : Utils.convertNumber(
                                sum(call) / call.list(Number.class).size()));
        correct(
                "max",
                "<a<n>:n>",
                call -> call.list(Number.class).stream().max(BY_VALUE).orElse(null));
        correct(
                "min",
                "<a<n>:n>",
                call -> call.list(Number.class).stream().min(BY_VALUE).orElse(null));
        correct("sort", "<af?:a>", call -> sort(call, call.list(Object.class)));
        correct("distinct", "<x:x>", CorrectedFunctions::distinct);
        correct("clone", "<(oa)-:o>", call -> copy(call.get(0)));
        correct("number", "<(nsb)-:n>", TextFunctions::number);
        correct(
                "formatNumber",
                "<n-so?:s>",
                call -> Functions.formatNumber(
                        Numbers.decimal((Number) call.required(0)), call.text(1), (Map<?, ?>) call.get(2)));
        correct(
                "formatInteger",
                "<n-s:s>",
                call -> Functions.formatInteger(
                        call.get(0) instanceof Double number ? Math.floor(number) : (Number) call.get(0),
                        call.text(1)));
        // A fold of these takes time in proportion to the set.
        correct("merge", "<a<o>:o>", CorrectedFunctions::merge);
        define("append", "<xx:a>", CorrectedFunctions::append);
        // Text is counted in code points, and goes by JavaScript's rules and no locale.
        correct("string", "<x-b?:s>", TextFunctions::string);
        correct("substring", "<s-nn?:s>", TextFunctions::substring);
        correct("pad", "<s-ns?:s>", TextFunctions::pad);
        correct("lowercase", "<s-:s>", call -> call.text(0).toLowerCase(Locale.ROOT));
        correct("uppercase", "<s-:s>", call -> call.text(0).toUpperCase(Locale.ROOT));
        correct("base64encode", "<s-:s>", TextFunctions::base64Encode);
        correct("base64decode", "<s-:s>", TextFunctions::base64Decode);
        correct("encodeUrl", "<s-:s>", TextFunctions::encodeUrl);
        correct("decodeUrl", "<s-:s>", TextFunctions::decodeUrl);
        correct("decodeUrlComponent", "<s-:s>", call -> TextFunctions.decode(call.text(0)));
        correct("contains", "<s-(sf):b>", RegexFunction::contains);
        correct("match", "<s-f<s:o>n?:a<o>>", RegexFunction::match);
        correct("replace", "<s-(sf)(sf)n?:s>", RegexFunction::replace);
        correct("split", "<s-(sf)n?:a<s>>", RegexFunction::split);
        correct("toMillis", "<s-s?:n>", TextFunctions::toMillis);
        // The engine's "now" is when the thread last parsed an expression.
        define("millis", "<:n>", call -> EvaluationLimits.current().startedMillis());
        define(
                "now",
                "<s?s?:s>",
                call -> Functions.dateTimeFromMillis(
                        EvaluationLimits.current().startedMillis(), (String) call.get(0), (String) call.get(1)));
        // These are right but for a null in place of the list, which define takes care of.
        Map.of(
                        "count",
                        "<a:n>",
                        "map",
                        "<af>",
                        "filter",
                        "<af>",
                        "single",
                        "<af?>",
                        "reduce",
                        "<afj?:j>",
                        "shuffle",
                        "<a:a>",
                        "reverse",
                        "<a:a>")
                .forEach((name, signature) -> {
                    JFunction original = (JFunction) Jsonata.jsonata("$" + name).evaluate(null);
                    define(name, signature, call -> original.call(null, call.arguments()));
                });
        // The two steps of SyntaxTree's exact transform.
        define(
                "collectEmpty",
                "<x:x>",
                call -> call.get(0) instanceof Map
                        ? new LinkedHashMap<>()
                        : call.get(0) instanceof List ? new ArrayList<>() : call.get(0));
        define("collectFill", "<xx:x>", CorrectedFunctions::fill);
    }

    private CorrectedFunctions() {}

    /** Defines a function that gives no value when its first argument has none. */
    private static void correct(String name, String signature, Function<Call, @Nullable Object> body) {
        define(name, signature, call -> call.get(0) == null ? null : body.apply(call));
    }

    private static void define(String name, String signature, Function<Call, @Nullable Object> body) {
        ALL.put(name, new JFunction((input, arguments) -> body.apply(new Call(arguments)), signature) {
            @Override
            public Object validate(Object arguments, Object context) {
                List<Object> values = new ArrayList<>((List<?>) arguments);
                if (signature.startsWith("<a") && !values.isEmpty() && values.get(0) == Jsonata.NULL_VALUE) {
                    values.set(0, List.of(Jsonata.NULL_VALUE));
                }
                try {
                    return super.validate(values, context);
                } catch (JException e) {
                    // The engine's text does not say which function it was.
                    throw e.getError().equals("T0412")
                            ? JsonataErrors.raise("$" + name + " cannot take the items of this list")
                            : e;
                }
            }
        });
    }

    private static double sum(Call call) {
        return call.list(Number.class).stream().mapToDouble(Number::doubleValue).reduce(0, Double::sum);
    }

    private static List<?> sort(Call call, List<Object> items) {
        if (items.size() <= 1) {
            return items;
        }
        if (call.get(1) == null) {
            return items.get(0) instanceof String
                    ? items.stream().sorted().toList()
                    : call.list(Number.class).stream().sorted(BY_VALUE).toList();
        }
        // A merge sort, as the user's function only says whether to swap, which is less than List.sort demands.
        Deque<Object> left = new ArrayDeque<>(sort(call, items.subList(0, items.size() / 2)));
        Deque<Object> right = new ArrayDeque<>(sort(call, items.subList(items.size() / 2, items.size())));
        List<Object> sorted = new ArrayList<>(items.size());
        while (!left.isEmpty() && !right.isEmpty()) {
            sorted.add((Jsonata.boolize(call.apply(1, left.peek(), right.peek())) ? right : left).pop());
        }
        sorted.addAll(left.isEmpty() ? right : left);
        return sorted;
    }

    private static @Nullable Object distinct(Call call) {
        if (!(call.get(0) instanceof List<?> items) || items.size() <= 1) {
            return call.get(0);
        }
        List<Object> distinct = Utils.isSequence(items) ? Utils.createSequence() : new ArrayList<>();
        Set<@Nullable Object> seen = new HashSet<>();
        items.stream()
                .filter(item -> seen.add(
                        Plain.copy(item, leaf -> leaf instanceof Number number ? Utils.convertNumber(number) : leaf)))
                .forEach(distinct::add);
        return distinct;
    }

    private static @Nullable Object append(Call call) {
        Object more = call.get(1);
        return more != null && call.get(0) instanceof List<?> start && start.size() >= SMALL
                ? GrowingList.of(start, more instanceof List<?> list ? list : List.of(more))
                : Functions.append(call.get(0), more);
    }

    private static Object merge(Call call) {
        List<Map<?, ?>> objects = new ArrayList<>();
        call.list(Map.class).forEach(objects::add);
        return !objects.isEmpty() && objects.get(0).size() >= SMALL ? GrowingMap.of(objects) : Functions.merge(objects);
    }

    private static @Nullable Object copy(@Nullable Object value) {
        return Plain.copy(value, leaf -> {
            EvaluationLimits.current().tick();
            return leaf;
        });
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Object fill(Call call) {
        Object copy = copy(call.get(1));
        if (copy instanceof Map<?, ?> fields) {
            ((Map<Object, Object>) call.required(0)).putAll(fields);
        } else if (copy instanceof List<?> items) {
            call.list(Object.class).addAll(items);
        }
        return call.get(0);
    }
}
