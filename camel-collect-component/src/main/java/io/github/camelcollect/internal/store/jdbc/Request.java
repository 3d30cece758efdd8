package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.store.Store;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A change that waits for a commit, and then what became of it. */
final class Request extends CommitQueue.Pending {
    final UUID rowId;
    /** Null if the change applies only to a row that exists. */
    final @Nullable String key;

    final Store.Change change;
    final Effects effects;
    private final @Nullable Entry incoming;
    private final byte @Nullable [] content;

    @Nullable
    Turn turn;

    /** Encodes the incoming entry on the sender's thread, so that one that cannot be stored changes nothing. */
    Request(Shelf shelf, String key, Store.Change change, Effects effects) {
        this.rowId = shelf.rowIdOf(key);
        this.key = key;
        this.change = change;
        this.effects = effects;
        incoming = change.incoming();
        content = incoming == null ? null : shelf.codec().encode(incoming);
    }

    Request(UUID rowId, Store.Change change, Effects effects) {
        this.rowId = rowId;
        this.change = change;
        this.effects = effects;
        key = null;
        incoming = null;
        content = null;
    }

    byte @Nullable [] contentOf(Entry entry) {
        return entry.equals(incoming) ? content : null;
    }
}
