package io.github.camelcollect.internal.options.beans;

import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say when a set is complete, and what a failure, a skip or a timeout means. */
@UriParams
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public abstract class CompletionOptions extends ResultOptions {

    /**
     * When a set is complete. If it is left out, a count means count, a window means time, and a window with a count or
     * a timeout means mixed.
     */
    @UriParam(
            label = "consumer",
            defaultValue = "slots",
            enums = "slots,auto,count,time,mixed,propertyChange,manual,latest")
    private @Nullable String mode;

    /**
     * The expression for the key of a message, or several with commas between. Each key has its own set. In a join, run
     * makes one set of a whole run, and none one round that all runs share. A send may set its own expression.
     */
    @UriParam(label = "common")
    private @Nullable String correlate;

    /** With mode=slots or latest, the names of the wires in order, comma separated. Dynamic sends and templates need it. */
    @UriParam(label = "consumer")
    private @Nullable String wires;

    /**
     * With mode=slots, what becomes of a second message for a filled slot. By default queue with a key, and replace
     * without.
     */
    @UriParam(label = "consumer", enums = "replace,queue,keepFirst,fail")
    private @Nullable String onDuplicate;

    /** With mode=count, mixed or time, how many messages make a set: a number, or an expression for one. */
    @UriParam(label = "consumer")
    private @Nullable String count;

    /**
     * With mode=time, the length of each window. In other batches, how long after its first message a set is sent. With
     * auto, short for deadline with onTimeout=partial. Except with time, it may be an expression.
     */
    @UriParam(label = "consumer")
    private @Nullable String window;

    /** With mode=time, starts windows on the UTC clock instead of at the collector's start. Stored windows always do. */
    @UriParam(label = "consumer", defaultValue = "false")
    private @Nullable Boolean alignWindow;

    /** With mode=propertyChange, the expression whose change ends a set, or several with commas between. */
    @UriParam(label = "consumer")
    private @Nullable String changeOn;

    /** With mode=propertyChange, lets the changing message end the set instead of opening the next. */
    @UriParam(label = "consumer", defaultValue = "false")
    private @Nullable Boolean includeChange;

    /** In the batch modes, the most bytes that the text and byte values of a set may have, joiners included. */
    @UriParam(label = "consumer")
    private @Nullable Long maxBytes;

    /**
     * Sends the set when it holds for an arriving message. The variable collect shows the open set with that message
     * in it.
     */
    @UriParam(label = "consumer")
    private @Nullable String completionPredicate;

    /**
     * When no message has come for this long, a batch is sent, and a join or a split is given up on. 0 waits for ever.
     * It may be an expression.
     */
    @UriParam(label = "consumer,failure", defaultValue = "0")
    private @Nullable String timeout;

    /** With mode=slots or auto, gives up this long after the run or split began, or else after the first arrival. It may be an expression. */
    @UriParam(label = "consumer,failure")
    private @Nullable String deadline;

    /**
     * When a set times out, whether it raises an error, is sent as it is, or is discarded. For a batch the default is
     * partial, whatever the component says.
     */
    @UriParam(label = "consumer,failure", defaultValue = "fail", enums = "fail,partial,discard")
    private @Nullable String onTimeout;

    /**
     * What a failed branch does to its set. By default fail; collect with combine=summary; omit with requireAll=false.
     */
    @UriParam(label = "consumer,failure", enums = "fail,collect,omit")
    private @Nullable String onFail;

    /** Whether a set is discarded when its run skips a wire. Turn it off for either/or joins. */
    @UriParam(label = "consumer,failure", defaultValue = "true")
    private @Nullable Boolean requireAll;

    /** A predicate for messages that report a failure. */
    @UriParam(label = "consumer,failure")
    private @Nullable String failedWhen;

    /** What a set holds, so that one of any length fits in memory. With mode=auto, failures holds only the parts that failed and counts the rest. With reduce, stats, string or bytes, none folds each message as it comes. */
    @UriParam(label = "consumer", defaultValue = "all", enums = "all,failures,none")
    private @Nullable String keep;

    /**
     * With mode=auto, the path of a block with arrayId, indexOfElement, arrayLength and includeInJoin that describes
     * each part.
     */
    @UriParam(label = "consumer,parts")
    private @Nullable String parts;

    /** With mode=auto, the expression for the index of a part from elsewhere. Without it, parts go in the order of their arrival. */
    @UriParam(label = "consumer,parts")
    private @Nullable String partIndex;

    /** With mode=auto, the expression for the number of parts. At least one part must have it. */
    @UriParam(label = "consumer,parts")
    private @Nullable String partCount;

    /** With mode=auto, an expression that is false for a part that counts but is left out. */
    @UriParam(label = "consumer,parts")
    private @Nullable String partInclude;

    /** With mode=auto, the expression for the indexes of the enclosing levels, as in 1.0. */
    @UriParam(label = "consumer,parts")
    private @Nullable String partPath;

    /** With partIndex, the index of the first part. */
    @UriParam(label = "consumer,parts", defaultValue = "0")
    private @Nullable Integer firstIndex;

    /**
     * For this long after a set has left, a message with its key is late. By default 10m with mode=auto, 1d with
     * eventTime, and otherwise off. A batch ignores a default on the component.
     */
    @UriParam(label = "consumer,failure", javaType = "java.time.Duration")
    private @Nullable String rememberFor;

    /**
     * The most messages in one set. At that size a batch is sent, and any other set fails the send. With keep=none
     * there is no default.
     */
    @UriParam(label = "consumer,advanced", defaultValue = "1000000")
    private @Nullable Integer maxSetSize;

    public void setMode(@Nullable String mode) {
        this.mode = mode;
    }

    public void setCorrelate(@Nullable String correlate) {
        this.correlate = correlate;
    }

    public void setWires(@Nullable String wires) {
        this.wires = wires;
    }

    public void setOnDuplicate(@Nullable String onDuplicate) {
        this.onDuplicate = onDuplicate;
    }

    public void setCount(@Nullable String count) {
        this.count = count;
    }

    public void setWindow(@Nullable String window) {
        this.window = window;
    }

    public void setAlignWindow(@Nullable Boolean alignWindow) {
        this.alignWindow = alignWindow;
    }

    public void setChangeOn(@Nullable String changeOn) {
        this.changeOn = changeOn;
    }

    public void setIncludeChange(@Nullable Boolean includeChange) {
        this.includeChange = includeChange;
    }

    public void setMaxBytes(@Nullable Long maxBytes) {
        this.maxBytes = maxBytes;
    }

    public void setCompletionPredicate(@Nullable String completionPredicate) {
        this.completionPredicate = completionPredicate;
    }

    public void setTimeout(@Nullable String timeout) {
        this.timeout = timeout;
    }

    public void setDeadline(@Nullable String deadline) {
        this.deadline = deadline;
    }

    public void setOnTimeout(@Nullable String onTimeout) {
        this.onTimeout = onTimeout;
    }

    public void setOnFail(@Nullable String onFail) {
        this.onFail = onFail;
    }

    public void setRequireAll(@Nullable Boolean requireAll) {
        this.requireAll = requireAll;
    }

    public void setFailedWhen(@Nullable String failedWhen) {
        this.failedWhen = failedWhen;
    }

    public void setKeep(@Nullable String keep) {
        this.keep = keep;
    }

    public void setParts(@Nullable String parts) {
        this.parts = parts;
    }

    public void setPartIndex(@Nullable String partIndex) {
        this.partIndex = partIndex;
    }

    public void setPartCount(@Nullable String partCount) {
        this.partCount = partCount;
    }

    public void setPartInclude(@Nullable String partInclude) {
        this.partInclude = partInclude;
    }

    public void setPartPath(@Nullable String partPath) {
        this.partPath = partPath;
    }

    public void setFirstIndex(@Nullable Integer firstIndex) {
        this.firstIndex = firstIndex;
    }

    public void setRememberFor(@Nullable String rememberFor) {
        this.rememberFor = rememberFor;
    }

    public void setMaxSetSize(@Nullable Integer maxSetSize) {
        this.maxSetSize = maxSetSize;
    }
}
