package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.result.SortBy;
import io.github.camelcollect.internal.options.RuleSettings.Keep;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Reads the option {@code keep}. */
final class KeepOption {
    private KeepOption() {}

    static Keep read(Options options, Mode mode, boolean strategy, ResultSettings result) {
        Keep keep = mode.hasWires() ? Keep.ALL : options.choice("keep", Keep.ALL);
        String misfit = switch (keep) {
            case ALL -> null;
            case FAILURES ->
                mode == Mode.AUTO ? null : "Only the parts of mode=auto can fail. Use keep=none, or remove it.";
            case NONE -> whyNotFolded(options, strategy, result);
        };
        return options.fits("keep", misfit) ? keep : Keep.ALL;
    }

    static @Nullable String whyNotFolded(Options options, boolean strategy, ResultSettings result) {
        if (strategy) {
            return "A strategy holds its messages. Send them to a collect: endpoint with keep=none.";
        }
        if (!EnumSet.of(Shapes.Kind.REDUCE, Shapes.Kind.STATS, Shapes.Kind.STRING, Shapes.Kind.BYTES)
                .contains(result.kind())) {
            return "combine=" + result.kind().label()
                    + " needs all its messages. Use combine=reduce, stats, string or bytes, or remove keep.";
        }
        if (StorageSettings.isStored(options)) {
            return "A dataSource stores each message, and a folded set has none. Remove keep, or set dataSource=none.";
        }
        String needsAll = needingAll(options, result);
        return needsAll == null
                ? null
                : "It folds each message as it comes, and " + needsAll + " needs them all. Remove one of the two.";
    }

    /** What cannot work without the whole set at hand; null if nothing. */
    private static @Nullable String needingAll(Options options, ResultSettings result) {
        SortBy ordering = result.writer().ordering();
        if (ordering.byKey() || ordering.descending()) {
            return ordering.byKey() ? "sortBy" : "descending=true";
        }
        if (options.isGiven("bisect") && options.flag("bisect", false)) {
            return "bisect=true";
        }
        return result.kind() == Shapes.Kind.REDUCE ? Reductions.read(options).needsWholeSet() : null;
    }
}
