package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.Acknowledge;
import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.rule.BatchRule;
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
import io.github.camelcollect.internal.options.RuleSettings.Keep;
import io.github.camelcollect.internal.options.beans.OptionBeans;
import io.github.camelcollect.internal.options.beans.SendOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collector's options, read and checked. A strategy has them too, with the defaults for those that only an endpoint takes.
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
        for (String name : OptionBeans.names(SendOptions.class)) {
            options.fits(name, "It is an option of a send: move it from the from to a to.");
        }
        Settings settings = read(options, mode(options), false);
        options.refuseUnread(
                "mode=" + settings.mode.label() + (settings.rejoinsCamelSplits() ? " over Camel's splits" : "")
                        + " with combine=" + settings.result.kind().label());
        return settings;
    }

    /** A {@code strategy} may serve a fan-out, so it takes the options about branches in every mode. */
    static Settings read(Options options, Mode mode, boolean strategy) {
        List<String> wires = strategy || mode.hasWires() ? options.list("wires") : List.of();
        options.refuseIf(Set.copyOf(wires).size() < wires.size(), "wires", "Name each wire once.");
        PartReader parts = mode == Mode.AUTO ? PartSettings.read(options, strategy) : null;
        MessagePath block = parts == null ? null : parts.block();
        boolean canFail = strategy || !mode.isBatch();
        ResultSettings result = ResultSettings.read(options, strategy, canFail, block);
        if (!wires.isEmpty()) {
            result.checkHeadersAmong(wires);
        }
        RuleSettings rule = RuleSettings.read(options, mode, strategy, parts != null && !strategy, result);
        Judge judge = canFail ? judge(options, result, rule) : judgeOfBatches(options, rule);
        Lookup changeOn = mode == Mode.PROPERTY_CHANGE ? Expressions.key(options, "changeOn") : null;
        Options.require(
                changeOn != null || mode != Mode.PROPERTY_CHANGE, "changeOn", "mode=propertyChange", "body.status");

        // A strategy leaves the options of an endpoint unread, so that they are refused.
        Options endpoint = strategy ? new Options(options.context(), Map.of(), Map.of()) : options;
        Correlate stated = mode == Mode.AUTO && parts == null ? Correlate.UNSTATED : correlate(endpoint, mode);
        Lookup key = stated == Correlate.KEY
                ? Expressions.key(endpoint, "correlate")
                : block == null ? null : block.child("arrayId");
        BatchSettings batch = BatchSettings.read(endpoint, rule, key != null);
        return new Settings(
                options,
                mode,
                wires,
                parts,
                changeOn,
                Expressions.completion(options),
                rule,
                judge,
                result,
                key == null ? stated : Correlate.KEY,
                key,
                batch,
                EventTimeSettings.read(endpoint, rule, result, batch),
                discardUri(endpoint),
                endpoint.choice("acknowledge", Acknowledge.AFTER_ROUTE) == Acknowledge.AFTER_ROUTE,
                mode.isBatch() && endpoint.flag("bisect", false) && rule.keep() != Keep.NONE,
                endpoint.positiveInt("maxOpenSets", DEFAULT_LIMIT),
                endpoint.bean("executorService", ExecutorService.class),
                StorageSettings.read(endpoint));
    }

    private static Judge judge(Options options, ResultSettings result, RuleSettings rule) {
        boolean requireAll = options.flag("requireAll", true);
        boolean summary = result.kind() == Shapes.Kind.SUMMARY;
        OnFail onFail = options.choice("onFail", summary ? OnFail.COLLECT : requireAll ? OnFail.FAIL : OnFail.OMIT);
        if (onFail == OnFail.COLLECT && !summary) {
            options.fits(
                    "itemType",
                    "With onFail=collect the note of a failure is an item too, and is no such value. Use onFail=omit, and read the failures from variable.collect.");
        }
        // The window of mode=auto is short for a deadline after which the parts are sent as they are.
        boolean partial = rule.mode() == Mode.AUTO && options.isGiven("window");
        return new Judge(options.choice("onTimeout", partial ? OnTimeout.PARTIAL : OnTimeout.FAIL), onFail, requireAll);
    }

    private static Judge judgeOfBatches(Options options, RuleSettings rule) {
        if (!options.isGiven("onTimeout")) {
            return Judge.OF_BATCHES;
        }
        options.refuseIf(
                !rule.hasTimeout(),
                "onTimeout",
                "A batch times out only by the option timeout; one that its window ends is whole. Set timeout, or remove onTimeout.");
        return new Judge(options.choice("onTimeout", OnTimeout.PARTIAL), OnFail.COLLECT, false);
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
        boolean backToBack = options.isGiven("slide", "alignWindow", "sendEmpty", "timeZone");
        return !backToBack && options.isGiven("count", "timeout") ? Mode.MIXED : Mode.TIME;
    }

    private static @Nullable String discardUri(Options options) {
        String uri = options.text("discardUri");
        try {
            if (uri != null) {
                options.context().getEndpoint(uri);
            }
            return uri;
        } catch (RuntimeException e) {
            throw options.invalid("discardUri", String.valueOf(e.getMessage()));
        }
    }

    static Correlate correlate(Options options, Mode mode) {
        if (options.is("correlate", "run")) {
            String misfit = "Only mode=slots makes one set per run. Use an expression, such as header.id.";
            return options.fits("correlate", mode == Mode.SLOTS ? null : misfit) ? Correlate.RUN : Correlate.UNSTATED;
        }
        if (options.is("correlate", "none")) {
            return Correlate.NONE;
        }
        return options.isSet("correlate") ? Correlate.KEY : Correlate.UNSTATED;
    }

    /** Throws {@link IllegalArgumentException} if these sends and wires, taken together, do not fit the collector. */
    public void checkAll(List<SendSettings> sends, List<String> wires) {
        long lengths = Stream.concat(Stream.ofNullable(key), sends.stream().map(SendSettings::key))
                .filter(Objects::nonNull)
                .map(CompositeKey::sizeOf)
                .distinct()
                .count();
        Options.refuseIf(
                lengths > 1,
                "Its keys have different numbers of fields, so they could not be told apart. Give each correlate as many, in the same order.");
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
        return hasFixedEnd
                && eventTime == null
                && rule.terms() == null
                && completionPredicate == null
                && !overlaps()
                && !batch.sendEmpty()
                && PLAIN_SHAPES.contains(result.kind())
                && rule.keep() == Keep.ALL
                && result.reorderedBy() == null
                && batch.distinctBy() == null
                && !options.isGiven("onTimeout", "rememberFor", "resultType");
    }

    /** Whether anything may read a body that is not a message's value. */
    public boolean needsBodies() {
        return discardUri != null || result.writer().readsBody();
    }

    /** Whether the result is one text or byte array, made in memory of all the values, streams and files too. */
    public boolean joinsInMemory() {
        return (result.kind() == Shapes.Kind.STRING || result.kind() == Shapes.Kind.BYTES) && rule.keep() != Keep.NONE;
    }

    /**
     * Makes the rule of a collector that started at {@code startedAt}.
     *
     * @param hasSticky whether a send is sticky. The other messages then wait for it in order, with a key or without.
     */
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
        boolean readsOnlyLastBody = writer.readsBody()
                && writer.headers().startsFromLast()
                && rule.keep() == Keep.ALL
                && result.reorderedBy() == null
                && discardUri == null
                && !bisects
                && !overlaps();
        Retention keeping = new Retention(
                rule.keep() == Keep.FAILURES,
                rule.keep() == Keep.NONE ? folds : null,
                readsOnlyLastBody ? writer::earlierBodies : null);
        BatchRule.Bounds bounds = rule.bounds().from(rule.alignWindow() ? 0 : startedAt);
        if (eventTime != null) {
            return eventTime.toRule(rule, keeping, folds, silence);
        }
        if (batch.slide() != 0 || batch.sendEmpty()) {
            long slide = batch.slide() == 0 ? bounds.window() : batch.slide();
            return new SlidingRule(
                    mode,
                    rule.limits(),
                    bounds,
                    keeping,
                    slide,
                    () -> batch.sendEmpty() && routeRunning.getAsBoolean());
        }
        // Each stored set is read back by itself, and so has its own values.
        UnaryOperator<ClosedSet> copier =
                set -> storage == null ? Exchanges.withOwnValues(set, options.context()) : set;
        return rule.toRule(roster, bounds, keeping, hasSticky, copier);
    }
}
