package io.github.camelcollect.internal.engine;

import java.util.function.Consumer;

/** What a rule lets out of a set. Called under the set's lock, so it only takes note. */
public interface Effects {
    /** For a change that is known to let nothing out. */
    Effects NONE = new Effects() {
        @Override
        public void closed(ClosedSet set) {}

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {}
    };

    void closed(ClosedSet set);

    /**
     * In place of {@link #closed}, from a store that keeps the set until it hears what became of it. The set may have no entries
     * yet: {@link SetLease#open} gives the whole.
     */
    default void claimed(ClosedSet set, SetLease lease) {
        closed(set);
    }

    void discarded(SetKey key, Entry entry, DiscardReason reason);

    /** The set of this key was emptied, and will never be sent. */
    default void wasReset(SetKey key) {}

    /** Drops the message that is being added if the store has had it before, and says whether it did. */
    default boolean dropsRepeat() {
        return false;
    }

    /** The same effects, except that the sets which close go elsewhere. */
    default Effects withSetsTo(Consumer<ClosedSet> taker) {
        Effects rest = this;
        return new Effects() {
            @Override
            public void closed(ClosedSet set) {
                taker.accept(set);
            }

            @Override
            public void discarded(SetKey key, Entry entry, DiscardReason reason) {
                rest.discarded(key, entry, reason);
            }

            @Override
            public void wasReset(SetKey key) {
                rest.wasReset(key);
            }
        };
    }
}
