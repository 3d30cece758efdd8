package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.AvroValues;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.NodeList;

/** The lists end to end. Any other value, null too, is one item. */
public final class ConcatShape implements StructuredShape {
    /** Records and beans are items as they are; only JSON and other forms of list need reading. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        if (value instanceof NodeList nodes && Values.isNodeList(nodes)) {
            return Values.nodesOf(nodes);
        }
        return value == null || Values.isBean(value) || AvroValues.isAvro(value.getClass())
                ? value
                : Values.structure(value);
    }

    @Override
    public Object combine(Input input) {
        List<@Nullable Object> all = new ArrayList<>();
        for (Entry item : input.items()) {
            if (item.value() instanceof List<?> list) {
                all.addAll(list);
            } else {
                all.add(item.value());
            }
        }
        return all;
    }
}
