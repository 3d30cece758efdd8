package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.internal.data.Plain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** JSONata's functions over lists and objects. */
final class Lists {
    static final Comparator<Number> BY_VALUE = (a, b) -> a instanceof Long x && b instanceof Long y
            ? Long.compare(x, y)
            : Double.compare(a.doubleValue(), b.doubleValue());

    /** Below this size a copy is cheaper than sharing. */
    private static final int SMALL = 32;

    private Lists() {}

    /** Adds from left to right, where the engine's compensated sum gives other last digits. */
    static double sum(Arguments call) {
        double sum = 0;
        for (Number number : call.listOf(Number.class)) {
            sum += number.doubleValue();
        }
        return sum;
    }

    static @Nullable Object average(Arguments call) {
        return call.list().isEmpty()
                ? null
                : Utils.convertNumber(sum(call) / call.list().size());
    }

    static @Nullable Object append(Arguments call) {
        Object more = call.get(1);
        if (more != null && call.get(0) instanceof List<?> start && start.size() >= SMALL) {
            return GrowingList.of(start, more instanceof List<?> list ? list : List.of(more));
        }
        return Functions.append(call.get(0), more);
    }

    static Object merge(Arguments call) {
        List<Map<?, ?>> objects = new ArrayList<>();
        call.listOf(Map.class).forEach(objects::add);
        return !objects.isEmpty() && objects.get(0).size() >= SMALL ? GrowingMap.of(objects) : Functions.merge(objects);
    }

    static Object sort(Arguments call) {
        if (call.list().size() <= 1) {
            return call.get(0) instanceof List<?> ? call.list() : new ArrayList<>(call.list());
        }
        Object swap = call.get(1);
        if (swap != null) {
            return mergeSort(call.list(), (a, b) -> Jsonata.boolize(Arguments.apply(swap, a, b)));
        }
        return call.list().get(0) instanceof String
                ? call.listOf(String.class).stream().sorted().toList()
                : call.listOf(Number.class).stream().sorted(BY_VALUE).toList();
    }

    /** The user's function only says whether to swap, which is less than {@link List#sort} demands of a comparator. */
    private static List<Object> mergeSort(List<?> items, BiPredicate<Object, Object> swap) {
        if (items.size() <= 1) {
            return new ArrayList<>(items);
        }
        List<Object> left = mergeSort(items.subList(0, items.size() / 2), swap);
        List<Object> right = mergeSort(items.subList(items.size() / 2, items.size()), swap);
        List<Object> sorted = new ArrayList<>(items.size());
        int l = 0;
        int r = 0;
        while (l < left.size() && r < right.size()) {
            sorted.add(swap.test(left.get(l), right.get(r)) ? right.get(r++) : left.get(l++));
        }
        sorted.addAll(left.subList(l, left.size()));
        sorted.addAll(right.subList(r, right.size()));
        return sorted;
    }

    static @Nullable Object distinct(Arguments call) {
        if (!(call.get(0) instanceof List<?> items) || items.size() <= 1) {
            return call.get(0);
        }
        List<Object> distinct = Utils.isSequence(items) ? Utils.createSequence() : new ArrayList<>();
        Set<@Nullable Object> seen = new HashSet<>();
        for (Object item : items) {
            if (seen.add(
                    Plain.copy(item, leaf -> leaf instanceof Number number ? Utils.convertNumber(number) : leaf))) {
                distinct.add(item);
            }
        }
        return distinct;
    }
}
