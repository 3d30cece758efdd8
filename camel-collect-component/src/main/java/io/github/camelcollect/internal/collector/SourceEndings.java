package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.source.SourceEnd;
import io.github.camelcollect.internal.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** With {@code endWithSource}, notes which batches hold messages of each poll or split, and sends them when it ends. */
final class SourceEndings {
    private static final int KEYS_PER_COMMIT = 500;

    private final OpenSets sets;
    private final Warnings warnings;

    SourceEndings(OpenSets sets, Warnings warnings) {
        this.sets = sets;
        this.warnings = warnings;
    }

    void added(@Nullable SourceEnd source, List<? extends Addition> additions) {
        if (source == null) {
            warnings.once(
                    "a message is of no poll or split, so endWithSource will not end its batch. Set a timeout for such messages.");
            return;
        }
        Batches batches = source.listener(this, Batches::new);
        batches.note(additions);
        if (source.hasEnded()) {
            batches.run();
        }
    }

    /** A list that is sent with {@code each} is its own source, unless it is a piece of a larger one. */
    void addedList(@Nullable SourceEnd source, List<? extends Addition> additions) {
        if (source != null) {
            added(source, additions);
            return;
        }
        Batches batches = new Batches();
        batches.note(additions);
        batches.run();
    }

    /** The batches that one source has messages in, by key. */
    private final class Batches implements Runnable {
        private Map<SetKey, Object> open = new LinkedHashMap<>();

        synchronized void note(List<? extends Addition> additions) {
            for (Addition added : additions) {
                if (added.batch != null) {
                    open.put(added.key, added.batch);
                }
            }
            // A long split must not keep the keys of all the batches that have left in other ways.
            if (open.size() > 2L * sets.store().openSets() + KEYS_PER_COMMIT) {
                Set<SetKey> stillOpen = ConcurrentHashMap.newKeySet();
                changeEach(open, (set, now, effects) -> stillOpen.add(set.key), Effects.NONE);
                open.keySet().retainAll(stillOpen);
            }
        }

        @Override
        public void run() {
            Map<SetKey, Object> ending;
            synchronized (this) {
                ending = open;
                open = new LinkedHashMap<>();
            }
            sets.persistently(outbox -> changeEach(ending, sets.completing(CompletedBy.SOURCE), outbox));
        }
    }

    private void changeEach(Map<SetKey, Object> batches, Store.Change change, Effects effects) {
        List<IfSameBatch> all = batches.entrySet().stream()
                .map(batch -> new IfSameBatch(batch.getKey(), batch.getValue(), change))
                .toList();
        for (int from = 0; from < all.size(); from += KEYS_PER_COMMIT) {
            sets.store().updateTogether(all.subList(from, Math.min(all.size(), from + KEYS_PER_COMMIT)), effects);
        }
    }

    /** A later batch of the key holds only the messages of others. */
    private record IfSameBatch(SetKey key, Object batch, Store.Change change) implements Store.KeyedChange {
        @Override
        public void apply(OpenSet set, long now, Effects effects) {
            if (set.open && (batch.equals(key) || batch.equals(set.identity()))) {
                change.apply(set, now, effects);
            }
        }

        @Override
        public void refused(RuntimeException why) {
            throw why;
        }
    }
}
