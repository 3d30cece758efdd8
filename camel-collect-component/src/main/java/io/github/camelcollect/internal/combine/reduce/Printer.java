package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code $string}: JSON as JavaScript writes it, with fractions rounded to 15 digits. */
final class Printer {
    private static final MathContext DIGITS = new MathContext(15);

    private final StringBuilder json = new StringBuilder();
    private final Budget budget = Budget.current();
    private final boolean pretty;

    private Printer(boolean pretty) {
        this.pretty = pretty;
    }

    static String string(Arguments call) {
        Object value = call.get(0) instanceof Utils.JList<?> list && list.outerWrapper ? list.get(0) : call.get(0);
        if (value instanceof String text) {
            return text;
        }
        if (Arguments.isFunction(value)) {
            return "";
        }
        Printer printer = new Printer(Boolean.TRUE.equals(call.get(1)));
        printer.print(value, 0);
        return printer.json.toString();
    }

    private void print(@Nullable Object value, int depth) {
        budget.tick();
        budget.allowText(json.length());
        if (value instanceof Map<?, ?> map) {
            printAll('{', map.entrySet(), '}', depth);
        } else if (value instanceof List<?> list) {
            printAll('[', list, ']', depth);
        } else if (value instanceof Map.Entry<?, ?> field) {
            print(field.getKey(), depth);
            json.append(pretty ? ": " : ":");
            print(field.getValue(), depth);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            boolean whole = number == Math.rint(number);
            json.append(Numbers.print(whole ? number : new BigDecimal(number, DIGITS).doubleValue()));
        } else if (value == null
                || value == Jsonata.NULL_VALUE
                || value instanceof Number
                || value instanceof Boolean) {
            json.append(value);
        } else {
            json.append('"');
            JsonStringEncoder.getInstance()
                    .quoteAsString(Arguments.isFunction(value) ? "" : Values.fieldName(value), json);
            json.append('"');
        }
    }

    private void printAll(char open, Collection<?> items, char close, int depth) {
        json.append(open);
        String before = "";
        for (Object item : items) {
            json.append(before).append(newLine(depth + 1));
            print(item, Values.deeper(depth));
            before = ",";
        }
        json.append(items.isEmpty() ? "" : newLine(depth)).append(close);
    }

    private String newLine(int depth) {
        return pretty ? "\n" + "  ".repeat(depth) : "";
    }
}
