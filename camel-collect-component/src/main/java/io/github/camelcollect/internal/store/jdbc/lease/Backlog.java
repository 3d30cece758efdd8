package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedTable;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The closed sets of a collector that are not yet delivered, as an operator sees and moves them. */
public final class Backlog {
    private static final int MAX_FOUND = 100;

    private final Database database;
    private final String collector;
    private final SetLoader loader;
    private final Discarder discards;
    private final Runnable changed;
    private final Set<UUID> beingDiscarded = ConcurrentHashMap.newKeySet();

    public record Item(ClosedRow row, Manifest.Heading heading) {}

    /** A parked set whose messages are to be discarded, with those of its rows that have been read already. */
    public record Reset(UUID id, SetKey key, List<EntryRow> atHand) {}

    /** Where the messages go that are reset. */
    public interface Discarder {
        /** Whether anything reads them. If not, they need not be restored, and nothing can refuse them. */
        boolean hasDiscardUri();

        /** Returns once the message has been taken, or throws. */
        void discard(SetKey key, Entry entry);
    }

    /** {@code changed} is run after each change. */
    public Backlog(String collector, SetLoader loader, Discarder discards, Runnable changed) {
        database = loader.database();
        this.collector = collector;
        this.loader = loader;
        this.discards = discards;
        this.changed = changed;
    }

    /** On all nodes. */
    public ClosedTable.ClosedCounts counts() {
        return database.transfers.call(
                repository -> repository.closed.count(List.of(collector)).apply(collector));
    }

    /** A page of the parked sets, oldest first. */
    public List<Item> parked(int offset, int limit) {
        return items(repository -> repository.closed.findParked(collector, offset, limit));
    }

    /** The oldest sets with this key, parked or not. */
    public List<Item> withKey(String key) {
        return items(repository -> repository.closed.findStartingWith(collector, Manifest.startOf(key), MAX_FOUND));
    }

    /** Gives a parked set all its attempts again. Like the other changes, it returns the key of the set, if there was one. */
    public Optional<SetKey> replay(String id) {
        return changeParked(id, this::unpark);
    }

    public int replayAll() {
        int replayed = database.transfers.call(repository -> repository.closed.unparkAll(collector, database.now()));
        changed.run();
        return replayed;
    }

    /** Replays a parked set so that what it lacks, and what has failed in it, raises no error. */
    public Optional<SetKey> sendAsItStands(String id) {
        return changeParked(id, (repository, row) -> {
            repository
                    .closed
                    .findManifests(List.of(row.id()))
                    .forEach((set, manifest) ->
                            repository.closed.updateManifest(set, Manifest.toSendAsItStands(manifest)));
            unpark(repository, row);
        });
    }

    /** Deletes a parked set for good. */
    public Optional<SetKey> delete(String id) {
        Optional<SetKey> deleted = changeParked(id, (repository, row) -> deleteParked(repository, List.of(row.id())));
        database.sweeper.deleteSoon();
        return deleted;
    }

    /** Discards the messages of a parked set one by one, and then deletes it. */
    public Optional<SetKey> discard(String id) {
        Optional<SetKey> found = changeParked(id, (repository, row) -> {});
        found.ifPresent(key -> {
            UUID set = UUID.fromString(id.strip());
            byte[] manifest = database.transfers.call(
                    repository -> repository.closed.findManifests(List.of(set)).getOrDefault(set, new byte[0]));
            discard(List.of(
                    new Reset(set, key, Objects.requireNonNullElse(Manifest.inlineRows(set, manifest), List.of()))));
        });
        changed.run();
        return found;
    }

    /** The same for sets that are known to be parked. If a message is not taken, its whole set stays, and this throws. */
    public void discard(List<Reset> sets) {
        List<Reset> ours =
                sets.stream().filter(set -> beingDiscarded.add(set.id())).toList();
        List<UUID> discarded = new ArrayList<>();
        CollectException failure = null;
        try {
            for (Reset set : ours) {
                try {
                    loader.forEachEntry(
                            set.id(),
                            set.atHand(),
                            discards.hasDiscardUri(),
                            entry -> discards.discard(set.key(), entry));
                    discarded.add(set.id());
                } catch (CollectException e) {
                    failure = Objects.requireNonNullElseGet(failure, () -> stoppedAt(set.key(), e));
                }
            }
            database.transfers.run(repository -> deleteParked(repository, discarded));
        } finally {
            ours.forEach(set -> beingDiscarded.remove(set.id()));
        }
        database.sweeper.deleteSoon();
        if (failure != null) {
            changed.run();
            throw failure;
        }
    }

    private static CollectException stoppedAt(SetKey key, CollectException cause) {
        String text = "the reset stops at " + key.describe()
                + ", which is parked, as its messages cannot all be discarded: " + cause.getMessage()
                + ". Once that is mended, an operator can reset the parked sets by their keys, or delete them.";
        return new StoreException(text, cause);
    }

    private static void deleteParked(Repository repository, List<UUID> ids) {
        Map<UUID, SetSize> sizes = repository.closed.findSizes(ids);
        repository.closed.lock(ids).forEach((id, row) -> {
            if (row.availableAt() == null) {
                repository.closed.delete(
                        id, sizes.getOrDefault(id, SetSize.EMPTY).heap());
            }
        });
    }

    private void unpark(Repository repository, ClosedRow row) {
        repository.closed.update(row.released(database.now(), 0, row.error()));
    }

    private Optional<SetKey> changeParked(String id, BiConsumer<Repository, ClosedRow> change) {
        UUID set;
        try {
            set = UUID.fromString(id.strip());
        } catch (IllegalArgumentException noId) {
            return Optional.empty();
        }
        Optional<SetKey> found = database.transfers.call(repository -> repository
                .closed
                .lockParked(collector, set)
                .map(parked -> {
                    SetKey key = itemOf(repository, parked).heading().key();
                    change.accept(repository, parked.row());
                    return key;
                }));
        changed.run();
        return found;
    }

    private List<Item> items(Function<Repository, List<ClosedTable.HeadedRow>> query) {
        return database.transfers.call(repository -> query.apply(repository).stream()
                .map(found -> itemOf(repository, found))
                .toList());
    }

    /** A very long key does not end within the head, and then the whole manifest is read. */
    private static Item itemOf(Repository repository, ClosedTable.HeadedRow found) {
        UUID id = found.row().id();
        boolean isEnough = Manifest.Heading.orNull(found.head()) != null;
        byte[] start = isEnough
                ? found.head()
                : repository.closed.findManifests(List.of(id)).getOrDefault(id, found.head());
        return new Item(found.row(), Manifest.Heading.of(start));
    }
}
