package io.github.camelcollect.internal.engine.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.WireList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlotsRuleTest {
    private WireList roster = Bench.ABC;

    private Bench slots(SetKey key, Limits limits, OnDuplicate onDuplicate) {
        return new Bench(new SlotsRule(limits, () -> roster, onDuplicate), key);
    }

    @Test
    void queuedMessagesMakeSetsOfTheirOwnWithTheirOwnDeadlines() {
        Bench bench = slots(new TextKey("k"), Bench.limits(0, 100, 0), null);
        bench.wire("a1", 10);
        bench.wire("b1", 11);
        bench.wire("b2", 20);
        bench.wire("a2", 30);
        assertThatThrownBy(() -> bench.wire("a3", 31)).isInstanceOf(CollectorFullException.class);

        bench.wire("c1", 40);

        assertThat(bench.out()).isEqualTo("wires [0:a1 1:b1 2:c1] size 3");
        assertThat(bench.last.last().value()).isEqualTo("c1");
        assertThat(bench.outAt(119)).isEmpty();
        assertThat(bench.outAt(120)).isEqualTo("timeout [0:a2 1:b2 2:missing] size 2 incomplete");
        assertThat(bench.last.last().value()).isEqualTo("a2");
        assertThat(bench.set.isVacant()).isTrue();
    }

    @Test
    void everyArrivalRestartsTheTimeoutEvenOneThatIsNotKept() {
        Bench bench = slots(TextKey.SHARED, Bench.limits(10, 0, 50), OnDuplicate.KEEP_FIRST);
        bench.wire("b1", 1);
        bench.wire("b2", 5);

        assertThat(bench.outAt(14)).isEqualTo("duplicate b2");
        assertThat(bench.wire("a1", 15))
                .as("a shared round is never remembered")
                .isTrue();
        assertThat(bench.out()).isEqualTo("timeout [0:missing 1:b1 2:missing] size 1 incomplete");
    }

    @Test
    void aKeyIsRememberedForExactlyItsTime() {
        Bench bench = slots(new TextKey("k"), Bench.limits(0, 0, 50), null);
        Stream.of("a1", "b1", "c1").forEach(value -> bench.wire(value, 10));

        assertThat(bench.wire("a2", 59)).isFalse();
        assertThat(bench.wire("a2", 60)).isTrue();
    }

    @Test
    void aRunHasOneSetTimedFromItsStartWithTheWiresItBeganWith() {
        Bench bench = slots(new RunKey("run", 5, "1.0", Bench.ABC), Bench.limits(1000, 100, 0), OnDuplicate.QUEUE);
        roster = WireList.EMPTY;
        bench.rule.begin(bench.set, bench.entry(null, Status.SKIPPED, "origin"), 50);
        assertThat(bench.set.dueAt).isEqualTo(105);
        bench.wire("a1", 60);
        bench.wire("a2", 61);

        assertThat(bench.outAt(105)).isEqualTo("duplicate a2; timeout [0:a1 1:missing 2:missing] size 1 incomplete");
        assertThat(bench.released).containsExactly("origin");
        assertThat(bench.last.pathOf(bench.last.entries().get(1))).isEqualTo("1.0.1");
        assertThat(bench.last.having(Status.MISSING)).containsExactly("b", "c");
        assertThat(bench.wire("b1", 106)).isFalse();
        bench.rule.begin(bench.set, bench.entry(null, Status.SKIPPED, "again"), 107);
        assertThat(bench.set.open).isFalse();
    }

    @Test
    void whatWasInferredYieldsToAMessageAndNeverTakesAFilledSlot() {
        Bench bench = slots(new TextKey("k"), Bench.limits(0, 0, 0), OnDuplicate.FAIL);
        Arrival inferred = Arrival.of(bench.entry("a", Status.FAILED, "silent"), 0);
        assertThat(bench.rule.acceptIfEmpty(bench.set, inferred, 1, bench)).isTrue();
        assertThat(bench.rule.view(bench.set).last().value()).isEqualTo("silent");

        bench.wire("a1", 2);

        assertThat(bench.out()).isEqualTo("replaced silent");
        assertThat(bench.rule.acceptIfEmpty(bench.set, inferred, 3, bench)).isFalse();
        assertThatThrownBy(() -> bench.wire("a2", 4)).hasMessageContaining("key 'k'");
        bench.add(Arrival.of(bench.entry("b", Status.FAILED, "down"), 1), 5);
        assertThat(bench.rule.view(bench.set).last().value()).isEqualTo("a1");
        assertThat(bench.rule.view(bench.set).size()).isEqualTo(2);
    }

    @Test
    void aSetKeepsItsWiresAndTheExtraSlotGoesLast() {
        Bench bench = slots(new TextKey("k"), Bench.limits(0, 0, 0), null);
        bench.add(Arrival.of(bench.entry(null, Status.OK, "stray1"), WireIds.EXTRA), 1);
        bench.add(Arrival.of(bench.entry(null, Status.OK, "stray2"), WireIds.EXTRA), 1);
        bench.wire("a1", 1);
        bench.wire("c1", 1);
        assertThat(bench.out()).isEqualTo("replaced stray1");

        roster = new WireList(List.of(Bench.ABC.named("c")));
        bench.wire("b1", 2);

        assertThat(bench.out()).isEqualTo("wires [0:a1 1:b1 2:c1 3:stray2] size 4");
    }

    @Test
    void aPredicateSeesTheSetWithItsMessageAndMayEndIt() {
        Bench bench = slots(TextKey.SHARED, Bench.limits(0, 0, 0), null);
        List<String> seen = new ArrayList<>();
        Predicate<Arrival.Preview> quorum =
                open -> seen.add(Bench.textOf(open.contents().get())) && open.size() == 2;
        for (String value : List.of("b1", "b2", "a1")) {
            Wire wire = Bench.ABC.named(value.substring(0, 1));
            bench.add(Arrival.of(bench.entry(wire.name(), Status.OK, value), wire.id(), -1, 0, null, quorum), 1);
        }

        assertThat(seen)
                .containsExactly("[0:missing 1:b1 2:missing]", "[0:missing 1:b2 2:missing]", "[0:a1 1:b2 2:missing]");
        assertThat(bench.out()).isEqualTo("replaced b1; predicate [0:a1 1:b2 2:missing] size 2 incomplete");
    }

    @Test
    void aRequestEndsOneSetAStopAllAndAResetDiscardsThem() {
        Bench bench = slots(new TextKey("k"), Bench.limits(0, 0, 0), null);
        Stream.of("a1", "a2", "a3").forEach(value -> bench.wire(value, 1));
        bench.rule.complete(bench.set, CompletedBy.REQUEST, 2, bench);
        assertThat(bench.out()).isEqualTo("request [0:a1 1:missing 2:missing] size 1 incomplete");

        bench.rule.reset(bench.set, 3, bench);
        assertThat(bench.out()).isEqualTo("emptied; reset a2; reset a3");

        Stream.of("a4", "a5").forEach(value -> bench.wire(value, 4));
        bench.rule.complete(bench.set, CompletedBy.STOP, 5, bench);
        assertThat(bench.out()).contains("stop [0:a4", "stop [0:a5");
        assertThat(bench.set.isVacant()).isTrue();
    }
}
