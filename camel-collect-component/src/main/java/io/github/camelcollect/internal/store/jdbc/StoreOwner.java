package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.store.Store;
import java.util.List;

/** What a {@link JdbcStore} asks of its collector. The answers may change when the routes do. */
public interface StoreOwner {
    /** The names of the wires, with {@code mode=slots}. */
    List<String> wires();

    int maxOpenSets();

    /** The change that ends a set whose time has come. */
    Store.Change expiry();

    /** Where sets go that no sender has completed. It must run no route on the calling thread. */
    Effects background();

    /** Discards a message that was reset, and returns when that is done. */
    void discard(SetKey key, Entry entry);

    /** Tells of a set that is to be delivered again, or is parked. */
    void warn(String text);
}
