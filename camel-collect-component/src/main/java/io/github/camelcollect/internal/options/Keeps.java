package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.Ordering;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Reads the option {@code keep}. As a default on the component, it applies only to the collectors that it fits. */
final class Keeps {
    private Keeps() {}

    static RuleSettings.Keep read(Options options, Mode mode, boolean strategy, ResultSettings result) {
        RuleSettings.Keep keep =
                mode.hasWires() ? RuleSettings.Keep.ALL : options.choice("keep", RuleSettings.Keep.ALL);
        String misfit = switch (keep) {
            case ALL -> null;
            case FAILURES ->
                mode == Mode.AUTO ? null : "Only the parts of mode=auto can fail. Use keep=none, or remove it.";
            case NONE -> whyNotFolded(options, strategy, result);
        };
        if (misfit != null && options.isGiven("keep")) {
            throw options.invalid("keep", misfit);
        }
        return misfit == null ? keep : RuleSettings.Keep.ALL;
    }

    private static @Nullable String whyNotFolded(Options options, boolean strategy, ResultSettings result) {
        if (strategy) {
            return "A strategy holds its messages. Send them to a collect: endpoint with keep=none.";
        }
        if (!EnumSet.of(Shapes.Kind.REDUCE, Shapes.Kind.STRING, Shapes.Kind.BYTES)
                .contains(result.kind())) {
            return "combine=" + result.kind().label()
                    + " needs all its messages. Use combine=reduce, string or bytes, or remove keep.";
        }
        if (options.value("dataSource") != null) {
            return "A dataSource stores each message, and a folded set has none. Remove one of the two.";
        }
        Ordering ordering = result.writer().ordering();
        String needsAll = ordering.byKey()
                ? "sortBy"
                : ordering.descending()
                        ? "descending=true"
                        : options.isGiven("bisect") && options.flag("bisect", false)
                                ? "bisect=true"
                                : result.kind() == Shapes.Kind.REDUCE
                                        ? Reductions.read(options).needsWholeSet()
                                        : null;
        return needsAll == null
                ? null
                : "It folds each message as it comes, and " + needsAll + " needs them all. Remove one of the two.";
    }
}
