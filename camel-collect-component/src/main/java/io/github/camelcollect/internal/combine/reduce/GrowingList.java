package io.github.camelcollect.internal.combine.reduce;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * What {@code $append} returns for long lists, so that a fold of appends is linear. Each is a fixed prefix of a buffer
 * that only grows: the newest list is extended in place, and no older one sees it.
 */
final class GrowingList extends AbstractList<Object> implements RandomAccess {
    private final List<Object> buffer;
    private final int size;

    private GrowingList(List<Object> buffer) {
        this.buffer = buffer;
        this.size = buffer.size();
    }

    static GrowingList of(List<?> start, List<?> more) {
        List<Object> buffer = start instanceof GrowingList list && list.size == list.buffer.size()
                ? list.buffer
                : new ArrayList<>(start);
        buffer.addAll(more);
        return new GrowingList(buffer);
    }

    @Override
    public Object get(int index) {
        return buffer.get(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }
}
