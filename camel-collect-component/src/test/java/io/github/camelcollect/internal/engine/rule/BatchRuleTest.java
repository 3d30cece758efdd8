package io.github.camelcollect.internal.engine.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class BatchRuleTest {
    private static Bench batch(Mode mode, long timeout, BatchRule.Bounds bounds) {
        return new Bench(new BatchRule(mode, Bench.limits(timeout, 0, 0), bounds), TextKey.SHARED);
    }

    /** A value's size is its length, and its changeOn value its first letter. */
    private static void send(Bench bench, long now, String... values) {
        for (String value : values) {
            String change = bench.rule.mode() == Mode.PROPERTY_CHANGE ? value.substring(0, 1) : null;
            Predicate<Arrival.Preview> endMarker =
                    open -> Bench.textOf(open.contents().get()).endsWith(open.size() - 1 + ":end]");
            bench.add(Arrival.of(bench.entry(null, Status.OK, value), 0, -1, value.length(), change, endMarker), now);
        }
    }

    @Test
    void mixedEndsByCountOrByAWindowFromItsFirstMessage() {
        Bench bench = batch(Mode.MIXED, 0, new BatchRule.Bounds(2, 10, 0, 0, 0, false));
        send(bench, 1, "a", "b");
        send(bench, 9, "c");

        assertThat(bench.outAt(18)).isEqualTo("count [0:a 1:b] size 2");
        assertThat(bench.outAt(19)).isEqualTo("window [0:c] size 1");
    }

    @Test
    void windowsRunBackToBackAndQuietMayEndOneEarly() {
        Bench bench = batch(Mode.TIME, 6, new BatchRule.Bounds(0, 10, 0, 0, 0, false).from(3));
        send(bench, 20, "a");
        assertThat(bench.outAt(22)).isEmpty();
        send(bench, 23, "b");

        assertThat(bench.outAt(29)).isEqualTo("window [0:a] size 1; timeout [0:b] size 1");
    }

    @Test
    void aWindowThatWasOpenedBeforeTheStartIsNotEndedByTheNextMessage() {
        Bench before = batch(Mode.TIME, 0, new BatchRule.Bounds(0, 100, 0, 0, 0, false));
        Rule restarted = batch(Mode.TIME, 0, new BatchRule.Bounds(0, 100, 0, 0, 0, false).from(20)).rule;
        send(before, 10, "a");
        restarted.accept(before.set, Arrival.of(before.entry(null, Status.OK, "b"), 0), 30, before);

        assertThat(before.outAt(99)).isEmpty();
        assertThat(before.outAt(110)).isEqualTo("window [0:a 1:b] size 2");
    }

    @Test
    void maxBytesCountsJoinersAndIsNeverPassed() {
        Bench bench = batch(Mode.MANUAL, 0, new BatchRule.Bounds(0, 0, 0, 5, 1, false));
        send(bench, 1, "ab", "cd", "e");
        assertThatThrownBy(() -> send(bench, 1, "sixsix")).hasMessageContaining("6 bytes");
        send(bench, 1, "fives", "end");

        assertThat(bench.out())
                .isEqualTo(
                        "bytes [0:ab 1:cd] size 2; bytes [0:e] size 1; bytes [0:fives] size 1; predicate [0:end] size 1");
    }

    @Test
    void aChangeOpensTheNextSetAndAFullBatchIsSent() {
        Bench bench = batch(Mode.PROPERTY_CHANGE, 0, new BatchRule.Bounds(0, 0, 0, 0, 0, false));
        send(bench, 1, "a1", "b1", "b2", "b3", "b4");

        assertThat(bench.out()).isEqualTo("change [0:a1] size 1; count [0:b1 1:b2 2:b3 3:b4] size 4");
    }

    @Test
    void anIncludedChangeEndsItsSetAndIsTheNextBaseline() {
        Bench bench = batch(Mode.PROPERTY_CHANGE, 0, new BatchRule.Bounds(0, 0, 0, 0, 0, true));
        send(bench, 1, "a1", "b1", "c1", "c2", "d1");

        assertThat(bench.out()).isEqualTo("change [0:a1 1:b1] size 2; change [0:c1] size 1; change [0:c2 1:d1] size 2");
        assertThat(bench.set.isVacant()).isFalse();
    }
}
