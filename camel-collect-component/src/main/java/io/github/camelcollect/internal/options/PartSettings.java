package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.PartReader;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Reads how parts from elsewhere describe themselves. */
public final class PartSettings {
    private PartSettings() {}

    /** Null if the parts are those of Camel's own split or loop. */
    public static @Nullable PartReader read(Options options) {
        if (Stream.of("parts", "partIndex", "partCount").allMatch(name -> options.value(name) == null)
                && !options.isGiven("correlate")) {
            return null;
        }
        MessagePath block = Expressions.target(options, "parts");
        Lookup index = field(options, "partIndex", block, "indexOfElement");
        Lookup count = field(options, "partCount", block, "arrayLength");
        if (index == null && count == null) {
            throw Options.missing("partIndex", "mode=auto for parts from elsewhere", "header.index");
        }
        if (count == null
                && Stream.of("completionPredicate", "timeout", "deadline", "window")
                        .allMatch(name -> options.value(name) == null)) {
            throw Options.missing("partCount", "mode=auto for parts from elsewhere", "header.count");
        }
        return new PartReader(
                block,
                index,
                count,
                field(options, "partInclude", block, "includeInJoin"),
                Expressions.value(options, "partPath"),
                index == null ? 0 : (int) options.number("firstIndex", 0, 0, Integer.MAX_VALUE));
    }

    /**
     * The parts of Camel's split, as {@code aggregate()} sees them. Only the last part's count is its own: the others of a
     * streaming split have that of the split around it.
     */
    static PartReader ofCamelsSplit() {
        Lookup count = message -> message.exchange().getProperty(Exchange.SPLIT_COMPLETE, false, Boolean.class)
                ? message.exchange().getProperty(Exchange.SPLIT_SIZE)
                : null;
        return new PartReader(
                null, MessagePath.parse("exchangeProperty." + Exchange.SPLIT_INDEX), count, null, null, 0);
    }

    private static @Nullable Lookup field(Options options, String name, @Nullable MessagePath block, String inBlock) {
        Lookup own =
                name.equals("partInclude") ? Expressions.condition(options, name) : Expressions.value(options, name);
        return own != null || block == null ? own : block.child(inBlock);
    }
}
