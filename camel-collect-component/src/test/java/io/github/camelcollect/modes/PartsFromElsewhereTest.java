package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.Sink.statusesOf;
import static io.github.camelcollect.modes.Cases.collecting;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.reasonOf;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartsFromElsewhereTest {
    private static final String PARTS = "mode=auto&correlate=header.k&partIndex=header.i&partCount=header.n";

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @Test
    void aRepeatedIndexReplacesTheFirstAndCountsOnce() throws Exception {
        collecting(routes, PARTS + "&discardUri=direct:discards");
        send("c", 2, 3);
        send("old", 0, null);
        assertThat(send("a", 0, null).getProperty("CamelCollectProgress"))
                .isEqualTo(Map.of("received", 2, "expected", 3, "iterating", true));
        send("b", 1, null);
        nextIs(routes.out, "['a', 'b', 'c']", "parts");
        assertThat(reasonOf(routes.discards.next())).isEqualTo("replaced");
    }

    @Test
    void partsComeInAnyOrderWithTheCountOnTheLastOnly() throws Exception {
        collecting(routes, PARTS + "&firstIndex=1&rememberFor=0");
        Random random = new Random(6);
        for (int count : List.of(1, 2, 65, 66, 700)) {
            List<Integer> order = new ArrayList<>(upTo(count));
            Collections.shuffle(order, random);
            order.forEach(n -> send(n, n, n == count ? count : null));
            assertThat(routes.out.nextBody()).isEqualTo(upTo(count));
        }
    }

    @Test
    void numbersMayBeTextOrBytes() throws Exception {
        collecting(routes, PARTS);
        send("a", " 0\r\n", "4".getBytes(UTF_8));
        send("b", "1".getBytes(UTF_8), 4L);
        send("c", 2.0, "4.0");
        send("d", "03", "");
        nextIs(routes.out, "['a', 'b', 'c', 'd']", "parts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
              | 1   | 2 | [2] | has no key
            a |     | 2 | [2] | no partIndex
            a | one | 2 | [2] | not a whole number
            a | 0.5 | 2 | [2] | not a whole number
            a | -1  | 2 | [2] | out of range
            a | 2   | 2 | [2] | out of range
            a | 2   |   | [2] | firstIndex=1
            a | 1   | 3 | [2] | an earlier one said 2
            a | 0   | 2 | [2, | line 1
            b | 0   | 2000000000 | [2] | maxSetSize
            b | 2000000000 |     | [2] | maxSetSize
            """)
    void badInputFailsItsOwnSendAndLeavesTheSetAsItWas(
            String key, String index, String count, String body, String cause) throws Exception {
        collecting(routes, PARTS + "&combine=concat");
        send("[0]", 0, 2);
        assertThat(routes.trySend("direct:in", body, "k", key, "i", index, "n", count)
                        .getException())
                .isInstanceOf(CollectException.class)
                .hasMessageContaining(cause);
        send("[1]", 1, 2);
        nextIs(routes.out, "[0, 1]", "parts");
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @Test
    void aLatePartFailsUntilItsKeyIsForgotten() throws Exception {
        collecting(routes, PARTS);
        send("a", 0, 1);
        routes.advance(ofMinutes(10).minusMillis(1));
        assertThat(routes.trySend("direct:in", "b", "k", "a", "i", 0, "n", 1).getException())
                .hasMessageContaining("late");
        routes.advance(ofMillis(1));
        send("c", 0, 1);
        nextIs(routes.out, "['a']", "parts");
        nextIs(routes.out, "['c']", "parts");
    }

    @Test
    void aWindowSendsWhatCameAndTheRestIsDiscardedAsLate() throws Exception {
        collecting(routes, "mode=auto&parts=body.array&target=body.data&window=2s&discardUri=direct:discards");
        String part = "{\"v\": %1$d, \"array\": {\"arrayId\": 7, \"indexOfElement\": %1$d, \"arrayLength\": 3}}";
        routes.send("direct:in", part.formatted(1));
        routes.advance(ofSeconds(2));
        Exchange partial = nextIs(
                routes.out,
                "{'data': [{'v': 1}], 'array': {'arrayId': '7', 'allElementsIncluded': false, 'arrayLength': 1}}",
                "timeout");
        assertThat(setOf(partial).getMissing()).containsExactly(0, 2);
        routes.send("direct:in", part.formatted(2));
        assertThat(reasonOf(routes.discards.next())).isEqualTo("late");
    }

    @Test
    void aSetWhoseCountNeverCameTimesOutSayingSo() throws Exception {
        collecting(routes, PARTS + "&timeout=1s");
        send("b", 1, null);
        routes.advance(ofSeconds(1));
        assertThat(caughtBy(routes.errors.next())).hasMessageContaining("none said how many");
    }

    @Test
    void excludedPartsCountButAddNothing() throws Exception {
        collecting(routes, PARTS + "&partInclude=header.in");
        Object[] flags = {"False", null, true, 0};
        for (int i = 0; i < flags.length; i++) {
            routes.send("direct:in", i, "k", "a", "i", i, "n", 4, "in", flags[i]);
        }
        assertThat(statusesOf(nextIs(routes.out, "[1, 2]", "parts"))).containsExactly("skipped", "ok", "ok", "skipped");
    }

    @Test
    void aPathNamesTheEnclosingLevelsAndTwoSplitsCannotShareAKey() throws Exception {
        collecting(routes, PARTS + "&partPath=header.p");
        routes.send("direct:in", "a", "k", "a", "i", 0, "n", 2, "p", "1.0");
        assertThat(routes.trySend("direct:in", "z", "k", "a", "i", 1, "p", "1.1")
                        .getException())
                .hasMessageContaining("partPath '1.1'");
        routes.send("direct:in", "b", "k", "a", "i", 1, "p", List.of(1, 0));
        assertThat(routes.out.nextSet().getResults())
                .extracting(CollectedSet.Result::getPath)
                .containsExactly("1.0.0", "1.0.1");
    }

    @ParameterizedTest
    @CsvSource({"all, ok failed ok", "failures, failed"})
    void aPartThatFailsOnItsWayFillsItsPlaceUntilItComesAgain(String keep, String statuses) throws Exception {
        rejoining(
                routes,
                PARTS + "&onFail=collect&keep=" + keep,
                r -> r.from("direct:in")
                        .errorHandler(r.deadLetterChannel("log:dead?level=OFF"))
                        .process(failOn("bad"))
                        .to("collect:x"));
        routes.trySend("direct:in", "bad", "k", "a", "i", 0, "n", 3);
        routes.trySend("direct:in", "bad", "k", "a", "i", 1, "n", 3);
        send("a", 0, 3);
        send("c", 2, 3);
        assertThat(statusesOf(routes.out.next())).containsExactly(statuses.split(" ", -1));
    }

    private Exchange send(Object body, Object index, Object count) {
        return routes.send("direct:in", body, "k", "a", "i", index, "n", count);
    }
}
