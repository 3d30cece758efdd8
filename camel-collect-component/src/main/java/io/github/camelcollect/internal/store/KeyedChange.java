package io.github.camelcollect.internal.store;

import io.github.camelcollect.internal.engine.SetKey;

/** One of several changes that are made together. */
public interface KeyedChange extends Store.Change {
    SetKey key();

    /** This change cannot be made, and has left its set as it was. Returning lets the others go on, and throwing undoes them. */
    void refused(RuntimeException why);
}
