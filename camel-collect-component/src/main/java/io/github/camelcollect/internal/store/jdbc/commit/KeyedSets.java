package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import io.github.camelcollect.internal.store.jdbc.lease.Handover;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open sets of one collector in one layout: rows of {@code collect_key}, with their entries. */
public final class KeyedSets {
    private static final int PAGE = 200;
    private static final String ABANDONED = "it was opened under another mode, and no node has that mode any more";

    public final Scope scope;

    final SetLayout layout;
    final Context context;

    /** Why the sets that close are parked, or null if they are delivered. */
    final @Nullable String parkBecause;

    /** The open sets of all nodes are counted now and then. In between, this follows the changes of this node alone. */
    private final AtomicInteger open = new AtomicInteger();

    /**
     * What the sets of one collector have in common, whatever their layout.
     *
     * @param node this collector's row in {@code collect_node}
     * @param wake told of each time at which a set may be due
     */
    public record Context(
            String collector,
            UUID node,
            Database database,
            Committer committer,
            WireIds wireIds,
            EntryCodec codec,
            IntSupplier maxOpenSets,
            LongSupplier maxHeap,
            Handover handover,
            Backlog backlog,
            LongConsumer wake,
            Executor workers) {}

    public KeyedSets(Context context, SetLayout layout) {
        this(context, layout, null);
    }

    private KeyedSets(Context context, SetLayout layout, @Nullable String parkBecause) {
        this.context = context;
        this.layout = layout;
        this.parkBecause = parkBecause;
        scope = new Scope(context.collector(), layout.name());
    }

    public void update(String key, Store.Change change, Effects effects) {
        submit(List.of(new ChangeRequest(this, rowIdOf(key), key, change, encode(change), effects)));
    }

    /** Throws only what is known at once, as that the message cannot be stored. Otherwise the change is told of its end. */
    public void updateLate(Store.LateChange change, Effects effects) {
        String key = change.key().toString();
        context.committer()
                .submitLate(new ChangeRequest(this, rowIdOf(key), key, change, encode(change), effects), change);
    }

    public void updateTogether(List<? extends Store.KeyedChange> changes, Effects effects) {
        Map<SetKey, UUID> rowIds = new HashMap<>();
        List<ChangeRequest> requests = new ArrayList<>(changes.size());
        for (Store.KeyedChange change : changes) {
            byte[] content;
            try {
                content = encode(change);
            } catch (CollectException unstorable) {
                change.refused(unstorable);
                continue;
            }
            UUID rowId = rowIds.computeIfAbsent(change.key(), key -> rowIdOf(key.toString()));
            requests.add(new ChangeRequest(this, rowId, change.key().toString(), change, content, effects));
        }
        requests.forEach(item -> item.list = requests);
        submit(requests);
    }

    /** A change to a row if it still exists, for the {@link Committer}. */
    public Request changeOf(UUID rowId, Store.Change change, Effects effects) {
        return new ChangeRequest(this, rowId, null, change, null, effects);
    }

    /** Changes each open set once, a page at a time, and returns how many there were. */
    public int updateAll(Store.Change change, Effects effects) {
        // A set that starts from its key's queue is younger, so that its key would come up again.
        Set<UUID> reopened = new HashSet<>();
        Store.Change ifOpen = (set, now, noted) -> {
            if (set.open) {
                change.apply(set, now, noted);
            }
            if (set.open) {
                reopened.add(((StoredSet) set).rowId);
            }
        };
        context.committer().flush();
        int count = 0;
        List<KeyRow> page = read(repository -> repository.keys.findOpen(scope, 0, PAGE));
        while (!page.isEmpty()) {
            KeyRow last = page.get(page.size() - 1);
            count += page.size();
            Stream<UUID> ids = page.stream().map(KeyRow::id).filter(id -> !reopened.contains(id));
            context.committer()
                    .submit(ids.map(id -> changeOf(id, ifOpen, effects)).toList());
            page = page.size() < PAGE
                    ? List.of()
                    : read(repository -> repository.keys.findOpenAfter(scope, last, PAGE));
        }
        return count;
    }

    /** Stores a set that has closed in memory. */
    public void adopt(ClosedSet set, Effects effects) {
        Adoption adoption = new Adoption(this, set, effects);
        if (adoption.isLarge()) {
            context.committer().forgetter.forgetAheadOf(List.of(adoption));
            context.database().transfers.run(adoption::addAlone);
            adoption.followUps.forEach(Runnable::run);
        } else {
            submit(List.of(adoption));
        }
    }

    /** Parks the open sets of another layout, which would otherwise wait for ever, and returns how many there were. */
    public int parkAll(SetLayout abandoned) {
        Rule rule = abandoned.closingRule();
        return new KeyedSets(context, abandoned, ABANDONED)
                .updateAll((set, now, effects) -> rule.complete(set, CompletedBy.STOP, now, effects), Effects.NONE);
    }

    /** Reads a page of the open sets, oldest first. They are not locked. */
    public <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader) {
        return show(repository -> repository.keys.findOpen(scope, offset, limit), reader);
    }

    public <T> Optional<T> find(String key, Function<OpenSet, T> reader) {
        return show(repository -> repository.keys.find(rowIdOf(key)), reader).stream()
                .findFirst();
    }

    /** For each wire, how many of the oldest open sets hold a message from it. */
    public Map<String, Long> countByWire(int oldest) {
        return browse(0, oldest, set -> ((StoredSet) set).wires.filledNames()).stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
    }

    public int openSets() {
        return Math.max(0, open.get());
    }

    public void recounted(long openSets) {
        open.set((int) openSets);
    }

    /** Whether sends for new keys are refused. The count may be out of date, so it is then taken again each second. */
    public boolean isFull() {
        return openSets() >= context.maxOpenSets().getAsInt();
    }

    void countOpened(int opened) {
        open.addAndGet(opened);
    }

    void checkRoom(int uncommitted) {
        if (openSets() + uncommitted >= context.maxOpenSets().getAsInt()) {
            throw CollectorFullException.tooManySets();
        }
    }

    private void submit(List<? extends Request> requests) {
        try {
            context.committer().submit(requests);
        } finally {
            for (int i = requests.size() - 1; i >= 0; i--) {
                requests.get(i).giveBackUnlessCounted();
            }
        }
    }

    private byte @Nullable [] encode(Store.Change change) {
        Entry incoming = change.incoming();
        return incoming == null ? null : context.codec().encode(incoming);
    }

    private <T> List<T> show(Function<Repository, List<KeyRow>> query, Function<OpenSet, T> reader) {
        return read(repository -> {
            Commit unwritten = new Commit(repository);
            List<T> shown = new ArrayList<>();
            for (KeyRow row : query.apply(repository)) {
                StoredSet set = StoredSet.of(this, row);
                set.attach(unwritten, null);
                if (set.open) {
                    shown.add(reader.apply(set));
                }
            }
            return shown;
        });
    }

    private <T> T read(Function<Repository, T> query) {
        return context.database().transfers.call(query);
    }

    UUID rowIdOf(String key) {
        return Ids.hash(new Output()
                .text(scope.collector())
                .text(scope.layout())
                .text(key)
                .toBytes());
    }
}
