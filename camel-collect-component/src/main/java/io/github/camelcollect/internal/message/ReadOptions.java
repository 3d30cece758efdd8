package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import org.jspecify.annotations.Nullable;

/**
 * How the messages of one send are read. One of these serves them all, unless they come from a held source or are items of a list.
 *
 * @param copies the option {@code copy}
 * @param parsesJson whether text and bytes are read as JSON
 * @param bodies what becomes of a body that is not the message's value
 * @param keepsEarlierSet whether a message that carries the set of an earlier collector keeps it, as its variable {@code collect}
 * @param shared counts the large values that messages share; null where no budget counts the message, as in a strategy
 * @param source lets a large file stay unread, if it keeps that file in place
 * @param list for the items of a list, what they have of their sender
 */
public record ReadOptions(
        boolean copies,
        boolean parsesJson,
        Bodies bodies,
        boolean keepsEarlierSet,
        @Nullable SharedValues shared,
        @Nullable Acknowledgement source,
        ListItems.@Nullable Inherited list) {

    /** For a message that no set holds. */
    public static final ReadOptions COPYING = of(true, false);

    public enum Bodies {
        KEPT,
        /** Its set may let it go once a later one has come. */
        KEPT_FOR_NOW,
        DROPPED
    }

    public static ReadOptions of(boolean copies, boolean parsesJson) {
        return new ReadOptions(copies, parsesJson, Bodies.KEPT, true, null, null, null);
    }

    public ReadOptions from(@Nullable Acknowledgement held) {
        return held == null ? this : new ReadOptions(copies, parsesJson, bodies, keepsEarlierSet, shared, held, list);
    }

    ReadOptions keepingBodies() {
        return new ReadOptions(copies, parsesJson, Bodies.KEPT, keepsEarlierSet, shared, source, list);
    }

    ReadOptions forItems(ListItems.@Nullable Inherited inherited) {
        return new ReadOptions(copies, parsesJson, bodies, false, shared, source, inherited);
    }

    ReadOptions withoutCopies() {
        return new ReadOptions(false, parsesJson, Bodies.KEPT, keepsEarlierSet, shared, source, list);
    }
}
