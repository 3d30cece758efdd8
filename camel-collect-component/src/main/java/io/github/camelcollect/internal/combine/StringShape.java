package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.TextJoiner;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values as one text. Null is empty, a list is its items with commas between, and an object is JSON. */
public record StringShape(Joiner joiner, Converter converter) implements Shape {
    /** Converts while the value's exchange is still there, and so that one without text fails its own send. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        return value instanceof String
                        || value instanceof Map
                        || Values.isBean(value)
                        || !Values.isOpaque(Values.nested(value))
                ? value
                : Values.text(value, converter);
    }

    @Override
    public Object combine(Input input) {
        String separator = joiner.text();
        TextJoiner text = new TextJoiner();
        String before = "";
        for (Entry item : input.items()) {
            text.separate(before);
            try {
                print(item.value(), item.message().charset(), text, 0);
            } catch (CollectException e) {
                throw new CombineException("combine=string cannot print " + item.describe() + ". " + e.getMessage(), e);
            }
            before = separator;
        }
        return text.finish();
    }

    private void print(@Nullable Object raw, Charset declared, TextJoiner text, int depth) {
        Object value = Values.printable(raw, converter);
        if (value instanceof String string) {
            text.add(string);
        } else if (value instanceof Number number) {
            text.add(Numbers.print(number));
        } else if (value instanceof List<?> list) {
            String before = "";
            for (Object item : list) {
                text.separate(before);
                print(item, declared, text, Values.deeper(depth));
                before = ",";
            }
        } else if (Bytes.isBinary(value)) {
            text.add(Objects.requireNonNull(Bytes.of(value)), declared);
        } else {
            text.add(Objects.requireNonNullElse(Values.text(value, converter), ""));
        }
    }

    @Override
    public int joinerBytes() {
        return joiner.bytes().length;
    }
}
