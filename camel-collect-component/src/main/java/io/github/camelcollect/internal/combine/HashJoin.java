package io.github.camelcollect.internal.combine;

import io.github.camelcollect.Collect.Join;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.FieldPath;
import io.github.camelcollect.internal.data.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins any number of lists of records by key, in time that grows with the records and the rows. */
final class HashJoin {
    private static final long DEFAULT_MAX_ROWS = 1_000_000;

    private final Join join;
    private final Merger merger;
    private final Map<String, Group> groups = new HashMap<>();
    private final Set<String> keyNames = new HashSet<>();
    /** Each record that can start a row, because no earlier list has its key, with its group. */
    private final List<Start> starts = new ArrayList<>();

    private int lists;
    private long records;

    /** The records with one key, from each list that has any. */
    private static final class Group {
        final int firstList;
        /** Those of the later lists; the first list's are among the starts. */
        List<List<SourcedObject>> partners = List.of();

        int lastList;

        Group(int firstList) {
            this.firstList = firstList;
            this.lastList = firstList;
        }
    }

    private record Start(SourcedObject object, Group group) {}

    HashJoin(Join join, Merger merger) {
        this.join = join;
        this.merger = merger;
    }

    /** Begins the next list, which is empty until records are added. */
    void nextList() {
        lists++;
    }

    /** Adds records to the current list, and says how many have a key. */
    int add(List<SourcedObject> objects, List<FieldPath> on) {
        on.stream().map(FieldPath::lastName).filter(Objects::nonNull).forEach(keyNames::add);
        int list = lists - 1;
        int keyed = 0;
        records += objects.size();
        for (SourcedObject object : objects) {
            String key = join == Join.CROSS ? "" : keyOf(object, on);
            keyed += key == null ? 0 : 1;
            Group group = key == null ? new Group(list) : groups.computeIfAbsent(key, unused -> new Group(list));
            if (group.firstList == list) {
                starts.add(new Start(object, group));
                continue;
            }
            if (group.lastList != list) {
                group.partners = group.partners.isEmpty() ? new ArrayList<>(1) : group.partners;
                group.partners.add(new ArrayList<>(1));
                group.lastList = list;
            }
            group.partners.get(group.partners.size() - 1).add(object);
        }
        return keyed;
    }

    /** Each field of a compound key follows its length, so that no text in one can pass for the next. */
    private @Nullable String keyOf(SourcedObject object, List<FieldPath> on) {
        String key = "";
        for (FieldPath field : on) {
            Object value = field.read(object.fields());
            String text = value == FieldPath.ABSENT ? null : ValueOrder.keyText(value, merger.converter());
            if (text == null || text.isEmpty()) {
                return null;
            } else if (on.size() == 1) {
                return text;
            }
            key += text.length() + ":" + text;
        }
        return on.isEmpty() ? null : key;
    }

    /** The rows in the order of their first records, as a nested loop would give them. */
    List<Object> rows(int maxRows) {
        List<Object> rows = new ArrayList<>(count(maxRows > 0 ? maxRows : Math.max(DEFAULT_MAX_ROWS, records)));
        List<SourcedObject> row = new ArrayList<>();
        for (Start start : starts) {
            List<List<SourcedObject>> partners = partnersOf(start);
            int[] chosen = new int[partners.size()];
            for (boolean more = isKept(start.group()); more; more = advance(chosen, partners)) {
                row.clear();
                row.add(start.object());
                for (int i = 0; i < chosen.length; i++) {
                    row.add(partners.get(i).get(chosen[i]));
                }
                rows.add(merger.merge(row, keyNames));
            }
        }
        return rows;
    }

    /** The lists of records that a row takes one each of, besides its first. */
    private List<List<SourcedObject>> partnersOf(Start start) {
        return join == Join.SEMI ? List.of() : start.group().partners;
    }

    private boolean isKept(Group group) {
        return switch (join) {
            case FULL -> true;
            case INNER, CROSS -> group.partners.size() == lists - 1;
            case LEFT -> group.firstList == 0;
            case ANTI -> group.firstList == 0 && group.partners.isEmpty();
            case SEMI -> group.firstList == 0 && !group.partners.isEmpty();
            case UNMATCHED -> group.partners.isEmpty();
        };
    }

    /** Moves to the next choice of partners, as an odometer does; false once all have had their turn. */
    private static boolean advance(int[] chosen, List<List<SourcedObject>> partners) {
        for (int i = chosen.length - 1; i >= 0; i--) {
            if (++chosen[i] < partners.get(i).size()) {
                return true;
            }
            chosen[i] = 0;
        }
        return false;
    }

    private int count(long max) {
        double count = 0;
        for (Start start : starts) {
            if (isKept(start.group())) {
                double rows = 1;
                for (List<SourcedObject> partners : partnersOf(start)) {
                    rows *= partners.size();
                }
                count += rows;
            }
            if (count > (double) max) {
                throw new CombineException(
                        "combine=keyMatch would make more than " + max + " rows of " + records
                                + (join == Join.CROSS
                                        ? " records, as join=cross gives a row for every combination. Raise maxRows."
                                        : " records, as a repeated key gives a row for every pair. Add a field to matchOn that tells the records apart, or raise maxRows."));
            }
        }
        return (int) count;
    }
}
