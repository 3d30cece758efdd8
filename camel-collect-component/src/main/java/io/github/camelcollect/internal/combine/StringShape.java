package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values as one text. Null is empty, a list is its items with commas between, and an object is JSON. */
public record StringShape(Joiner joiner) implements Shape {
    @Override
    public @Nullable Object decode(@Nullable Object value, Charset declared) {
        return Bytes.decodeLegacy(value, declared);
    }

    @Override
    public Object combine(Input input) {
        String separator = joiner.text();
        StringBuilder text = new StringBuilder();
        String before = "";
        for (Entry item : input.items()) {
            try {
                print(item.value(), text.append(before), 0);
            } catch (CollectException e) {
                throw new CombineException("combine=string cannot print " + item.describe() + ". " + e.getMessage(), e);
            }
            before = separator;
        }
        return text.toString();
    }

    private static void print(@Nullable Object raw, StringBuilder text, int depth) {
        Object value = Values.nested(raw);
        if (value instanceof String string) {
            text.append(Bytes.withoutMark(string));
        } else if (value instanceof Number number) {
            text.append(Numbers.print(number));
        } else if (value instanceof List<?> list) {
            String before = "";
            for (Object item : list) {
                print(item, text.append(before), Values.deeper(depth));
                before = ",";
            }
        } else if (value != null) {
            byte[] bytes = Bytes.of(value);
            text.append(bytes == null ? Values.text(value) : Bytes.decode(bytes));
        }
    }

    @Override
    public int joinerBytes() {
        return joiner.bytes().length;
    }
}
