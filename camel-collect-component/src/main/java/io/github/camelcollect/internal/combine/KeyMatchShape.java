package io.github.camelcollect.internal.combine;

import io.github.camelcollect.Collect.Join;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.FieldPath;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records from several lists, merged where their keys are equal.
 *
 * @param matchOn the key's fields, for a wire that names none of its own
 * @param matches which lists to match and where each result goes; if empty, each value is a list of the one match
 * @param maxRows the most rows of one match; 0 for a million, or the number of records if that is greater
 */
public record KeyMatchShape(List<FieldPath> matchOn, List<Match> matches, Join join, Merger merger, int maxRows)
        implements StructuredShape {

    /**
     * One of several matches.
     *
     * @param lists each a wire's name, then the path of a list in its value
     * @param on the key's fields; if empty, {@code matchOn} applies
     */
    public record Match(List<FieldPath> lists, List<FieldPath> on, FieldPath target) {}

    @Override
    public @Nullable Object admit(@Nullable Object value) {
        return matches.isEmpty() ? SourcedObject.admit(value, "keyMatch") : Values.structure(value);
    }

    @Override
    public void check(@Nullable String wire, @Nullable Object admitted) {
        for (Match match : matches) {
            for (FieldPath list : match.lists()) {
                if (Objects.equals(wire, list.firstName())) {
                    Object records = list.rest().read(admitted);
                    if (records == FieldPath.ABSENT) {
                        throw nothingAt(list, "the message");
                    }
                    SourcedObject.admit(records, "keyMatch, at " + list + ",");
                }
            }
        }
    }

    private static CombineException nothingAt(FieldPath list, String message) {
        return new CombineException("combine=keyMatch finds nothing at " + list + " in " + message
                + ". Check the path, and send an empty list where there are no records.");
    }

    @Override
    public Object combine(Input input) {
        if (matches.isEmpty()) {
            Matching matching = new Matching(input, List.of());
            List<Entry> lists = input.items();
            if (goesByFirstList() && lacksFirstWire(input.set(), lists)) {
                matching.records.nextList();
            }
            for (Entry item : lists) {
                matching.records.nextList();
                matching.add(item.value(), item);
            }
            return matching.rows();
        }
        Object result = Map.of();
        for (Match match : matches) {
            Matching matching = new Matching(input, match.on());
            for (int i = 0; i < match.lists().size(); i++) {
                matching.addNamed(match.lists().get(i), i == 0 && goesByFirstList());
            }
            result = match.target().with(result, matching.rows());
        }
        return result;
    }

    private boolean goesByFirstList() {
        return join == Join.LEFT || join == Join.ANTI || join == Join.SEMI;
    }

    /** If the next wire took its place, the join would give the records of the wrong side. */
    private static boolean lacksFirstWire(ClosedSet set, List<Entry> lists) {
        return set.mode().hasWires()
                && !lists.isEmpty()
                && lists.get(0) != set.entries().get(0);
    }

    /** Feeds one match with its lists. */
    private final class Matching {
        final HashJoin records = new HashJoin(join, merger);
        private final Map<String, List<FieldPath>> parsed = new HashMap<>();
        private final Input input;
        private final List<FieldPath> stated;
        private int keyLength;
        private int filledLists;

        /** The fields of keys that some record has, be it as null. */
        private final Set<FieldPath> found = new HashSet<>();

        private final Map<FieldPath, Entry> firstLacking = new LinkedHashMap<>();

        Matching(Input input, List<FieldPath> stated) {
            this.input = input;
            this.stated = stated;
        }

        /** A field that no record has is misspelt, and the rows would pass for those of lists with nothing in common. */
        List<Object> rows() {
            firstLacking.forEach((field, list) -> {
                if (!found.contains(field) && filledLists > 1) {
                    throw new CombineException("matchOn=" + field + " finds nothing in any record of " + list.describe()
                            + ". Check its spelling and source, or give the field as null where a record has no key.");
                }
            });
            return records.rows(maxRows);
        }

        /** Adds one list, made of what each message of its wire has at the path. */
        void addNamed(FieldPath list, boolean evenIfAbsent) {
            String wire = Objects.requireNonNull(list.firstName());
            ClosedSet set = input.set();
            if (set.mode().hasWires() && set.entries().stream().noneMatch(entry -> wire.equals(entry.source()))) {
                throw new CombineException("The list " + list + " of match starts with no wire's name. The wires are "
                        + set.entries().stream().map(Entry::source).toList() + ".");
            }
            if (evenIfAbsent
                    || !set.mode().hasWires()
                    || input.items().stream().anyMatch(entry -> wire.equals(entry.source()))) {
                records.nextList();
            }
            for (Entry item : input.items()) {
                if (!wire.equals(item.source())) {
                    continue;
                }
                Object value = list.rest().read(item.value());
                if (value != FieldPath.ABSENT) {
                    add(Values.structure(value), item);
                } else if (item.status() == Status.OK) {
                    throw nothingAt(list, item.describe());
                }
            }
        }

        void add(@Nullable Object list, Entry from) {
            if (join == Join.CROSS || from.status() == Status.FAILED) {
                // The note of a failure has no key, and may come without its wire's matchOn.
                records.add(SourcedObject.allOf(list, from, "keyMatch"), List.of());
                return;
            }
            List<FieldPath> on = keyOf(from);
            if (keyLength != 0 && on.size() != keyLength) {
                throw new CombineException("matchOn has " + on.size() + " fields for " + from.describe() + " and "
                        + keyLength + " for the lists before it. Fields pair up by position: give each as many.");
            }
            keyLength = on.size();
            List<SourcedObject> objects = SourcedObject.allOf(list, from, "keyMatch");
            if (objects.isEmpty()) {
                return;
            }
            filledLists++;
            for (FieldPath field : on) {
                if (objects.stream().anyMatch(one -> field.read(one.fields()) != FieldPath.ABSENT)) {
                    found.add(field);
                } else {
                    firstLacking.putIfAbsent(field, from);
                }
            }
            if (records.add(objects, on) == 0) {
                input.warnings()
                        .accept("combine=keyMatch found no record with a value for " + on + " in " + from.describe()
                                + ", so none matches. Check matchOn and source.");
            }
        }

        private List<FieldPath> keyOf(Entry from) {
            if (!stated.isEmpty()) {
                return stated;
            }
            String own = from.details().matchOn();
            List<FieldPath> on = own == null ? matchOn : parsed.computeIfAbsent(own, FieldPath::parseAll);
            if (on.isEmpty()) {
                throw new CombineException("combine=keyMatch has no key for " + from.describe()
                        + ". Set matchOn on the collector or on the wire, as in matchOn=id.");
            }
            return on;
        }
    }
}
