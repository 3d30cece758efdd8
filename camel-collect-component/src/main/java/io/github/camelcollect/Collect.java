package io.github.camelcollect;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the Java API starts: typed {@code collect:} endpoints, and the shapes as strategies for Camel's
 * {@code multicast}, {@code recipientList}, {@code split}, {@code enrich} and {@code aggregate}.
 *
 * <pre>{@code
 * multicast(Collect.merged()).parallelProcessing().to("direct:patient", "direct:cover")
 * from(Collect.from("totals").mixed(500, Duration.ofSeconds(2)).reduce("$A + payload", 0))
 * }</pre>
 *
 * <p>Everything returned is immutable, so it can be kept in a constant and shared.
 */
public final class Collect {
    private static final CollectStrategy STRATEGY = new CollectStrategy(Map.of());

    /** What a failed branch does to its set. */
    public enum OnFail {
        FAIL,
        COLLECT,
        OMIT
    }

    /** What becomes of a set that is given up on. */
    public enum OnTimeout {
        FAIL,
        PARTIAL,
        DISCARD
    }

    /** What becomes of a second message for a filled slot. */
    public enum OnDuplicate {
        REPLACE,
        QUEUE,
        KEEP_FIRST,
        FAIL
    }

    /** What happens when two wires give a field different values. */
    public enum OnClash {
        LAST,
        FIRST,
        SUFFIX,
        FAIL
    }

    /** Which rows a key match keeps. */
    public enum Join {
        FULL,
        INNER,
        LEFT,
        /** The first list's records that match nothing. */
        ANTI,
        /** The first list's records that match something, as they are. */
        SEMI,
        /** The records of every list that match nothing. */
        UNMATCHED,
        /** Every combination of one record from each list. */
        CROSS
    }

    /** What a zip does about lists of different lengths. */
    public enum ZipLength {
        ALL,
        SHORTEST,
        EQUAL
    }

    /** Whose headers and exchange properties the outgoing message has. */
    public enum Headers {
        /** Those of the last message in the set's order. */
        LAST,
        FIRST,
        /** Those that every message has, with one value. */
        COMMON,
        /** Those from before the fan-out. */
        CALLER,
        /** Those of all messages, the later winning. */
        MERGED,
        NONE
    }

    /** When the source of a message is told that it is done. */
    public enum Acknowledge {
        /** Once every set that holds something of it has been through its collector's route, or is stored. */
        AFTER_ROUTE,
        /** When its own exchange ends, though its set may still be open. */
        AT_SEND
    }

    /** What a send does in place of adding a message. */
    public enum Action {
        COMPLETE,
        RESET,
        COMPLETE_ALL,
        RESET_ALL
    }

    private Collect() {}

    /** The collector of this name, for {@code from}. */
    public static CollectFrom from(String name) {
        return new CollectFrom(name, Map.of());
    }

    /** A wire into the collector of this name, for {@code to} and {@code wireTap}. */
    public static CollectTo to(String name) {
        return new CollectTo(name, Map.of());
    }

    /** A list of the values. */
    public static CollectStrategy array() {
        return STRATEGY.array();
    }

    /** A map of the values, by {@code keyBy} or else by the name of the branch. */
    public static CollectStrategy object() {
        return STRATEGY.object();
    }

    /** A map of lists: the values by this expression, or by {@code wire}. */
    public static CollectStrategy groups(String keyBy) {
        return STRATEGY.groups(keyBy);
    }

    /** One map of all the values' fields. */
    public static CollectStrategy merged() {
        return STRATEGY.merged();
    }

    /** The values as one text, with this between them. */
    public static CollectStrategy string(String joiner) {
        return STRATEGY.string(joiner);
    }

    /** The values as one byte array, with these bytes between them. */
    public static CollectStrategy bytes(int... joiner) {
        return STRATEGY.bytes(joiner);
    }

    /** The lists end to end. */
    public static CollectStrategy concat() {
        return STRATEGY.concat();
    }

    /** The lists' objects, merged by position. */
    public static CollectStrategy zip() {
        return STRATEGY.zip();
    }

    /** The lists' records, merged where these fields are equal. */
    public static CollectStrategy keyMatch(String... matchOn) {
        return STRATEGY.keyMatch(matchOn);
    }

    /** The first value. */
    public static CollectStrategy first() {
        return STRATEGY.first();
    }

    /** The status and the record of every branch or part. */
    public static CollectStrategy summary() {
        return STRATEGY.summary();
    }

    /** The count, sum, min, max and avg of the values, in exact decimals. */
    public static CollectStrategy stats() {
        return STRATEGY.stats();
    }

    /** A JSONata fold, as in {@link CollectOptions#reduce}. */
    public static CollectStrategy reduce(String expression, @Nullable Object initial) {
        return STRATEGY.reduce(expression, initial);
    }
}
