package io.github.camelcollect.internal.engine.rule;

import static io.github.camelcollect.internal.engine.Arrival.UNKNOWN;
import static io.github.camelcollect.internal.engine.Status.FAILED;
import static io.github.camelcollect.internal.engine.Status.OK;
import static io.github.camelcollect.internal.engine.Status.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.WireList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartsRuleTest {
    private static Bench parts(SetKey key, boolean onlyFailures) {
        return new Bench(new PartsRule(Bench.limits(10, 0, 0), onlyFailures), key);
    }

    @Test
    void partsComeOutByIndexAndARepeatCountsOnce() {
        Bench bench = parts(new TextKey("k"), false);
        bench.part(2, UNKNOWN, OK, 1);
        bench.part(0, 4, OK, 1);
        bench.part(0, 4, FAILED, 1);
        assertThat(bench.rule.summary(bench.set).missing()).containsExactly("1", "3");
        bench.part(3, UNKNOWN, SKIPPED, 1);
        bench.part(1, UNKNOWN, OK, 1);

        assertThat(bench.out()).isEqualTo("replaced ok0; parts [0:failed0 1:ok1 2:ok2 3:skipped3] size 3");
        assertThat(bench.last.expected()).isEqualTo(4);
        assertThat(bench.last.having(FAILED)).containsExactly(0);
    }

    @Test
    void aPartThatDoesNotFitLeavesTheSetAsItWas() {
        Bench bench = parts(new TextKey("k"), false);
        bench.part(2, UNKNOWN, OK, 1);

        assertThatThrownBy(() -> bench.part(0, 2, OK, 2)).hasMessageContaining("part number 3 is out of range");
        assertThatThrownBy(() -> bench.part(4, UNKNOWN, OK, 2)).hasMessageContaining("would hold 5 parts");
        assertThatThrownBy(() -> bench.part(0, 5, OK, 2)).hasMessageContaining("keep=failures");
        bench.part(0, 3, OK, 3);
        assertThatThrownBy(() -> bench.part(1, 4, OK, 4)).hasMessageContaining("an earlier one said 3");
        assertThatThrownBy(() -> bench.part(3, UNKNOWN, OK, 4)).hasMessageContaining("part number 4");

        assertThat(bench.outAt(13)).isEqualTo("timeout [0:ok0 1:missing 2:ok2] size 2 incomplete");
    }

    @Test
    void keepingFailuresHoldsNothingElseAndLimitsOnlyThose() {
        Bench bench = parts(new TextKey("k"), true);
        IntStream.of(1, 3, 5, 7).forEach(index -> bench.part(index, 10, FAILED, 1));
        assertThatThrownBy(() -> bench.part(9, 10, FAILED, 1)).isInstanceOf(CollectorFullException.class);
        bench.part(3, 10, OK, 1);
        bench.part(9, 10, FAILED, 1);
        bench.part(0, 10, SKIPPED, 1);
        IntStream.of(2, 2, 6, 4).forEach(index -> bench.part(index, 10, OK, 1));

        assertThat(bench.outAt(11))
                .isEqualTo(
                        "replaced failed3; timeout [1:failed1 5:failed5 7:failed7 8:missing 9:failed9] size 8 incomplete");
        assertThat(bench.released).containsExactly("skipped0", "ok3", "ok2", "ok2", "ok6");
        assertThat(bench.last.last().value()).isEqualTo("ok4");
    }

    @Test
    void aBrokenSplitWaitsForThePartsThatStartedAndListsTheRest() {
        Bench bench = parts(new RunKey("split", 0, "", WireList.EMPTY), false);
        bench.part(0, 4, OK, 1);

        ((PartsRule) bench.rule).end(bench.set, 2, "it broke", 2, bench);
        assertThat(bench.out()).isEmpty();
        bench.part(1, 4, OK, 3);

        assertThat(bench.out()).isEqualTo("parts [0:ok0 1:ok1 2:missing 3:missing] size 2 incomplete");
        assertThat(bench.last.brokenBy()).isEqualTo("it broke");
    }

    @Test
    void aSplitThatEndsWithNoPartsIsEmptyAndOneWhosePartsNeverComeTimesOut() {
        for (int started : List.of(0, 1)) {
            Bench bench = parts(new RunKey("split", 0, "", WireList.EMPTY), false);
            bench.rule.begin(bench.set, bench.entry(null, SKIPPED, "origin"), 1);

            ((PartsRule) bench.rule).end(bench.set, started, null, 2, bench);

            assertThat(bench.outAt(12))
                    .isEqualTo(started == 0 ? "parts [] size 0" : "timeout [0:missing] size 0 incomplete");
            assertThat(bench.last.last().value()).isEqualTo("origin");
            assertThat(bench.last.resources()).isNotEmpty();
            assertThat(bench.released).isEmpty();
            bench.last.release();
            assertThat(bench.released).containsExactly("origin");
        }
    }

    @Test
    void entriesFarApartComeOutInOrder() {
        Random random = new Random(7);
        List<Integer> indexes = IntStream.range(0, 2000).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(indexes, random);
        for (boolean onlyFailures : List.of(false, true)) {
            Bench bench = new Bench(new PartsRule(new Limits(0, 0, 0, 2000), onlyFailures), new TextKey("k"));

            for (int i = 0; i < indexes.size(); i++) {
                int again = indexes.get(random.nextInt(i + 1));
                bench.part(again, i == indexes.size() - 1 ? UNKNOWN : 2000, again % 7 == 0 ? FAILED : OK, 1);
                if (bench.last == null) {
                    bench.part(indexes.get(i), 2000, indexes.get(i) % 7 == 0 ? FAILED : OK, 1);
                }
            }

            assertThat(bench.last.size()).isEqualTo(2000);
            assertThat(bench.last.entries().stream().map(Entry::index))
                    .isEqualTo(IntStream.range(0, 2000)
                            .filter(index -> !onlyFailures || index % 7 == 0)
                            .boxed()
                            .toList());
        }
    }
}
