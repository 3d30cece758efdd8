package io.github.camelcollect.internal.options;

import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say what is sent. One that is not set is null, so that a default can tell where it applies. */
@UriParams
public abstract class ResultOptions {

    /**
     * The shape of the result, or a reference to an AggregationStrategy bean.
     */
    @UriParam(
            label = "consumer,shape",
            defaultValue = "array",
            enums = "array,object,groups,merged,string,bytes,reduce,concat,zip,keyMatch,first,summary")
    @Holds(Syntax.SHAPE)
    private @Nullable String combine;

    /** The path of what each message contributes, or message for its body and headers. A send may set its own. */
    @UriParam(label = "common", defaultValue = "body")
    @Holds(Syntax.PATH)
    private @Nullable String source;

    /**
     * The path at which the result is written. By default the source; the body for reduce and for source=message.
     */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.TARGET)
    private @Nullable String target;

    /** Whether a send copies maps, lists, arrays and buffers. Turn it off if nothing changes them after the send. A
     * send may set its own. */
    @UriParam(label = "common", defaultValue = "true")
    private @Nullable Boolean copy;

    /** A path that gets the number of items. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.TARGET)
    private @Nullable String countTarget;

    /** Reads JSON held as text, bytes or a stream, whatever the shape. Broken JSON fails its own send. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean parseJson;

    /** The name of a class that Jackson converts the result to. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.CLASS)
    private @Nullable String resultType;

    /** The name of a class that Jackson converts each item of the result to. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.CLASS)
    private @Nullable String itemType;

    /** With combine=array, gives each item the timestamp of its arrival (ISO, UTC). */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean addTimestamp;

    /**
     * With combine=object or groups, the expression that gives each key, or wire for the wire's name. A message that has none
     * goes under its wire's name.
     */
    @UriParam(label = "consumer,shape", defaultValue = "header.topic")
    @Holds(value = Syntax.KEY, or = "wire")
    private @Nullable String keyBy;

    /** Orders the set by an expression, or by arrival. Equal values keep their order. */
    @UriParam(label = "consumer,shape")
    @Holds(value = Syntax.KEY, or = "arrival")
    private @Nullable String sortBy;

    /** Puts the highest value of sortBy first. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean descending;

    /** Whose headers and exchange properties go out: last, first, common, caller, merged, none, or wire: and a wire's
     * name. By default last for a run or a split, caller for a strategy that replies, and otherwise common. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.HEADERS)
    private @Nullable String headers;

    /** Patterns, comma separated, of the headers that each result in the collect variable shows. */
    @UriParam(label = "consumer,shape")
    private @Nullable String keepHeaders;

    /**
     * With combine=string or bytes, the text between two values. A backslash before n, r, t, f or 0 has its usual
     * meaning, and before s is a space.
     */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.TEXT)
    private @Nullable String joiner;

    /** With combine=string or bytes, the bytes between two values, as in 13,10. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.BYTES)
    private @Nullable String joinerBytes;

    /** With combine=string or bytes, the text before the first value, with the escapes of joiner. XML declarations are then dropped from the values. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.TEXT)
    private @Nullable String prefix;

    /** With combine=string or bytes, the text after the last value. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.TEXT)
    private @Nullable String suffix;

    /**
     * A JSONata expression that folds each message into the accumulator, or resource: and where to find one. It
     * implies combine=reduce.
     */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.JSONATA)
    private @Nullable String reduce;

    /** With reduce, the first value of the accumulator, as JSON. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.JSON)
    private @Nullable String initial;

    /** With reduce, a JSONata expression that is run once over the finished accumulator. */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.JSONATA)
    private @Nullable String fixup;

    /** With reduce, folds from the last message to the first. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean reverse;

    /** With reduce, a JsonataFrameBinding that adds your own functions. */
    @UriParam(label = "consumer,shape")
    private @Nullable Object frameBinding;

    /** With reduce, how long one set may take, or with keep=none one message. */
    @UriParam(label = "consumer,shape", javaType = "java.time.Duration", defaultValue = "10s")
    private @Nullable String reduceTimeout;

    /** With combine=zip, what to do about lists of different lengths. */
    @UriParam(label = "consumer,shape", defaultValue = "all", enums = "all,shortest,equal")
    private @Nullable String zipLength;

    /** With combine=keyMatch, the field paths, comma separated, that must be equal. A send may set its own. */
    @UriParam(label = "common")
    @Holds(Syntax.FIELDS)
    private @Nullable String matchOn;

    /** With combine=keyMatch, which rows are kept. */
    @UriParam(label = "consumer,shape", defaultValue = "full", enums = "full,inner,left,anti,semi,unmatched,cross")
    private @Nullable String join;

    /**
     * With combine=keyMatch, several matches at once. Each is match, its number from 0 in square brackets, a dot, and
     * lists, on or target.
     */
    @UriParam(label = "consumer,shape", prefix = "match[", multiValue = true)
    private @Nullable Map<String, Object> match;

    /**
     * With combine=keyMatch, the most rows that repeated keys may multiply into. By default 1,000,000, or the number
     * of records if that is greater.
     */
    @UriParam(label = "consumer,shape")
    @Holds(Syntax.POSITIVE)
    private @Nullable Integer maxRows;

    /** With merged, zip and keyMatch, what happens when two wires give a field different values. */
    @UriParam(label = "consumer,shape", defaultValue = "last", enums = "last,first,suffix,fail")
    private @Nullable String onClash;

    /** With merged, zip and keyMatch, merges nested objects too. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean deep;

    public @Nullable String getCombine() {
        return combine;
    }

    public void setCombine(@Nullable String combine) {
        this.combine = combine;
    }

    public @Nullable String getSource() {
        return source;
    }

    public void setSource(@Nullable String source) {
        this.source = source;
    }

    public @Nullable String getTarget() {
        return target;
    }

    public void setTarget(@Nullable String target) {
        this.target = target;
    }

    public @Nullable String getCountTarget() {
        return countTarget;
    }

    public void setCountTarget(@Nullable String countTarget) {
        this.countTarget = countTarget;
    }

    public @Nullable Boolean getParseJson() {
        return parseJson;
    }

    public void setParseJson(@Nullable Boolean parseJson) {
        this.parseJson = parseJson;
    }

    public @Nullable Boolean getAddTimestamp() {
        return addTimestamp;
    }

    public void setAddTimestamp(@Nullable Boolean addTimestamp) {
        this.addTimestamp = addTimestamp;
    }

    public @Nullable String getKeyBy() {
        return keyBy;
    }

    public void setKeyBy(@Nullable String keyBy) {
        this.keyBy = keyBy;
    }

    public @Nullable String getSortBy() {
        return sortBy;
    }

    public void setSortBy(@Nullable String sortBy) {
        this.sortBy = sortBy;
    }

    public @Nullable Boolean getDescending() {
        return descending;
    }

    public void setDescending(@Nullable Boolean descending) {
        this.descending = descending;
    }

    public @Nullable String getKeepHeaders() {
        return keepHeaders;
    }

    public void setKeepHeaders(@Nullable String keepHeaders) {
        this.keepHeaders = keepHeaders;
    }

    public @Nullable String getJoiner() {
        return joiner;
    }

    public void setJoiner(@Nullable String joiner) {
        this.joiner = joiner;
    }

    public @Nullable String getJoinerBytes() {
        return joinerBytes;
    }

    public void setJoinerBytes(@Nullable String joinerBytes) {
        this.joinerBytes = joinerBytes;
    }

    public @Nullable String getPrefix() {
        return prefix;
    }

    public void setPrefix(@Nullable String prefix) {
        this.prefix = prefix;
    }

    public @Nullable String getSuffix() {
        return suffix;
    }

    public void setSuffix(@Nullable String suffix) {
        this.suffix = suffix;
    }

    public @Nullable String getReduce() {
        return reduce;
    }

    public void setReduce(@Nullable String reduce) {
        this.reduce = reduce;
    }

    public @Nullable String getInitial() {
        return initial;
    }

    public void setInitial(@Nullable String initial) {
        this.initial = initial;
    }

    public @Nullable String getFixup() {
        return fixup;
    }

    public void setFixup(@Nullable String fixup) {
        this.fixup = fixup;
    }

    public @Nullable Boolean getReverse() {
        return reverse;
    }

    public void setReverse(@Nullable Boolean reverse) {
        this.reverse = reverse;
    }

    public @Nullable Object getFrameBinding() {
        return frameBinding;
    }

    public void setFrameBinding(@Nullable Object frameBinding) {
        this.frameBinding = frameBinding;
    }

    public @Nullable String getReduceTimeout() {
        return reduceTimeout;
    }

    public void setReduceTimeout(@Nullable String reduceTimeout) {
        this.reduceTimeout = reduceTimeout;
    }

    public @Nullable String getZipLength() {
        return zipLength;
    }

    public void setZipLength(@Nullable String zipLength) {
        this.zipLength = zipLength;
    }

    public @Nullable String getMatchOn() {
        return matchOn;
    }

    public void setMatchOn(@Nullable String matchOn) {
        this.matchOn = matchOn;
    }

    public @Nullable String getJoin() {
        return join;
    }

    public void setJoin(@Nullable String join) {
        this.join = join;
    }

    public @Nullable Map<String, Object> getMatch() {
        return match;
    }

    public void setMatch(@Nullable Map<String, Object> match) {
        this.match = match;
    }

    public @Nullable Integer getMaxRows() {
        return maxRows;
    }

    public void setMaxRows(@Nullable Integer maxRows) {
        this.maxRows = maxRows;
    }

    public @Nullable String getOnClash() {
        return onClash;
    }

    public void setOnClash(@Nullable String onClash) {
        this.onClash = onClash;
    }

    public @Nullable Boolean getDeep() {
        return deep;
    }

    public void setDeep(@Nullable Boolean deep) {
        this.deep = deep;
    }

    public @Nullable String getHeaders() {
        return headers;
    }

    public void setHeaders(@Nullable String headers) {
        this.headers = headers;
    }

    public @Nullable Boolean getCopy() {
        return copy;
    }

    public void setCopy(@Nullable Boolean copy) {
        this.copy = copy;
    }

    public @Nullable String getResultType() {
        return resultType;
    }

    public void setResultType(@Nullable String resultType) {
        this.resultType = resultType;
    }

    public @Nullable String getItemType() {
        return itemType;
    }

    public void setItemType(@Nullable String itemType) {
        this.itemType = itemType;
    }
}
