package io.github.camelcollect;

import io.github.camelcollect.internal.combine.Joiner;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Expression;
import org.apache.camel.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options that a collector and a strategy have in common. Each method is named after its URI option and returns a
 * changed copy. Text is taken as it is: nothing needs escaping, and placeholders are not filled in. An expression given
 * as text is a path, Simple or {@code #bean}. Options are checked when the route starts.
 */
public abstract class CollectOptions<B> extends OptionHolder<B> {
    CollectOptions(Map<String, Object> options, Function<Map<String, Object>, B> copier) {
        super(options, copier);
    }

    public B array() {
        return with("combine", "array");
    }

    public B object() {
        return with("combine", "object");
    }

    /** A map of lists: the values by this expression, or by {@code wire}. */
    public B groups(String keyBy) {
        return with("combine", "groups", "keyBy", keyBy);
    }

    public B groups(Expression keyBy) {
        return with("combine", "groups", "keyBy", keyBy);
    }

    public B merged() {
        return with("combine", "merged");
    }

    public B concat() {
        return with("combine", "concat");
    }

    public B zip() {
        return with("combine", "zip");
    }

    public B first() {
        return with("combine", "first");
    }

    public B summary() {
        return with("combine", "summary");
    }

    /** The count, sum, min, max and avg of the values, in exact decimals. */
    public B stats() {
        return with("combine", "stats");
    }

    /** The values as one text, with this between them. */
    public B string(String joiner) {
        if (!joiner.contains("\\")) {
            return with("combine", "string", "joiner", joiner);
        }
        // The option joiner would read the backslash as an escape.
        byte[] bytes = joiner.getBytes(StandardCharsets.UTF_8);
        return joinedBy("string", IntStream.range(0, bytes.length).map(i -> bytes[i] & 0xFF));
    }

    /** The values as one byte array, with these bytes, each from 0 to 255, between them. */
    public B bytes(int... joiner) {
        return joinedBy("bytes", Arrays.stream(joiner));
    }

    /** The lists' records, merged where these fields are equal. Wires and matches may name their own instead. */
    public B keyMatch(String... matchOn) {
        return matchOn.length == 0
                ? with("combine", "keyMatch")
                : with("combine", "keyMatch", "matchOn", String.join(",", matchOn));
    }

    /**
     * Adds one of several key matches.
     *
     * @param target where its rows go in the result
     * @param lists each a wire's name and then a path in its value, as in {@code ocr.lines}
     * @param on the fields that must be equal; by default those given to {@link #keyMatch}
     */
    public B match(String target, List<String> lists, String... on) {
        String match = "match["
                + options.keySet().stream()
                        .filter(name -> name.endsWith("].lists"))
                        .count() + "].";
        return with(
                "combine",
                "keyMatch",
                match + "target",
                target,
                match + "lists",
                String.join(",", lists),
                match + "on",
                String.join(",", on));
    }

    /**
     * Folds the values with a JSONata expression.
     *
     * @param initial the first value of {@code $A}, such as 0, "" or {@code List.of()}; text that holds a JSON object or
     *     array is read as that
     */
    public B reduce(String expression, @Nullable Object initial) {
        return with("combine", "reduce", "reduce", expression, "initial", Json.write(Values.structure(initial)));
    }

    /** Combines with your own strategy, which is fed in the set's order. */
    public B combine(AggregationStrategy strategy) {
        return with("combine", strategy);
    }

    /** With {@link #string} or {@link #bytes}, the text before the first value. */
    public B prefix(String text) {
        return with("prefix", Joiner.escape(text));
    }

    /** With {@link #string} or {@link #bytes}, the text after the last value. */
    public B suffix(String text) {
        return with("suffix", Joiner.escape(text));
    }

    /** The path of what each message contributes. */
    public B source(String path) {
        return with("source", path);
    }

    /** The path at which the result is written. */
    public B target(String path) {
        return with("target", path);
    }

    /** A path that gets the number of items. */
    public B countTarget(String path) {
        return with("countTarget", path);
    }

    /** Reads JSON held as text, bytes or a stream, whatever the shape. */
    public B parseJson() {
        return with("parseJson", true);
    }

    /** Has Jackson convert the result to this class. */
    public B resultType(Class<?> type) {
        return with("resultType", type);
    }

    /** Has Jackson convert each item of the result to this class. */
    public B itemType(Class<?> type) {
        return with("itemType", type);
    }

    /** Gives each item of an array the time of its arrival. */
    public B addTimestamp() {
        return with("addTimestamp", true);
    }

    /** Gives each key of an object; {@code wire} for the wire's name. */
    public B keyBy(String expression) {
        return with("keyBy", expression);
    }

    public B keyBy(Expression expression) {
        return with("keyBy", expression);
    }

    /** Orders the set by an expression, or by {@code arrival}. */
    public B sortBy(String expression) {
        return with("sortBy", expression);
    }

    public B sortBy(Expression expression) {
        return with("sortBy", expression);
    }

    /** Puts the highest value first. */
    public B descending() {
        return with("descending", true);
    }

    /** Whose headers and exchange properties the outgoing message has. */
    public B headers(Collect.Headers rule) {
        return with("headers", rule);
    }

    /** Gives the outgoing message the headers and exchange properties of this wire. */
    public B headersOf(String wire) {
        return with("headers", "wire:" + wire);
    }

    /** Turn this off to hold values by reference, if nothing changes them after the send. */
    public B copy(boolean copy) {
        return with("copy", copy);
    }

    /** The headers that each result in the variable {@code collect} shows. */
    public B keepHeaders(String... patterns) {
        return with("keepHeaders", String.join(",", patterns));
    }

    /** A JSONata expression that runs once over the result of a reduce. */
    public B fixup(String expression) {
        return with("fixup", expression);
    }

    /** Reduces from the last message to the first. */
    public B reverse() {
        return with("reverse", true);
    }

    /** Adds your own functions to a reduce, with camel-jsonata's {@code JsonataFrameBinding}. */
    public B frameBinding(Object binding) {
        return with("frameBinding", binding);
    }

    public B reduceTimeout(Duration limit) {
        return with("reduceTimeout", limit);
    }

    public B zipLength(Collect.ZipLength length) {
        return with("zipLength", length);
    }

    public B join(Collect.Join join) {
        return with("join", join);
    }

    /** The most rows that repeated keys may multiply into. */
    public B maxRows(int rows) {
        return with("maxRows", rows);
    }

    public B onClash(Collect.OnClash rule) {
        return with("onClash", rule);
    }

    /** Merges nested objects too. */
    public B deep() {
        return with("deep", true);
    }

    /** Names the wires or branches, in order. */
    public B wires(String... names) {
        return with("wires", String.join(",", names));
    }

    public B onDuplicate(Collect.OnDuplicate rule) {
        return with("onDuplicate", rule);
    }

    public B onFail(Collect.OnFail rule) {
        return with("onFail", rule);
    }

    public B onTimeout(Collect.OnTimeout rule) {
        return with("onTimeout", rule);
    }

    /** Whether a skipped wire holds the set back. Turn it off for either/or joins. */
    public B requireAll(boolean required) {
        return with("requireAll", required);
    }

    /** Tells the messages that report a failure. */
    public B failedWhen(String predicate) {
        return with("failedWhen", predicate);
    }

    public B failedWhen(Predicate predicate) {
        return with("failedWhen", predicate);
    }

    /** Ends the set when it holds for an arriving message. */
    public B completionPredicate(String predicate) {
        return with("completionPredicate", predicate);
    }

    public B completionPredicate(Predicate predicate) {
        return with("completionPredicate", predicate);
    }

    /** Ends a set when every part of a split is accounted for. */
    public B auto() {
        return with("mode", "auto");
    }

    /** Like {@link #auto}, for parts that describe themselves in a block at this path. */
    public B parts(String path) {
        return with("mode", "auto", "parts", path);
    }

    /** With {@link #auto}, gives the index of a part from elsewhere. */
    public B partIndex(String expression) {
        return with("partIndex", expression);
    }

    public B partIndex(Expression expression) {
        return with("partIndex", expression);
    }

    /** Gives the number of parts, on at least one of them. */
    public B partCount(String expression) {
        return with("partCount", expression);
    }

    public B partCount(Expression expression) {
        return with("partCount", expression);
    }

    /** Is false for a part that counts but is left out. */
    public B partInclude(String predicate) {
        return with("partInclude", predicate);
    }

    public B partInclude(Predicate predicate) {
        return with("partInclude", predicate);
    }

    /** Gives the indexes of the enclosing levels. */
    public B partPath(String expression) {
        return with("partPath", expression);
    }

    public B partPath(Expression expression) {
        return with("partPath", expression);
    }

    public B firstIndex(int index) {
        return with("firstIndex", index);
    }

    /** Holds only the parts that failed, and counts the rest. */
    public B keepFailures() {
        return with("keep", "failures");
    }

    /** Ends a set when the value of this expression changes. */
    public B propertyChange(String changeOn) {
        return with("mode", "propertyChange", "changeOn", changeOn);
    }

    public B propertyChange(Expression changeOn) {
        return with("mode", "propertyChange", "changeOn", changeOn);
    }

    public B maxSetSize(int messages) {
        return with("maxSetSize", messages);
    }

    /** The packages whose classes may be stored in a database as JSON. */
    public B storedTypes(String... packages) {
        return with("storedTypes", String.join(",", packages));
    }

    /** Has this {@code ObjectMapper} of Jackson 2 or 3 write and read the {@code storedTypes}. */
    public B objectMapper(Object mapper) {
        return with("objectMapper", mapper);
    }

    private B joinedBy(String shape, IntStream bytes) {
        return with(
                "combine",
                shape,
                "joinerBytes",
                bytes.mapToObj(Integer::toString).collect(Collectors.joining(",", "[", "]")));
    }
}
