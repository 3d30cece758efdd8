package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.modes.Cases.collecting;
import static io.github.camelcollect.modes.Cases.json;
import static io.github.camelcollect.modes.Cases.nextIs;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchModesTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @ParameterizedTest
    @CsvSource({
        "mode=count&count=2, count",
        "mode=time&window=5s, window",
        "mode=mixed&count=2&window=1m, count",
        "mode=mixed&count=9&window=5s, window",
        "mode=propertyChange&changeOn=header.k&window=5s, window",
        "mode=manual&timeout=5s, timeout",
        "mode=count&count=9&timeout=5s, timeout",
        "mode=time&window=1m&timeout=5s, timeout",
        "mode=manual&maxSetSize=2, count"
    })
    void eachKeyHasItsOwnSetAndKeysCompareByText(String options, String cause) throws Exception {
        collecting(routes, options + "&correlate=header.k");
        routes.send("direct:in", 1, "k", 7);
        routes.send("direct:in", 2, "k", "other");
        routes.send("direct:in", 3, "k", "7");
        routes.send("direct:in", 4, "k", "other".getBytes(UTF_8));
        routes.advance(ofSeconds(5));

        Map<String, Object> sets = new HashMap<>();
        for (int i = 0; i < 2; i++) {
            Exchange next = routes.out.next();
            sets.put(setOf(next).getKey(), next.getMessage().getBody());
            assertThat(setOf(next).getCompletedBy()).isEqualTo(cause);
            assertThat(setOf(next).isComplete()).isTrue();
        }
        assertThat(sets).isEqualTo(json("{'7': [1, 3], 'other': [2, 4]}"));
        assertThat(openSets()).isZero();
    }

    @Test
    void aMixedWindowRunsFromItsOwnFirstMessage() throws Exception {
        collecting(routes, "mode=mixed&count=3&window=10s");
        send("a", "b", "c");
        nextIs(routes.out, "['a', 'b', 'c']", "count");
        routes.advance(ofSeconds(9));
        send("d");
        routes.advance(ofMillis(9999));
        assertThat(openSets()).isOne();
        routes.advance(ofMillis(1));
        nextIs(routes.out, "['d']", "window");
    }

    @ParameterizedTest
    @CsvSource({"false, 7000", "true, 4000"})
    void windowsRunFromTheStartOrOnTheClockAndEmptyOnesSendNothing(boolean aligned, int left) throws Exception {
        routes.advance(ofSeconds(3));
        collecting(routes, "mode=time&window=10s&alignWindow=" + aligned);
        routes.advance(ofSeconds(33));
        send(1);
        routes.advance(ofMillis(left - 1));
        send(2);
        routes.advance(ofMillis(1));
        send(3);
        nextIs(routes.out, "[1, 2]", "window");
        routes.advance(ofSeconds(10));
        nextIs(routes.out, "[3]", "window");
    }

    @Test
    void eachArrivalRestartsTheTimeout() throws Exception {
        collecting(routes, "mode=manual&timeout=5s");
        for (int i = 1; i <= 3; i++) {
            send(i);
            routes.advance(ofSeconds(4));
        }
        assertThat(openSets()).isOne();
        routes.advance(ofSeconds(1));
        nextIs(routes.out, "[1, 2, 3]", "timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&timeout=", "mode=mixed&window="})
    void aVeryLongTimeDoesNotWrapAround(String options) throws Exception {
        collecting(routes, options + "36500d&count=2");
        send(1, 2);
        nextIs(routes.out, "[1, 2]", "count");
    }

    @ParameterizedTest
    @CsvSource({"false, a a b b c a, aa bb c a", "true, a a b b c a, aab bc a", "true, a b c c, ab c c"})
    void aChangeOpensTheNextSetOrEndsThisOne(boolean included, String values, String sets) throws Exception {
        collecting(routes, "mode=propertyChange&changeOn=body&combine=string&includeChange=" + included);
        send((Object[]) values.split(" ", -1));
        routes.close();
        for (String set : sets.split(" ", -1)) {
            assertThat(routes.out.nextBody()).isEqualTo(set);
        }
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void changesCompareByTextAndAnAbsentValueIsNotAnEmptyOne() throws Exception {
        collecting(routes, "mode=propertyChange&changeOn=header.v&correlate=header.k");
        Object[] values = {1, "1", 1.0, null, null, ""};
        for (int i = 0; i < values.length; i++) {
            routes.send("direct:in", i, "v", values[i], "k", "a");
            routes.send("direct:in", "unchanged", "v", 0, "k", "b");
        }
        nextIs(routes.out, "[0, 1, 2]", "change");
        nextIs(routes.out, "[3, 4]", "change");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void theLastChangeDoesNotOutliveItsMode() throws Exception {
        collecting(routes, "mode=propertyChange&changeOn=body&includeChange=true");
        send("a", "b");
        nextIs(routes.out, "['a', 'b']", "change");
        routes.start(
                r -> r.from("collect:x?rememberFor=1m").routeId("collector").process(routes.out));
        send("c");
        nextIs(routes.out, "['c']", "wires");
    }

    @Test
    void maxBytesCountsEncodedValuesAndJoiners() throws Exception {
        collecting(routes, "mode=count&count=99&maxBytes=8&combine=string&joiner=--");
        send("é€", "x", "y", "12345678", "z");
        nextIs(routes.out, "'é€--x'", "bytes");
        nextIs(routes.out, "'y'", "bytes");
        nextIs(routes.out, "'12345678'", "bytes");
    }

    @Test
    void maxBytesMeasuresJsonAsItWasSent() throws Exception {
        collecting(routes, "mode=manual&maxBytes=10&combine=concat");
        send("[1,2]", new ByteArrayInputStream("[3,4]".getBytes(UTF_8)), "[5]");
        nextIs(routes.out, "[1, 2, 3, 4]", "bytes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sortBy=header.n                   | b d a c e
            sortBy=header.n&descending=true   | c a b d e
            sortBy=${header.n}                | b d a c e
            descending=true                   | e d c b a
            sortBy=arrival&descending=true    | e d c b a
            """)
    void sortingIsStableAndPutsMessagesWithoutAValueLast(String options, String order) throws Exception {
        collecting(routes, "mode=count&count=5&" + options);
        Object[] ranks = {9, 2L, 10.5, 2, null};
        for (int i = 0; i < ranks.length; i++) {
            routes.send("direct:in", "abcde".substring(i, i + 1), "n", ranks[i]);
        }
        Exchange sorted = routes.out.next();
        assertThat(sorted.getMessage().getBody()).isEqualTo(List.of(order.split(" ", -1)));
        assertThat(setOf(sorted).getResults())
                .extracting(CollectedSet.Result::getPayload)
                .isEqualTo(sorted.getMessage().getBody());
    }

    @Test
    void theCountIsOfItemsAndANullIsOne() throws Exception {
        collecting(routes, "mode=count&count=3&source=body.v&target=body.all&countTarget=body.n");
        send(json("{'v': 1, 'at': 1}"), json("{'v': 2, 'at': 2}"), "{\"v\": null, \"at\": 3}");
        assertThat(setOf(nextIs(routes.out, "{'all': [1, 2, null], 'n': 3}", "count"))
                        .getSize())
                .isEqualTo(3);
    }

    @Test
    void jsonIsParsedHoweverItWasSavedAndScalarsAreWrappedForTheirTimestamp() throws Exception {
        collecting(routes, "mode=count&count=3&parseJson=true&addTimestamp=true&countTarget=header.n");
        send("\uFEFF{\"a\": 1}\r\n", "{\"a\": 2}".getBytes(UTF_16), 3);
        String items = "[{T, 'a': 1}, {T, 'a': 2}, {T, 'value': 3}]";
        Exchange batch = nextIs(routes.out, items.replace("T", "'timestamp': '2026-01-01T00:00:00Z'"), "count");
        assertThat(batch.getMessage().getHeader("n")).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=count&count=9",
                "mode=time&window=60s",
                "mode=mixed&count=9&window=60s",
                "mode=propertyChange&changeOn=header.v",
                "mode=manual"
            })
    void aStopSendsTheOpenBatchOnThroughTheRoutesAfterIt(String options) throws Exception {
        routes.start(r -> {
            r.from("collect:x?" + options).to("seda:next");
            r.from("seda:next?pollTimeout=20").process(routes.out);
        });
        routes.send("collect:x", 1);
        routes.send("collect:x", 2);
        routes.close();
        nextIs(routes.out, "[1, 2]", "stop");
        assertThat(routes.context.getShutdownStrategy().hasTimeoutOccurred()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            correlate=header.none&source=body | [0] | has no key
            parseJson=true                    | [1, | line 1
            maxBytes=8                        | 123456789 | more than maxBytes=8
            completionPredicate=body.done     | {"done" | line 1
            sortBy=body[0]                    | {"n" | line 1
            """)
    void badInputFailsItsOwnSendAndLeavesTheSetAsItWas(String options, String bad, String cause) throws Exception {
        collecting(routes, "mode=count&count=2&" + options);
        routes.send("direct:in", "[1]", "none", "k");
        assertThat(routes.trySend("direct:in", bad).getException())
                .isInstanceOf(CollectException.class)
                .hasMessageContainingAll("collect:x", cause);
        routes.send("direct:in", "[2]", "none", "k");
        assertThat(routes.out.nextBody().toString()).isEqualTo("[[1], [2]]");
    }

    @Test
    void aValueWithoutASizeAndASetTooManyAreRefused() throws Exception {
        collecting(routes, "mode=count&count=2&maxBytes=99&correlate=header.k&maxOpenSets=1");
        routes.send("direct:in", "a", "k", 1);
        assertThat(routes.trySend("direct:in", Map.of(), "k", 1).getException())
                .hasMessageContaining("only text and bytes");
        assertThat(routes.trySend("direct:in", "b", "k", 2).getException()).isInstanceOf(CollectorFullException.class);
        routes.send("direct:in", "c", "k", 1);
        nextIs(routes.out, "['a', 'c']", "count");
        routes.send("direct:in", "b", "k", 2);
    }

    private void send(Object... bodies) {
        Arrays.stream(bodies).forEach(body -> routes.send("direct:in", body));
    }

    private int openSets() {
        return routes.collector("x").openSets();
    }
}
