package io.github.camelcollect.internal.combine;

import io.github.camelcollect.Collect.ZipLength;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lists' objects, merged by position. */
public record ZipShape(ZipLength length, Merger merger) implements StructuredShape {
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        return SourcedObject.admit(value, "zip");
    }

    @Override
    public Object combine(Input input) {
        List<List<SourcedObject>> positions = new ArrayList<>();
        int shortest = Integer.MAX_VALUE;
        List<Entry> lists = input.items();
        for (Entry item : lists) {
            List<SourcedObject> list = SourcedObject.allOf(item.value(), item, "zip");
            if (length == ZipLength.EQUAL && shortest != Integer.MAX_VALUE && list.size() != shortest) {
                throw new CombineException("zipLength=equal, but "
                        + lists.get(0).describe() + " has " + shortest + " items and " + item.describe()
                        + " has " + list.size() + ". To go on, set zipLength to all or shortest.");
            }
            shortest = Math.min(shortest, list.size());
            for (int i = 0; i < list.size(); i++) {
                if (i == positions.size()) {
                    positions.add(new ArrayList<>(2));
                }
                positions.get(i).add(list.get(i));
            }
        }
        int size = length == ZipLength.ALL ? positions.size() : Math.min(shortest, positions.size());
        List<Object> rows = new ArrayList<>(size);
        for (List<SourcedObject> position : positions.subList(0, size)) {
            rows.add(merger.merge(position, Set.of()));
        }
        return rows;
    }
}
