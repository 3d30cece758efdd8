package io.github.camelcollect.internal.options.beans;

import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say when a set is complete, and what a failure, a skip or a timeout means. */
@UriParams
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public abstract class CompletionOptions extends ResultOptions {

    /** When a set is complete. Without it, count alone implies count, window alone time, and window with count or timeout mixed. */
    @UriParam(
            label = "consumer",
            defaultValue = "slots",
            enums = "slots,auto,count,time,mixed,propertyChange,manual,latest")
    private @Nullable String mode;

    /**
     * An expression that gives each message its key, with one open set per key; or several with commas between, each
     * required. With mode=slots, a set is otherwise one run; run makes it the trigger's whole run, and none one
     * shared round. A send may set its own expression.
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
     * With mode=time, the length of each window. With mixed, manual and propertyChange, how long after its first message a set
     * is sent. With auto, short for deadline with onTimeout=partial. Except with time, it may be an expression. */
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

    /** Gives up on a set, or sends a batch, after this much quiet. 0 waits for ever. It may be an expression. */
    @UriParam(label = "consumer,failure", defaultValue = "0")
    private @Nullable String timeout;

    /** With mode=slots or auto, gives up this long after the run or split began, or else after the first arrival. It may be an expression. */
    @UriParam(label = "consumer,failure")
    private @Nullable String deadline;

    /** What becomes of a set that is given up on: an error, the part that arrived, or a discard. A batch that times out is sent, unless this is on its from. */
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
     * How long the key of a set that has left is known, so that a late message opens no new set. By default 10m with mode=auto, 1d with eventTime, and otherwise off. A batch mode takes it only from its from.
     */
    @UriParam(label = "consumer,failure", javaType = "java.time.Duration")
    private @Nullable String rememberFor;

    /** The most messages in one set. A batch is sent at that size, which with keep=none has no default; in other modes the send fails. */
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
