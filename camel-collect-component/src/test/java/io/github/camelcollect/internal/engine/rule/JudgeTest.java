package io.github.camelcollect.internal.engine.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {

    /** Wires a, b and the optional c, each given by the first letter of its status. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ooo | WIRES   | FAIL    | FAIL    | true  | SEND    | abc |
            oom | TIMEOUT | FAIL    | FAIL    | true  | SEND    | ab  |
            oof | WIRES   | FAIL    | COLLECT | true  | SEND    | ab  |
            oos | WIRES   | FAIL    | FAIL    | true  | SEND    | ab  |
            fmo | TIMEOUT | FAIL    | FAIL    | true  | RAISE   | ac  | x: the set with key 'k' timed out: 1 of 3 wires never came (b)
            omo | STOP    | DISCARD | FAIL    | true  | DISCARD | ac  | was still open at the stop
            omo | TIMEOUT | PARTIAL | FAIL    | true  | SEND    | ac  | timed out
            omo | REQUEST | FAIL    | FAIL    | true  | SEND    | ac  |
            fmo | TIMEOUT | PARTIAL | FAIL    | true  | RAISE   | ac  | in the set with key 'k', wire 'a' failed: down
            ffo | WIRES   | FAIL    | FAIL    | true  | RAISE   | abc | wires 'a', 'b' failed: down
            foo | WIRES   | FAIL    | OMIT    | true  | SEND    | bc  |
            fso | WIRES   | FAIL    | COLLECT | true  | SEND    | ac  |
            oso | WIRES   | FAIL    | COLLECT | true  | SKIP    | ac  | skipped wire 'b'
            oso | WIRES   | FAIL    | OMIT    | false | SEND    | ac  |
            fss | WIRES   | FAIL    | OMIT    | false | RAISE   | ''  | wire 'a' failed: down
            sss | WIRES   | FAIL    | OMIT    | false | SKIP    | ''  |
            """)
    void timeoutsComeBeforeFailuresAndFailuresBeforeSkips(
            String statuses,
            CompletedBy end,
            OnTimeout onTimeout,
            OnFail onFail,
            boolean requireAll,
            Verdict.Kind kind,
            String items,
            String says) {
        Bench bench = new Bench(new SlotsRule(Bench.limits(0, 0, 0), () -> Bench.ABC, null), new TextKey("k"));
        for (Wire wire : Bench.ABC.wires()) {
            switch (statuses.charAt(wire.id())) {
                case 'o' -> bench.wire(wire.name(), 1);
                case 'f' -> bench.add(Arrival.of(bench.entry(wire.name(), Status.FAILED, "down"), wire.id()), 1);
                case 's' -> bench.add(Arrival.of(Entry.absent(wire.name(), Status.SKIPPED), wire.id()), 1);
                default -> {}
            }
        }
        bench.rule.complete(bench.set, end, 2, bench);

        Verdict verdict = new Judge(onTimeout, onFail, requireAll).judge("x", bench.last);

        assertThat(verdict.kind()).isEqualTo(kind);
        assertThat(verdict.items().stream().map(Entry::source).collect(Collectors.joining()))
                .isEqualTo(items);
        String said =
                verdict.fault() == null ? verdict.notice() : verdict.fault().getMessage();
        if (says == null) {
            assertThat(said).isNull();
        } else {
            assertThat(said).contains(says);
        }
    }

    @Test
    void namesOnlyTheFirstTenOfManyParts() {
        Bench bench = new Bench(new PartsRule(new Limits(0, 0, 0, 100), false), new TextKey("k"));
        IntStream.range(0, 12).forEach(index -> bench.part(index, 24, Status.FAILED, 1));
        bench.rule.complete(bench.set, CompletedBy.TIMEOUT, 2, bench);

        assertThat(new Judge(OnTimeout.FAIL, OnFail.FAIL, true)
                        .judge("x", bench.last)
                        .fault())
                .hasMessageEndingWith("12 of 24 parts never came (12, 13, 14, 15, 16, 17, 18, 19, 20, 21 and 2 more)");
        assertThat(new Judge(OnTimeout.PARTIAL, OnFail.FAIL, true)
                        .judgeReply("x", bench.last)
                        .fault())
                .hasMessageStartingWith("x: part '0' failed: failed0; part '1'")
                .hasMessageEndingWith("failed9; 2 more failed");
    }
}
