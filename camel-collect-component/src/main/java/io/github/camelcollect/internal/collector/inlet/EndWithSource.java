package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.source.SourceEnd;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.camel.Exchange;

/**
 * The option {@code endWithSource}: notes which batches hold messages of each poll or split, and sends them when it ends. A split
 * then waits until all its batches are through the route, and fails if one of them did not get through.
 *
 * @param takesLists whether the send has {@code each}. Such a list is its own source, unless it is a piece of a larger one.
 * @param overlaps whether a window hands its messages on to the next, so that they are in whichever batch their key has
 */
record EndWithSource(Intake next, boolean takesLists, boolean overlaps, OpenSets sets, Admission admission)
        implements Intake {
    private static final int KEYS_PER_COMMIT = 500;

    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        SourceEnd source = SourceEnd.of(exchange);
        if (source == null && !takesLists) {
            sets.collector.warnings.once(
                    "a message is of no poll or split, so endWithSource will not end its batch. Set a timeout for such messages.");
            next.take(exchange, sender, acceptor, outbox);
            return;
        }
        if (source != null && sender.waiter() != null) {
            throw new CollectException(
                    "with endWithSource, the last batch waits for the end of this poll or split, which would"
                            + " wait for this send. Remove await and reply from it.");
        }
        Batches batches = source == null ? new Batches() : source.listener(sets, Batches::new);
        // A stored message is safe when its send returns. A split behind the collector's route would wait for itself.
        boolean waits = source != null && sets.database() == null && !admission.isAwaitedByRoute(exchange);
        Waiter split = waits ? Objects.requireNonNull(source).waiter() : null;
        if (split != null) {
            sets.dispatcher.beforeWaiting();
        }
        Acceptor noting = (set, arrival, now, effects) -> {
            boolean accepted = acceptor.accept(set, arrival, now, effects);
            if (accepted && set.filled > 0) {
                batches.open.add(new Batch(set.key, overlaps ? set.key : set.identity()));
            }
            return accepted;
        };
        next.take(exchange, split == null ? sender : sender.awaiting(split), noting, outbox);
        if (source == null || source.users.hasEnded()) {
            batches.run();
        } else {
            batches.forgetThoseThatLeft();
        }
    }

    /** One batch of a key, by its {@link OpenSet#identity}. A later one holds only the messages of other sources. */
    private record Batch(SetKey key, Object identity) {}

    /** A change that is made only if its batch is still open. */
    private record IfOpen(SetKey key, Object identity, Store.Change change) implements Store.KeyedChange {
        @Override
        public void apply(OpenSet set, long now, Effects effects) {
            if (set.open && (identity.equals(key) || identity.equals(set.identity()))) {
                change.apply(set, now, effects);
            }
        }
    }

    /** The batches that one source has messages in. */
    private final class Batches implements Runnable {
        private final Set<Batch> open = Collections.synchronizedSet(new LinkedHashSet<>());

        /** A long split must not keep a note of every batch that has left in another way. */
        void forgetThoseThatLeft() {
            if (open.size() > 2L * sets.store().openSets() + KEYS_PER_COMMIT) {
                List<Batch> noted = List.copyOf(open);
                Set<Batch> stillOpen = ConcurrentHashMap.newKeySet();
                changeEach(noted, batch -> (set, now, effects) -> stillOpen.add(batch), Effects.NONE);
                noted.stream().filter(batch -> !stillOpen.contains(batch)).forEach(open::remove);
            }
        }

        @Override
        public void run() {
            // A stored message is in no batch until its commit.
            sets.ifStored(JdbcStore::flush);
            List<Batch> ending = List.copyOf(open);
            ending.forEach(open::remove);
            Store.Change complete = sets.completing(CompletedBy.SOURCE);
            sets.persistently(outbox -> changeEach(ending, batch -> complete, outbox));
        }
    }

    private void changeEach(List<Batch> batches, Function<Batch, Store.Change> changes, Effects effects) {
        List<IfOpen> all = batches.stream()
                .map(batch -> new IfOpen(batch.key, batch.identity, changes.apply(batch)))
                .toList();
        for (int from = 0; from < all.size(); from += KEYS_PER_COMMIT) {
            sets.store().updateTogether(all.subList(from, Math.min(all.size(), from + KEYS_PER_COMMIT)), effects);
        }
    }
}
