package io.github.camelcollect.engine;

/** What a rule lets out of a set. Called under the set's lock, so it only takes note. */
public interface Effects {
    void closed(ClosedSet set);

    void discarded(Object key, Entry entry, DiscardReason reason);
}
