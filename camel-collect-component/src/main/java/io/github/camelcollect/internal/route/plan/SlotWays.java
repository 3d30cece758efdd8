package io.github.camelcollect.internal.route.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some slots, each with the number of ways that lead to it. Immutable. */
public final class SlotWays {
    public static final SlotWays NONE = new SlotWays(List.of(), new int[0]);
    /** Stands for any number of ways: a claim of this size can be handed on for ever, and ends only with its branch. */
    public static final int MANY = 16;

    private final Slot[] slots;
    private final long[] serials;
    private final int[] ways;
    private volatile @Nullable List<Target> targets;

    private SlotWays(List<Slot> bySerial, int[] ways) {
        this.slots = bySerial.toArray(Slot[]::new);
        this.serials = new long[slots.length];
        Arrays.setAll(serials, i -> slots[i].serial());
        this.ways = Arrays.copyOf(ways, slots.length);
    }

    static SlotWays of(Slot slot) {
        return new SlotWays(List.of(slot), new int[] {1});
    }

    public int size() {
        return slots.length;
    }

    public boolean isEmpty() {
        return slots.length == 0;
    }

    public Slot slot(int index) {
        return slots[index];
    }

    public Stream<Slot> slots() {
        return Arrays.stream(slots);
    }

    public int ways(int index) {
        return ways[index];
    }

    public int[] copyOfWays() {
        return ways.clone();
    }

    public int waysTo(Slot slot) {
        int index = indexOf(slot);
        return index < 0 ? 0 : ways[index];
    }

    public boolean contains(Slot slot) {
        return indexOf(slot) >= 0;
    }

    public boolean containsAll(SlotWays other) {
        for (Slot slot : other.slots) {
            if (!contains(slot)) {
                return false;
            }
        }
        return true;
    }

    /** Where the slot is, or -1. */
    public int indexOf(Slot slot) {
        return Math.max(-1, Arrays.binarySearch(serials, slot.serial()));
    }

    /** The slots of both, by the ways of both. */
    public SlotWays plus(SlotWays other) {
        return merge(other, Integer::sum);
    }

    /** The slots of both, where only one of the two is taken. */
    SlotWays or(SlotWays other) {
        return merge(other, Math::max);
    }

    private SlotWays merge(SlotWays other, IntBinaryOperator combined) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        List<Slot> merged = new ArrayList<>();
        int[] sums = new int[size() + other.size()];
        for (int mine = 0, theirs = 0; mine < size() || theirs < other.size(); ) {
            long myNext = mine < size() ? serials[mine] : Long.MAX_VALUE;
            long theirNext = theirs < other.size() ? other.serials[theirs] : Long.MAX_VALUE;
            merged.add(myNext <= theirNext ? slots[mine] : other.slots[theirs]);
            int sum = combined.applyAsInt(
                    myNext <= theirNext ? ways[mine++] : 0, theirNext <= myNext ? other.ways[theirs++] : 0);
            sums[merged.size() - 1] = Math.min(MANY, sum);
        }
        return new SlotWays(merged, sums);
    }

    /** The slots that both have, by the ways that both have. */
    SlotWays common(SlotWays other) {
        return merge(other, Math::min).only(slot -> contains(slot) && other.contains(slot));
    }

    /** The same slots, by any number of ways. */
    SlotWays unbounded() {
        int[] many = new int[size()];
        Arrays.fill(many, MANY);
        return new SlotWays(List.of(slots), many);
    }

    public SlotWays only(Predicate<Slot> kept) {
        List<Slot> rest = slots().filter(kept).toList();
        return new SlotWays(rest, rest.stream().mapToInt(this::waysTo).toArray());
    }

    /** The collectors that these slots belong to. */
    public List<Target> targets() {
        List<Target> known = targets;
        if (known == null) {
            known = slots().map(Slot::target).distinct().toList();
            targets = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SlotWays that && Arrays.equals(ways, that.ways) && containsAll(that);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ways);
    }
}
