package io.github.camelcollect.internal.store;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The open sets of one collector. */
public interface Store {

    /** A change to one set, made by a rule. */
    interface Change {
        void apply(OpenSet set, long now, Effects effects);

        /** The entry that the change adds, for a store that must refuse some before anything has changed. */
        default @Nullable Entry incoming() {
            return null;
        }

        /** Where that entry came from, for a store that counts each message once. */
        default @Nullable Origin origin() {
            return null;
        }
    }

    /** Puts a message in its set, under the lock of the key. A feature that must see the set at that moment wraps the next acceptor. */
    interface Acceptor {
        /** Returns false if the message is late, and so has been discarded. A database may ask more than once for one message. */
        boolean accept(OpenSet set, Arrival arrival, long now, Effects effects);
    }

    /** One of several changes that are made together. */
    interface KeyedChange extends Change {
        SetKey key();

        /** This change cannot be made, and has left its set as it was. Returning lets the others go on, and throwing undoes them. */
        default void refused(RuntimeException why) {
            throw why;
        }
    }

    /** A change whose sender may have gone on, as its source waits for it. If {@link #refused} throws, that source is rolled back. */
    interface LateChange extends KeyedChange {
        ReplayingSource source();

        /** Whether the sender waits all the same, so that the commit must not be put off to gather more. */
        boolean isAwaited();

        /** It has been committed, or its source has been rolled back for this cause. This may take long. */
        void ended(@Nullable RuntimeException rolledBackFor);
    }

    /**
     * Makes a change under the lock of its key. The effects of one key are reported in the order of its changes.
     * If the change throws, what it did before that stands.
     */
    void update(SetKey key, Change change, Effects effects);

    /** Makes changes to sets with keys in order, under the locks of all those keys. If this throws, none has been made. */
    void updateTogether(List<? extends KeyedChange> changes, Effects effects);

    /** Makes a change to each open set in turn. */
    void updateAll(Change change, Effects effects);

    /** Makes a change to each set whose time has come, and returns when the next one's will. */
    long updateDue(Change change, Effects effects);

    int openSets();

    /** Reads a page of the open sets, oldest first, each under its lock. */
    <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader);
}
