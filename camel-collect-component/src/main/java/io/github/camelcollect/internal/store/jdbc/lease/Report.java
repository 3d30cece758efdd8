package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.Effects;

/** Something that a transaction lets out, which is held back until that transaction has been committed. */
public interface Report {
    /** Called by the committing thread, in the order of the commits. */
    default void committed() {}

    /** Called afterwards by the thread that asked for the change, as it may take long. */
    void tell(Effects effects);
}
