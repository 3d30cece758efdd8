package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.Acknowledge;
import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.rule.Fold;
import io.github.camelcollect.internal.engine.rule.Judge;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.engine.rule.SlidingRule;
import io.github.camelcollect.internal.message.CompositeKey;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.result.FoldedMessages;
import io.github.camelcollect.internal.message.result.HeaderRule;
import io.github.camelcollect.internal.message.result.SetView;
import io.github.camelcollect.internal.message.result.SetWriter;
import io.github.camelcollect.internal.message.result.SortBy;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collector's options, read and checked.
 *
 * @param options what they were read from
 * @param parts null unless each part says itself which one it is
 * @param holdsSources whether the source of a message is acknowledged only after its set
 * @param eventTime null if windows go by arrival
 * @param storage null if the sets are kept in memory
 */
public record Settings(
        Options options,
        Mode mode,
        List<String> wires,
        @Nullable PartReader parts,
        @Nullable Lookup changeOn,
        @Nullable BiPredicate<MessageView, SetView> completionPredicate,
        RuleSettings rule,
        Judge judge,
        ResultSettings result,
        Correlate correlate,
        @Nullable Lookup key,
        BatchSettings batch,
        @Nullable EventTimeSettings eventTime,
        @Nullable String discardUri,
        boolean holdsSources,
        boolean bisects,
        int maxOpenSets,
        @Nullable ExecutorService executor,
        @Nullable StorageSettings storage) {
    public static final int DEFAULT_LIMIT = 1_000_000;

    private static final Set<Shapes.Kind> PLAIN_SHAPES =
            EnumSet.of(Shapes.Kind.ARRAY, Shapes.Kind.CONCAT, Shapes.Kind.STRING, Shapes.Kind.BYTES);

    /** What the option {@code correlate} says. */
    public enum Correlate {
        UNSTATED,
        KEY,
        RUN,
        NONE
    }

    public static Settings read(Options options) {
        SendSettings.refuseOnFrom(options);
        Mode mode = mode(options);
        CommonSettings set = CommonSettings.read(options, mode, false);
        PartReader parts = set.parts();
        MessagePath block = parts == null ? null : parts.block();
        Correlate stated = mode == Mode.AUTO && parts == null ? Correlate.UNSTATED : correlate(options, mode);
        Lookup key = stated == Correlate.KEY
                ? Expressions.key(options, "correlate")
                : block == null ? null : block.child("arrayId");
        BatchSettings batch = BatchSettings.read(options, set.rule(), key != null);
        Settings settings = new Settings(
                options,
                mode,
                set.wires(),
                parts,
                set.changeOn(),
                set.completionPredicate(),
                set.rule(),
                set.judge(),
                set.result(),
                key == null ? stated : Correlate.KEY,
                key,
                batch,
                EventTimeSettings.read(options, set, batch),
                endpointUri(options, "discardUri"),
                options.choice("acknowledge", Acknowledge.AFTER_ROUTE) == Acknowledge.AFTER_ROUTE,
                mode.isBatch() && options.flag("bisect", false) && set.rule().keep() != RuleSettings.Keep.NONE,
                options.positiveInt("maxOpenSets", DEFAULT_LIMIT),
                options.bean("executorService", ExecutorService.class),
                StorageSettings.read(options));
        options.refuseUnread("mode=" + mode.label() + (settings.rejoinsCamelSplits() ? " over Camel's splits" : "")
                + " with combine=" + set.result().kind().label());
        return settings;
    }

    /** Where neither the from nor the component names a mode, the options on the from say which one is meant. */
    private static Mode mode(Options options) {
        Mode mode = options.choice("mode", Mode.SLOTS);
        if (mode != Mode.SLOTS || options.isGiven("mode")) {
            return mode;
        }
        if (options.isGiven("eventTime")) {
            return options.isGiven("timeout") && !options.isGiven("window") ? Mode.MANUAL : Mode.TIME;
        }
        if (!options.isGiven("window")) {
            return options.isGiven("count") ? Mode.COUNT : Mode.SLOTS;
        }
        boolean backToBack =
                Stream.of("slide", "alignWindow", "sendEmpty", "timeZone").anyMatch(options::isGiven);
        return !backToBack && (options.isGiven("count") || options.isGiven("timeout")) ? Mode.MIXED : Mode.TIME;
    }

    private static @Nullable String endpointUri(Options options, String name) {
        String uri = options.text(name);
        try {
            if (uri != null) {
                options.context().getEndpoint(uri);
            }
            return uri;
        } catch (RuntimeException e) {
            throw options.invalid(name, String.valueOf(e.getMessage()));
        }
    }

    static Correlate correlate(Options options, Mode mode) {
        String text = options.text("correlate");
        if (text == null) {
            return Correlate.UNSTATED;
        }
        Correlate correlate = switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "run" -> Correlate.RUN;
            case "none" -> Correlate.NONE;
            default -> Correlate.KEY;
        };
        String misfit = correlate == Correlate.RUN && mode != Mode.SLOTS
                ? "Only mode=slots makes one set per run. Use an expression, such as header.id."
                : null;
        return options.fits("correlate", misfit) ? correlate : Correlate.UNSTATED;
    }

    /** Throws {@link IllegalArgumentException} if these sends and wires, taken together, do not fit the collector. */
    public void checkAll(List<SendSettings> sends, List<String> wires) {
        long lengths = IntStream.concat(
                        IntStream.of(CompositeKey.sizeOf(key)), sends.stream().mapToInt(SendSettings::keyFields))
                .filter(fields -> fields > 0)
                .distinct()
                .count();
        if (lengths > 1) {
            throw new IllegalArgumentException(
                    "Its keys have different numbers of fields, so they could not be told apart. Give each correlate as many, in the same order.");
        }
        if (mode.isBatch() && eventTime == null && rule.limits().rememberFor() != 0 && lengths == 0) {
            throw options.invalid(
                    "rememberFor", "It remembers keys, and these batches have none. Set correlate, or remove it.");
        }
        if (!wires.isEmpty()) {
            result.checkHeadersAmong(wires);
        }
    }

    public boolean rejoinsCamelSplits() {
        return mode == Mode.AUTO && parts == null;
    }

    public boolean hasDeadline() {
        return rule.limits().deadline() != 0;
    }

    /** Whether a message may be in several sets. */
    public boolean overlaps() {
        return batch.slide() != 0 || mode == Mode.LATEST;
    }

    /**
     * Whether a batch means the same wherever it is cut, so that the memory budget may send it early. That is a plain list, text or
     * bytes, which only a fixed count, size or time ends.
     */
    public boolean mayBeCutAnywhere() {
        boolean hasFixedEnd = mode == Mode.MANUAL ? rule.bounds().maxBytes() != 0 : mode.isBatch() && changeOn == null;
        SortBy ordering = result.writer().ordering();
        return hasFixedEnd
                && eventTime == null
                && rule.terms() == null
                && completionPredicate == null
                && !overlaps()
                && !batch.sendEmpty()
                && PLAIN_SHAPES.contains(result.kind())
                && rule.keep() == RuleSettings.Keep.ALL
                && !ordering.byKey()
                && !ordering.descending()
                && batch.distinctBy() == null
                && Stream.of("onTimeout", "rememberFor", "resultType").noneMatch(options::isGiven);
    }

    /** Whether anything may read a body that is not a message's value. */
    public boolean needsBodies() {
        return discardUri != null || result.writer().readsBody();
    }

    /** Whether the result is one text or byte array, made in memory of all the values, streams and files too. */
    public boolean joinsInMemory() {
        return (result.kind() == Shapes.Kind.STRING || result.kind() == Shapes.Kind.BYTES)
                && rule.keep() != RuleSettings.Keep.NONE;
    }

    /** Makes the rule of a collector that started at {@code startedAt}. */
    public Rule toRule(
            Supplier<WireList> roster,
            boolean hasSticky,
            long startedAt,
            BooleanSupplier routeRunning,
            Silence silence) {
        SetWriter writer = result.writer();
        HeaderRule headers = writer.headers().forSets(rejoinsCamelSplits());
        Supplier<Fold> folds =
                () -> new FoldedMessages(options.context(), writer, headers, judge.onFail() != OnFail.OMIT);
        boolean reordered = writer.ordering().byKey() || writer.ordering().descending();
        Retention keeping = new Retention(
                rule.keep() == RuleSettings.Keep.FAILURES,
                rule.keep() == RuleSettings.Keep.NONE ? folds : null,
                needsBodies()
                                && rule.keep() == RuleSettings.Keep.ALL
                                && discardUri == null
                                && !bisects
                                && !reordered
                                && !overlaps()
                                && writer.headers().startsFromLast()
                        ? writer::earlierBodies
                        : null);
        if (eventTime != null) {
            return eventTime.toRule(rule, keeping, folds, silence);
        }
        if (batch.slide() == 0 && !batch.sendEmpty()) {
            // Each stored set is read back by itself, and so has its own values.
            return rule.toRule(
                    roster,
                    startedAt,
                    keeping,
                    hasSticky,
                    set -> storage == null ? Exchanges.withOwnValues(set, options.context()) : set);
        }
        return new SlidingRule(
                mode,
                rule.limits(),
                rule.boundsFrom(startedAt),
                keeping,
                batch.slide() == 0 ? rule.bounds().window() : batch.slide(),
                () -> batch.sendEmpty() && routeRunning.getAsBoolean());
    }
}
