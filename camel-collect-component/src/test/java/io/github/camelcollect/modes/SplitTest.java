package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.Sink.statusesOf;
import static io.github.camelcollect.modes.Cases.collecting;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.json;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Rejoining one split whose parts all start. */
class SplitTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyKindOfSplitIsRejoinedAcrossEveryKindOfHop(boolean pooled) throws Exception {
        List<String> starts = new ArrayList<>();
        rejoining(routes.pooled(pooled), "mode=auto&onFail=omit", r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            for (String kind : List.of(
                    "plain", "parallel", "streaming", "parallel-streaming", "shared", "parallel-shared", "timeout")) {
                for (String hop : List.of("direct", "seda", "toD", "toD-seda", "list", "list-seda", "tap", "threads")) {
                    if (pooled && (kind.startsWith("parallel") || kind.equals("timeout"))) {
                        continue;
                    }
                    starts.add("direct:" + kind + "-" + hop);
                    SplitDefinition split = r.from("direct:" + kind + "-" + hop)
                            .setHeader("to", r.constant(hop.endsWith("seda") ? "seda:part" : "direct:part"))
                            .split(r.body())
                            .parallelProcessing(kind.startsWith("parallel") || kind.equals("timeout"))
                            .streaming(kind.endsWith("streaming"))
                            .shareUnitOfWork(kind.endsWith("shared"));
                    if (kind.equals("timeout")) {
                        split.timeout(60_000);
                    }

                    switch (hop) {
                        case "direct", "seda" -> split.to(hop + ":part");
                        case "toD", "toD-seda" -> split.toD("${header.to}");
                        case "tap" -> split.wireTap("direct:part");
                        case "threads" -> split.threads(2).to("direct:part");
                        default -> split.recipientList(r.header("to"));
                    }
                }
            }
            r.from("seda:part?concurrentConsumers=3&pollTimeout=20").to("direct:part");
            r.from("direct:part")
                    .process(failOn(3))
                    .filter(r.body().isNotEqualTo(2))
                    .to("collect:x");
        });
        for (String start : starts) {
            for (List<Integer> parts : List.of(List.of(1, 2, 3, 4, 5), List.of(5, 4, 3), List.of(2), List.of(1, 2))) {
                routes.trySend(start, parts);
                Exchange joined = routes.out.next();
                assertThat(joined.getMessage().getBody())
                        .as(start)
                        .isEqualTo(parts.stream().filter(n -> n != 2 && n != 3).toList());
                assertThat(statusesOf(joined))
                        .as(start)
                        .isEqualTo(parts.stream()
                                .map(n -> n == 2 ? "skipped" : n == 3 ? "failed" : "ok")
                                .toList());
            }
        }
        assertThat(routes.collector("x").openSets() + routes.errors.size() + routes.out.size())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void filteredPartsAreSkippedAndAnEmptySplitIsAnEmptySet(boolean parallel, boolean streaming) throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.body())
                        .parallelProcessing(parallel)
                        .streaming(streaming)
                        .filter(exchange -> exchange.getMessage().getBody(Integer.class) % 2 == 0)
                        .to("collect:x"));
        routes.send("direct:in", upTo(10));
        assertThat(statusesOf(nextIs(routes.out, "[2, 4, 6, 8, 10]", "parts")))
                .filteredOn("skipped"::equals)
                .hasSize(5);
        for (Object nothing : Arrays.asList(List.of(), null, List.of(1))) {
            routes.send("direct:in", nothing, "order", 7);
            Exchange empty = nextIs(routes.out, "[]", "parts");
            assertThat(empty.getMessage().getHeader("order")).isEqualTo(7);
            assertThat(setOf(empty).isComplete()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nullsAreNoPartsAsCamelDropsThem(boolean streaming) throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in").split(r.body()).streaming(streaming).to("collect:x"));
        routes.send("direct:in", Arrays.asList(null, 1, null, 2, null));
        assertThat(setOf(nextIs(routes.out, "[1, 2]", "parts")).isComplete()).isTrue();
    }

    @Test
    void overlappingSplitsNeverMix() throws Exception {
        rejoining(routes, "mode=auto", r -> {
            r.from("seda:in?concurrentConsumers=3&pollTimeout=20")
                    .split(r.body())
                    .streaming()
                    .parallelProcessing()
                    .to("seda:part");
            r.from("seda:part?concurrentConsumers=3&size=10000&pollTimeout=20").to("collect:x");
        });
        Set<Object> expected = new HashSet<>();
        for (int i = 0; i < 300; i++) {
            List<Integer> parts =
                    IntStream.range(i * 100, i * 100 + 1 + i % 9).boxed().toList();
            expected.add(parts);
            routes.send("seda:in", parts);
        }
        for (int i = 0; i < 300; i++) {
            assertThat(expected.remove(routes.out.nextBody())).isTrue();
        }
    }

    @Test
    void twoSplitsOfOneMessageAreTwoSets() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.simple("${body[a]}"))
                        .to("collect:x")
                        .end()
                        .split(r.simple("${body[b]}"))
                        .streaming()
                        .to("collect:x")
                        .end());
        routes.send("direct:in", json("{'a': [1, 2], 'b': [3, 4, 5]}"));
        nextIs(routes.out, "[1, 2]", "parts");
        nextIs(routes.out, "[3, 4, 5]", "parts");
    }

    @Test
    void oneSplitCanFeedTwoCollectors() throws Exception {
        rejoining(routes, "mode=auto", r -> {
            r.from("direct:in")
                    .split(r.body())
                    .choice()
                    .when(r.body().isLessThan(3))
                    .to("collect:x")
                    .otherwise()
                    .to("collect:y");
            r.from("collect:y?mode=auto").process(routes.discards);
        });
        routes.send("direct:in", upTo(3));
        nextIs(routes.out, "[1, 2]", "parts");
        nextIs(routes.discards, "[3]", "parts");
    }

    @Test
    void aFailedPartFailsTheSetAfterAllTheOthersHaveCome() throws Exception {
        rejoining(
                routes,
                "mode=auto&combine=concat",
                r -> r.from("direct:in").split(r.body()).process(failOn(2)).to("collect:x"));
        routes.trySend("direct:in", List.of(1, 2, "[1,", 4));
        Exchange failed = routes.errors.next();
        assertThat(caughtBy(failed))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("part '1' failed: bad 2; part '2' failed", "JSON");
        assertThat(statusesOf(failed)).containsExactly("ok", "failed", "failed", "ok");
    }

    @ParameterizedTest
    @CsvSource({
        "retry,false,ok",
        "retry,true,ok",
        "handled,false,failed",
        "handled,true,failed",
        "continued,false,ok",
        "dead,false,failed",
        "dead,true,failed"
    })
    void aPartFailsOnlyWhenItsErrorHandlerSaysSo(String handling, boolean shared, String status) throws Exception {
        AtomicBoolean failedOnce = new AtomicBoolean();
        rejoining(routes, "mode=auto&onFail=collect", r -> {
            switch (handling) {
                case "retry" ->
                    r.onException(Exception.class).maximumRedeliveries(1).redeliveryDelay(0);
                case "handled" -> r.onException(Exception.class).handled(true);
                case "continued" -> r.onException(Exception.class).continued(true);
                default -> r.errorHandler(r.deadLetterChannel("collect:x"));
            }
            r.from("direct:in")
                    .split(r.body())
                    .shareUnitOfWork(shared)
                    .process(exchange -> {
                        if (exchange.getMessage().getBody().equals(2) && !failedOnce.getAndSet(true)) {
                            throw new IllegalStateException("once");
                        }
                    })
                    .to("collect:x");
        });
        routes.send("direct:in", upTo(3));
        assertThat(statusesOf(routes.out.next())).containsExactly("ok", status, "ok");
    }

    @Test
    void keepingFailuresCountsTheRest() throws Exception {
        rejoining(
                routes,
                "mode=auto&keep=failures&combine=summary&maxSetSize=2",
                r -> r.from("direct:in")
                        .split(r.body())
                        .process(failOn(2, 500))
                        .filter(r.body().isNotEqualTo(7))
                        .to("collect:x"));
        routes.trySend("direct:in", upTo(1000));
        Exchange joined = routes.out.next();
        assertThat(setOf(joined).getSize()).isEqualTo(999);
        assertThat(setOf(joined).getResults())
                .extracting(CollectedSet.Result::getIndex)
                .containsExactly(1, 499);
        assertThat(joined.getMessage().getBody(Map.class).get("mergeInfo").toString())
                .contains("totalItems=1000");
    }

    @Test
    void theSenderOfAPartSeesItsProgress() throws Exception {
        List<String> seen = new ArrayList<>();
        rejoining(routes, "mode=auto", r -> {
            r.from("direct:in").split(r.body()).to("direct:part");
            r.from("direct:stream").split(r.body()).streaming().to("direct:part");
            r.from("direct:part")
                    .to("collect:x")
                    .setBody(
                            r.simple(
                                    "${exchangeProperty.CamelCollectProgress.received}/${exchangeProperty.CamelCollectProgress[expected]} ${exchangeProperty.CamelCollectProgress.iterating}"))
                    .process(exchange -> seen.add(exchange.getMessage().getBody(String.class)));
        });
        routes.send("direct:in", upTo(2));
        routes.send("direct:stream", upTo(2));
        assertThat(seen).containsExactly("1/2 true", "2/2 false", "1/ true", "2/2 false");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileIsSplitAsItIsRead(boolean cached, @TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("rows.csv"), "a\nb\nc\n");
        routes.context.setStreamCaching(cached);
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("file:" + folder + "?initialDelay=0")
                        .split(r.body().tokenize("\n"))
                        .streaming()
                        .to("collect:x"));
        assertThat(nextIs(routes.out, "['a', 'b', 'c']", "parts").getMessage().getHeader(Exchange.FILE_NAME))
                .isEqualTo("rows.csv");
    }

    @Test
    void aTransactedRouteSplitsAndGoesOn() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:");
        routes.context
                .getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(database)));
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .transacted("required")
                        .split(r.body())
                        .filter(r.body().isNotEqualTo(3))
                        .to("collect:x")
                        .end()
                        .end()
                        .setBody(r.constant("went on")));
        for (List<Integer> parts : List.of(upTo(2), upTo(3))) {
            assertThat(routes.send("direct:in", parts).getMessage().getBody()).isEqualTo("went on");
            nextIs(routes.out, "[1, 2]", "parts");
        }
    }

    @Test
    void aMessageThatIsNoPartIsRefused() throws Exception {
        collecting(routes, "mode=auto");
        assertThat(routes.trySend("direct:in", 1).getException()).hasMessageContainingAll("part of none", "partIndex");
        assertThat(routes.trySend("collect:x?action=complete", 1).getException())
                .hasMessageContainingAll("part of none", "send the action from a part");
    }

    @Test
    void aSplitWhosePartsAreAllFilteredBehindADynamicStepKeepsItsHeaders() throws Exception {
        routes.start(r -> {
            r.from("direct:in").split(r.body()).toD("direct:${header.to}");
            r.from("direct:part").filter(r.body().isEqualTo("never")).to("collect:x");
            r.from("collect:x?mode=auto").process(routes.out);
        });
        routes.send("direct:in", List.of(1, 2), "to", "part", "order", 7);

        assertThat(routes.out.next().getMessage().getHeaders()).containsEntry("order", 7);
    }
}
