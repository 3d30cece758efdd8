package io.github.camelcollect.internal.options.beans;

import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say what is sent. One that is not set is null, so that a default can tell where it applies. */
@UriParams
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public abstract class ResultOptions {

    /**
     * The shape of the result, or a reference to an AggregationStrategy bean.
     */
    @UriParam(
            label = "consumer,shape",
            defaultValue = "array",
            enums = "array,object,groups,merged,string,bytes,reduce,concat,zip,keyMatch,first,summary,stats")
    private @Nullable String combine;

    /** The path of what each message contributes, or message for its body and headers. A send may set its own. */
    @UriParam(label = "common", defaultValue = "body")
    private @Nullable String source;

    /**
     * The path at which the result is written. By default the source; the body for reduce and for source=message.
     */
    @UriParam(label = "consumer,shape")
    private @Nullable String target;

    /** Whether a send copies maps, lists, arrays and buffers. Turn it off if nothing changes them after the send. A
     * send may set its own. */
    @UriParam(label = "common", defaultValue = "true")
    private @Nullable Boolean copy;

    /** A path that gets the number of items. */
    @UriParam(label = "consumer,shape")
    private @Nullable String countTarget;

    /** Reads text and bytes as JSON, for the result and for expressions, and fails a message that is not JSON. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean parseJson;

    /** The name of a class that Jackson converts the result to. */
    @UriParam(label = "consumer,shape")
    private @Nullable String resultType;

    /** The name of a class that Jackson converts each item of the result to. */
    @UriParam(label = "consumer,shape")
    private @Nullable String itemType;

    /** With combine=array, gives each item the timestamp of its arrival (ISO, UTC). */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean addTimestamp;

    /**
     * With combine=object or groups, the expression that gives each key, several with commas between, or wire for the wire's name. A message that has none
     * goes under its wire's name.
     */
    @UriParam(label = "consumer,shape", defaultValue = "header.topic")
    private @Nullable String keyBy;

    /** Orders the set by an expression, by several with commas between, or by arrival. Equal values keep their order. */
    @UriParam(label = "consumer,shape")
    private @Nullable String sortBy;

    /** Puts the highest value of sortBy first. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean descending;

    /** Whose headers and exchange properties go out: last, first, common, caller, merged, none, or wire: and a wire's
     * name. By default last for a run or a split, caller for a strategy that replies, and otherwise common. */
    @UriParam(label = "consumer,shape")
    private @Nullable String headers;

    /** Patterns, comma separated, of the headers that each result in the collect variable shows. */
    @UriParam(label = "consumer,shape")
    private @Nullable String keepHeaders;

    /**
     * With combine=string or bytes, the text between two values. A backslash before n, r, t, f or 0 has its usual
     * meaning, and before s is a space.
     */
    @UriParam(label = "consumer,shape")
    private @Nullable String joiner;

    /** With combine=string or bytes, the bytes between two values, as in 13,10. */
    @UriParam(label = "consumer,shape")
    private @Nullable String joinerBytes;

    /** With combine=string or bytes, the text before the first value, with the escapes of joiner. XML declarations are then dropped from the values. */
    @UriParam(label = "consumer,shape")
    private @Nullable String prefix;

    /** With combine=string or bytes, the text after the last value. */
    @UriParam(label = "consumer,shape")
    private @Nullable String suffix;

    /**
     * A JSONata expression that folds each message into the accumulator, or resource: and where to find one. It
     * implies combine=reduce.
     */
    @UriParam(label = "consumer,shape")
    private @Nullable String reduce;

    /** With reduce, the first value of the accumulator, as JSON. */
    @UriParam(label = "consumer,shape")
    private @Nullable String initial;

    /** With reduce, a JSONata expression that is run once over the finished accumulator. */
    @UriParam(label = "consumer,shape")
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
    private @Nullable String matchOn;

    /** With combine=keyMatch, which rows are kept. */
    @UriParam(label = "consumer,shape", defaultValue = "full", enums = "full,inner,left,anti,semi,unmatched,cross")
    private @Nullable String join;

    /**
     * With combine=keyMatch, several matches at once. Each is match, its number from 0 in square brackets, a dot, and
     * lists, on or target.
     */
    @UriParam(label = "consumer,shape", multiValue = true, prefix = "match[")
    private @Nullable Map<String, Object> match;

    /**
     * With combine=keyMatch, the most rows that repeated keys may multiply into. By default 1,000,000, or the number
     * of records if that is greater.
     */
    @UriParam(label = "consumer,shape")
    private @Nullable Integer maxRows;

    /** With merged, zip and keyMatch, what happens when two wires give a field different values. */
    @UriParam(label = "consumer,shape", defaultValue = "last", enums = "last,first,suffix,fail")
    private @Nullable String onClash;

    /** With merged, zip and keyMatch, merges nested objects too. */
    @UriParam(label = "consumer,shape", defaultValue = "false")
    private @Nullable Boolean deep;

    /** The options that are set, under their names in a URI. */
    public Map<String, Object> toMap() {
        return OptionBeans.valuesOf(this);
    }

    public void setCombine(@Nullable String combine) {
        this.combine = combine;
    }

    public void setSource(@Nullable String source) {
        this.source = source;
    }

    public void setTarget(@Nullable String target) {
        this.target = target;
    }

    public void setCountTarget(@Nullable String countTarget) {
        this.countTarget = countTarget;
    }

    public void setParseJson(@Nullable Boolean parseJson) {
        this.parseJson = parseJson;
    }

    public void setAddTimestamp(@Nullable Boolean addTimestamp) {
        this.addTimestamp = addTimestamp;
    }

    public void setKeyBy(@Nullable String keyBy) {
        this.keyBy = keyBy;
    }

    public void setSortBy(@Nullable String sortBy) {
        this.sortBy = sortBy;
    }

    public void setDescending(@Nullable Boolean descending) {
        this.descending = descending;
    }

    public void setKeepHeaders(@Nullable String keepHeaders) {
        this.keepHeaders = keepHeaders;
    }

    public void setJoiner(@Nullable String joiner) {
        this.joiner = joiner;
    }

    public void setJoinerBytes(@Nullable String joinerBytes) {
        this.joinerBytes = joinerBytes;
    }

    public void setPrefix(@Nullable String prefix) {
        this.prefix = prefix;
    }

    public void setSuffix(@Nullable String suffix) {
        this.suffix = suffix;
    }

    public void setReduce(@Nullable String reduce) {
        this.reduce = reduce;
    }

    public void setInitial(@Nullable String initial) {
        this.initial = initial;
    }

    public void setFixup(@Nullable String fixup) {
        this.fixup = fixup;
    }

    public void setReverse(@Nullable Boolean reverse) {
        this.reverse = reverse;
    }

    public void setFrameBinding(@Nullable Object frameBinding) {
        this.frameBinding = frameBinding;
    }

    public void setReduceTimeout(@Nullable String reduceTimeout) {
        this.reduceTimeout = reduceTimeout;
    }

    public void setZipLength(@Nullable String zipLength) {
        this.zipLength = zipLength;
    }

    public void setMatchOn(@Nullable String matchOn) {
        this.matchOn = matchOn;
    }

    public void setJoin(@Nullable String join) {
        this.join = join;
    }

    /** Camel's bean binding reads the map in order to add a key such as {@code match[0.lists]} to it. */
    public @Nullable Map<String, Object> getMatch() {
        return match;
    }

    public void setMatch(@Nullable Map<String, Object> match) {
        this.match = match;
    }

    public void setMaxRows(@Nullable Integer maxRows) {
        this.maxRows = maxRows;
    }

    public void setOnClash(@Nullable String onClash) {
        this.onClash = onClash;
    }

    public void setDeep(@Nullable Boolean deep) {
        this.deep = deep;
    }

    public void setHeaders(@Nullable String headers) {
        this.headers = headers;
    }

    public void setCopy(@Nullable Boolean copy) {
        this.copy = copy;
    }

    public void setResultType(@Nullable String resultType) {
        this.resultType = resultType;
    }

    public void setItemType(@Nullable String itemType) {
        this.itemType = itemType;
    }
}
