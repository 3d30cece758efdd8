package io.github.camelcollect.internal.store.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.BatchRule;
import io.github.camelcollect.internal.engine.rule.Limits;
import io.github.camelcollect.internal.engine.rule.PartsRule;
import io.github.camelcollect.internal.engine.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryStoreTest {
    @ParameterizedTest
    @ValueSource(classes = {Batches.class, Parts.class})
    void concurrentChangesLookAsIfMadeOneAtATime(Class<?> changes) {
        new ModelCheckingOptions()
                .iterations(5)
                .invocationsPerIteration(40)
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(2)
                .actorsAfter(2)
                .check(changes);
    }

    @Test
    void onlyTheNewestKeysAreRemembered() {
        Parts parts = new Parts();
        IntStream.range(0, 200_000).forEach(key -> parts.add("k" + key, 0, 1));
        assertThat(parts.add("k199999", 0, 1)).containsExactly("late");
        assertThat(parts.add("k100000", 0, 1)).containsExactly("late");
        assertThat(parts.add("k0", 0, 1)).containsExactly("PARTS [0]");
    }

    public static class Batches extends Changes {
        public Batches() {
            super(new BatchRule(Mode.MIXED, new Limits(0, 0, 0, 9), new BatchRule.Bounds(3, 2, 0, 0, 0, false)));
        }
    }

    public static class Parts extends Changes {
        public Parts() {
            super(new PartsRule(new Limits(2, 0, 2, 9), false));
        }
    }

    /** Each operation returns what it let out of the store. */
    public abstract static class Changes {
        private final AtomicLong clock = new AtomicLong(1);
        private final MemoryStore store =
                new MemoryStore(clock::get, due -> {}, () -> 9, new MemoryBudget(() -> 1 << 26).newAccount());
        private final Rule rule;

        Changes(Rule rule) {
            this.rule = rule;
        }

        @Operation
        public List<String> send(@Param(gen = IntGen.class, conf = "0:2") int index) {
            return add("a", index, 3);
        }

        @Operation
        public void tick() {
            clock.incrementAndGet();
        }

        @Operation
        public List<String> expire() {
            Log log = new Log();
            store.updateDue(rule::expire, log);
            return log.lines;
        }

        @Operation
        public List<String> completeAll() {
            Log log = new Log();
            store.updateAll((set, now, effects) -> rule.complete(set, CompletedBy.REQUEST, now, effects), log);
            return log.lines;
        }

        @Operation
        public List<String> reset() {
            Log log = new Log();
            store.update(new TextKey("a"), rule::reset, log);
            return log.lines;
        }

        final List<String> add(String key, int index, int count) {
            Log log = new Log();
            Entry entry = new Entry(null, Status.OK, index, Entry.Details.NONE);
            store.update(
                    new TextKey(key),
                    (set, now, effects) -> {
                        if (!rule.accept(set, Arrival.of(entry, index, count, 0, null, null), now, effects)) {
                            log.lines.add("late");
                        }
                    },
                    log);
            return log.lines;
        }
    }

    private static final class Log implements Effects {
        final List<String> lines = new ArrayList<>();

        @Override
        public void closed(ClosedSet set) {
            lines.add(set.completedBy() + " "
                    + set.entries().stream().map(Entry::value).toList());
        }

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {
            lines.add(reason + " " + entry.value());
        }
    }
}
