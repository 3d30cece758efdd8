package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.EntryTable;
import io.github.camelcollect.internal.store.jdbc.sql.EntryWrites;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A rule's change to the set of one key.
 *
 * <p>Its entry is encoded on the sender's thread, so that one that cannot be stored changes nothing. A large one is also
 * uploaded beforehand, to a set that belongs to nobody, and the shared commit only moves the row. So no small send waits
 * while a large content is written, even on the same key.
 */
final class ChangeRequest extends Request {
    static final int LARGE = 256 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(ChangeRequest.class);

    final UUID rowId;

    /** Null if the change applies only to a row that exists. */
    final @Nullable String key;

    final Store.Change change;

    /** The items of the list that this is one of. They are committed all together or not at all. */
    List<ChangeRequest> list = List.of();

    /** Whether the rule threw in the last attempt. */
    boolean refused;

    /** Whether the last attempt stored the incoming entry. */
    private boolean tookEntry;

    final @Nullable Entry incoming;
    private final @Nullable EntryRow encoded;

    /** @param content the entry that the change adds, encoded */
    ChangeRequest(
            KeyedSets owner,
            UUID rowId,
            @Nullable String key,
            Store.Change change,
            byte @Nullable [] content,
            Effects effects) {
        super(owner, effects);
        Database database = owner.context.database();
        this.rowId = rowId;
        this.key = key;
        this.change = change;
        incoming = change.incoming();
        encoded = content == null ? null : new EntryRow(EntryTable.UPLOADS, Ids.token(), database.now(), content);
        EntryRow upload = upload();
        if (upload != null) {
            database.transfers.run(repository -> repository.entries.writes().insert(upload));
        }
        Origin origin = change.origin();
        if (origin != null && incoming != null && key != null) {
            identity = Identity.of(owner.context, origin, key, List.of(incoming));
        }
    }

    @Override
    long bytes() {
        return encoded == null ? 0 : encoded.length();
    }

    @Override
    void forgetAttempt(@Nullable RuntimeException why) {
        super.forgetAttempt(why);
        tookEntry = false;
        refused = false;
    }

    boolean isInList() {
        return !list.isEmpty();
    }

    static List<ChangeRequest> among(List<Request> requests) {
        return requests.stream()
                .filter(ChangeRequest.class::isInstance)
                .map(ChangeRequest.class::cast)
                .toList();
    }

    void refuse(RuntimeException why) {
        refused = true;
        if (!(change instanceof Store.KeyedChange item)) {
            failure = why;
            return;
        }
        try {
            item.refused(why);
        } catch (RuntimeException failsList) {
            failure = failsList;
        }
    }

    /** Adds the row for an entry that is new to the database. */
    EntryRow write(EntryWrites writes, Entry entry, UUID setId, long slot) {
        EntryRow ready = entry.equals(incoming) ? encoded : null;
        tookEntry |= ready != null;
        if (ready != null && upload() != null) {
            return writes.move(ready, setId, slot, entry.timestamp());
        }
        byte[] content = ready == null ? owner.context.codec().encode(entry) : ready.content();
        EntryRow row = new EntryRow(setId, slot, entry.timestamp(), content);
        writes.insert(row);
        return row;
    }

    @Override
    void finish() {
        super.finish();
        EntryRow upload = upload();
        try {
            if (upload != null && !tookEntry && !unfinished) {
                owner.context
                        .database()
                        .transfers
                        .run(repository -> repository.entries.writes().delete(upload.setId(), upload.slot()));
            }
        } catch (CollectException e) {
            LOG.debug("An upload that was not used is left for later", e);
        }
    }

    private @Nullable EntryRow upload() {
        return encoded != null && encoded.length() > LARGE ? encoded : null;
    }
}
