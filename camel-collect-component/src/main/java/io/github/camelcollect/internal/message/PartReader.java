package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads how a part from elsewhere describes itself.
 *
 * @param block the path of the {@code parts} block, if that is how
 * @param index null for parts that go in the order of their arrival
 */
public record PartReader(
        @Nullable MessagePath block,
        @Nullable Lookup index,
        @Nullable Lookup count,
        @Nullable Lookup include,
        @Nullable Lookup path,
        int firstIndex) {

    private static final Pattern ZERO_FRACTION = Pattern.compile("\\.0+$");

    /** Reads a part, and its place in its set. */
    public Arrival arrivalOf(
            MessageView message, EntryReader reader, Sender sender, @Nullable Predicate<Arrival.Preview> completes) {
        int position = indexOf(message);
        int parts = countOf(message);
        String parent = parentPathOf(message);
        Entry entry =
                isIncluded(message) ? reader.read(message, sender, parent) : reader.excluded(message, sender, parent);
        return Arrival.of(entry, position, parts, 0, null, completes);
    }

    /** The part's index from 0, or {@link Arrival#NEXT}. */
    public int indexOf(MessageView message) {
        if (index == null) {
            return Arrival.NEXT;
        }
        String text = index.text(message);
        if (text == null || text.isBlank()) {
            throw new CollectException(
                    "the message has no partIndex, so it fits nowhere in its set. Give every part an index.");
        }
        int given = wholeNumber("partIndex", text);
        if (given < firstIndex) {
            throw new CollectException("partIndex is " + given + ", which is out of range as firstIndex is "
                    + firstIndex + ". Check partIndex and firstIndex.");
        }
        return given - firstIndex;
    }

    /** How many parts the message says there are, or {@link Arrival#UNKNOWN}. */
    public int countOf(MessageView message) {
        String text = count == null ? null : count.text(message);
        return text == null || text.isBlank() ? Arrival.UNKNOWN : wholeNumber("partCount", text);
    }

    public boolean isIncluded(MessageView message) {
        Object flag = include == null ? null : include.in(message);
        return flag == null || Lookup.isTrue(flag, message);
    }

    /** The enclosing levels, as in {@code 1.0}, from text or from a list of indexes. */
    public @Nullable String parentPathOf(MessageView message) {
        Object levels = path == null ? null : Values.structure(path.in(message));
        return levels instanceof List<?> indexes
                ? indexes.stream().map(level -> Values.text(level, message)).collect(Collectors.joining("."))
                : literal(levels, message);
    }

    /** A path such as 1.0 must not lose its 0, as a key would. */
    private static @Nullable String literal(@Nullable Object levels, Converter converter) {
        return levels instanceof Number ? levels.toString() : Values.text(levels, converter);
    }

    static String withoutZeroFraction(String text) {
        return text.contains(".") ? ZERO_FRACTION.matcher(text.strip()).replaceFirst("") : text.strip();
    }

    private static int wholeNumber(String option, String text) {
        int number;
        try {
            number = Integer.parseInt(withoutZeroFraction(text));
        } catch (NumberFormatException e) {
            number = -1;
        }
        if (number < 0 || number == Integer.MAX_VALUE) {
            throw new CollectException(option + " is '" + LogText.printable(text)
                    + "', which is out of range or not a whole number. Check what " + option + " points at.");
        }
        return number;
    }
}
