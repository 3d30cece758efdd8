package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.SetSize;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The closed sets of a collector that are not yet delivered, as an operator sees and moves them. */
public final class Backlog {
    private static final int MAX_FOUND = 100;

    private final Database database;
    private final String collector;
    private final SetLoader loader;
    private final BiConsumer<SetKey, Entry> discards;
    private final Runnable changed;

    public record Item(ClosedRow row, Manifest.Heading heading) {}

    /** {@code discards} returns once a message has been discarded. {@code changed} is run after each change. */
    public Backlog(
            Database database,
            String collector,
            SetLoader loader,
            BiConsumer<SetKey, Entry> discards,
            Runnable changed) {
        this.database = database;
        this.collector = collector;
        this.loader = loader;
        this.discards = discards;
        this.changed = changed;
    }

    /** On all nodes. */
    public Repository.ClosedCounts counts() {
        return database.transfers.call(
                repository -> repository.countClosed(List.of(collector)).get(0));
    }

    /** A page of the parked sets, oldest first. */
    public List<Item> parked(int offset, int limit) {
        return items(repository -> repository.findParked(collector, offset, limit));
    }

    /** The oldest sets with this key, parked or not. */
    public List<Item> withKey(String key) {
        return items(repository -> repository.findClosed(collector, Manifest.startOf(key), MAX_FOUND));
    }

    /** Gives a parked set all its attempts again. Like the other changes, it returns the key of the set, if there was one. */
    public Optional<SetKey> replay(String id) {
        return changeParked(id, this::unpark);
    }

    public int replayAll() {
        int replayed = database.transfers.call(repository -> repository.unparkAll(collector, database.now()));
        changed.run();
        return replayed;
    }

    /** Replays a parked set so that what it lacks, and what has failed in it, raises no error. */
    public Optional<SetKey> sendAsItStands(String id) {
        return changeParked(id, (repository, row) -> {
            repository
                    .findManifests(List.of(row.id()))
                    .forEach((set, manifest) -> repository.updateManifest(set, Manifest.toSendAsItStands(manifest)));
            unpark(repository, row);
        });
    }

    /** Deletes a parked set for good. */
    public Optional<SetKey> delete(String id) {
        Optional<SetKey> deleted = changeParked(id, (repository, row) -> {
            SetSize size = repository.findSizes(List.of(row.id())).getOrDefault(row.id(), SetSize.EMPTY);
            Leases.delete(repository, row.id(), size.heap());
        });
        database.sweeper.deleteSoon();
        return deleted;
    }

    /** Discards the messages of a parked set one by one, and then deletes it. */
    public Optional<SetKey> discard(String id) {
        return changeParked(id, (repository, row) -> {}).flatMap(key -> {
            loader.forEachEntry(UUID.fromString(id), entry -> discards.accept(key, entry));
            return delete(id);
        });
    }

    private void unpark(Repository repository, ClosedRow row) {
        repository.updateClosed(row.released(database.now(), 0, row.error()));
    }

    private Optional<SetKey> changeParked(String id, BiConsumer<Repository, ClosedRow> change) {
        UUID set;
        try {
            set = UUID.fromString(id.strip());
        } catch (IllegalArgumentException noId) {
            return Optional.empty();
        }
        Optional<SetKey> found = database.transfers.call(repository -> repository
                .lockParked(collector, set)
                .map(parked -> {
                    SetKey key = itemOf(repository, parked).heading().key();
                    change.accept(repository, parked.row());
                    return key;
                }));
        changed.run();
        return found;
    }

    private List<Item> items(Function<Repository, List<Repository.HeadedRow>> query) {
        return database.transfers.call(repository -> query.apply(repository).stream()
                .map(found -> itemOf(repository, found))
                .toList());
    }

    /** A very long key does not end within the head. */
    private static Item itemOf(Repository repository, Repository.HeadedRow found) {
        UUID id = found.row().id();
        Manifest.Heading heading = Manifest.Heading.orNull(found.head());
        return new Item(
                found.row(),
                heading != null
                        ? heading
                        : Manifest.Heading.of(
                                repository.findManifests(List.of(id)).getOrDefault(id, found.head())));
    }
}
