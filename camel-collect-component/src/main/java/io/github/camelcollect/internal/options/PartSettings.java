package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.PartReader;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Reads how parts from elsewhere describe themselves. */
final class PartSettings {
    private PartSettings() {}

    /** Null if a collector's parts are those of Camel's own split or loop. */
    static @Nullable PartReader read(Options options, boolean strategy) {
        if (!options.isSet("parts", "partIndex", "partCount") && !options.isGiven("correlate")) {
            return strategy ? ofCamelsSplit() : null;
        }
        MessagePath block = Expressions.target(options, "parts");
        Lookup index = orField(Expressions.value(options, "partIndex"), block, "indexOfElement");
        Lookup count = orField(Expressions.value(options, "partCount"), block, "arrayLength");
        String needer = "mode=auto for parts from elsewhere";
        Options.require(index != null || count != null, "partIndex", needer, "header.index");
        boolean ends = count != null || options.isSet("completionPredicate", "timeout", "deadline", "window");
        Options.require(ends, "partCount", needer, "header.count");
        return new PartReader(
                block,
                index,
                count,
                orField(Expressions.condition(options, "partInclude"), block, "includeInJoin"),
                Expressions.value(options, "partPath"),
                index == null ? 0 : (int) options.number("firstIndex", 0, 0, Integer.MAX_VALUE));
    }

    /**
     * The parts of Camel's split, as {@code aggregate()} sees them. Only the last part's count is its own: the others of a
     * streaming split have that of the split around it.
     */
    private static PartReader ofCamelsSplit() {
        Lookup count = message -> message.exchange().getProperty(Exchange.SPLIT_COMPLETE, false, Boolean.class)
                ? message.exchange().getProperty(Exchange.SPLIT_SIZE)
                : null;
        return new PartReader(
                null, MessagePath.parse("exchangeProperty." + Exchange.SPLIT_INDEX), count, null, null, 0);
    }

    private static @Nullable Lookup orField(@Nullable Lookup own, @Nullable MessagePath block, String inBlock) {
        return own != null || block == null ? own : block.child(inBlock);
    }
}
