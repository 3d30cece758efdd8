package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.Sink.statusesOf;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.json;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NestedSplitTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource({"direct,false,false", "direct,true,false", "seda,false,false", "seda,true,true", "direct,false,true"})
    void threeLevelsComeBackAsTheyWere(String hop, boolean streaming, boolean pooled) throws Exception {
        String options = hop.equals("seda") ? "?concurrentConsumers=2&pollTimeout=20" : "";
        rejoining(routes.pooled(pooled), "mode=auto", r -> {
            // With pooling, Camel itself fails about one in 1,500 nested splits that run in parallel.
            r.from("direct:in").split(r.body()).parallelProcessing(!pooled).to(hop + ":middle");
            r.from(hop + ":middle" + options)
                    .split(r.body())
                    .streaming(streaming)
                    .to(hop + ":inner");
            r.from(hop + ":inner" + options)
                    .split(r.body())
                    .streaming(streaming)
                    .to("collect:inner");
            r.from("collect:inner?mode=auto").to("collect:middle");
            r.from("collect:middle?mode=auto").to("collect:x");
        });
        Random random = new Random(4);
        for (int i = 0; i < 60; i++) {
            Object tree = tree(random, 3, false);
            routes.send("direct:in", tree);
            assertThat(routes.out.nextBody()).isEqualTo(tree);
        }
    }

    @Test
    void aRouteThatSplitsRecursivelyRebuildsAnyTree() throws Exception {
        routes.start(r -> {
            r.from("direct:node")
                    .choice()
                    .when(r.body().isInstanceOf(List.class))
                    .to("direct:branch")
                    .otherwise()
                    .to("collect:x");
            r.from("direct:branch")
                    .setHeader("depth", r.simple("${header.depth}++"))
                    .split(r.body())
                    .to("direct:node");
            r.from("collect:x?mode=auto")
                    .choice()
                    .when(exchange -> exchange.getMessage().getHeader("depth").equals(1))
                    .process(routes.out)
                    .otherwise()
                    .process(exchange -> exchange.getMessage()
                            .setHeader("depth", exchange.getMessage().getHeader("depth", Integer.class) - 1))
                    .to("collect:x");
        });
        Random random = new Random(5);
        for (int i = 0; i < 60; i++) {
            Object tree = List.of(tree(random, 5, true), tree(random, 2, true));
            routes.send("direct:branch", tree, "depth", 0);
            assertThat(routes.out.nextBody()).isEqualTo(tree);
        }
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @Test
    void anInnerSetThatFailsOrIsFilteredIsThatPartOfTheOuterOne() throws Exception {
        rejoining(routes, "mode=auto&onFail=omit", r -> {
            r.from("direct:in")
                    .split(r.body())
                    .split(r.body())
                    .process(failOn(3))
                    .to("collect:inner");
            r.from("collect:inner?mode=auto")
                    .filter(r.simple("${body.size()} > 0"))
                    .to("collect:x");
        });
        routes.trySend("direct:in", json("[[1], [2, 3], [], [4]]"));
        assertThat(statusesOf(nextIs(routes.out, "[[1], [4]]", "parts")))
                .containsExactly("ok", "failed", "skipped", "ok");
    }

    @Test
    void aCollectorRejoinsOnlyTheNearestSplitAndKnowsItsPath() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .loop(2)
                        .copy()
                        .split(r.body())
                        .split(r.body())
                        .to("collect:x"));
        routes.send("direct:in", json("[[1, 2], [3]]"));
        List<String> paths = new ArrayList<>();
        while (routes.out.size() > 0) {
            paths.add(routes.out.nextSet().getResults().stream()
                    .map(CollectedSet.Result::getPath)
                    .toList()
                    .toString());
        }
        assertThat(paths).containsExactly("[0.0.0, 0.0.1]", "[0.1.0]", "[1.0.0, 1.0.1]", "[1.1.0]");
    }

    @Test
    void anInnerSplitThatIsNotCollectedDoesNotDisturbTheOuterOne() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.body())
                        .streaming()
                        .split(r.body())
                        .setBody(r.constant(0))
                        .end()
                        .loop(2)
                        .setHeader("h", r.constant(0))
                        .end()
                        .to("collect:x"));
        routes.send("direct:in", json("[[1, 2, 3], [], [4]]"));
        nextIs(routes.out, "[[1, 2, 3], [], [4]]", "parts");
    }

    @Test
    void loopsNest() throws Exception {
        rejoining(routes, "mode=auto", r -> {
            r.from("direct:in")
                    .loop(2)
                    .loop(3)
                    .setBody(r.simple("${exchangeProperty.CamelLoopIndex}"))
                    .to("collect:inner");
            r.from("collect:inner?mode=auto").to("collect:x");
        });
        routes.send("direct:in", "");
        nextIs(routes.out, "[[0, 1, 2], [0, 1, 2]]", "parts");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachPartCanFanOutAndBeJoined(boolean parallel) throws Exception {
        rejoining(routes, "mode=auto&onFail=omit", r -> {
            r.from("direct:in")
                    .split(r.body())
                    .parallelProcessing(parallel)
                    .multicast()
                    .parallelProcessing(parallel)
                    .to("direct:a", "direct:b");
            r.from("direct:a").process(failOn(2)).setBody(r.simple("a${body}")).to("collect:pair");
            r.from("direct:b")
                    .filter(r.body().isNotEqualTo(3))
                    .setBody(r.simple("b${body}"))
                    .to("collect:pair");
            r.from("collect:pair").to("collect:x");
        });
        routes.trySend("direct:in", upTo(4));
        assertThat(statusesOf(nextIs(routes.out, "[['a1', 'b1'], ['a4', 'b4']]", "parts")))
                .containsExactly("ok", "failed", "skipped", "ok");
    }

    @Test
    void aRejoinedSplitIsOneWireOfAFanOut() throws Exception {
        rejoining(routes, "combine=object", r -> {
            r.from("direct:in").multicast().parallelProcessing().to("direct:lines", "direct:size");
            r.from("direct:lines")
                    .split(r.body())
                    .parallelProcessing()
                    .process(failOn(9))
                    .to("collect:lines");
            r.from("collect:lines?mode=auto").to("collect:x?wire=lines");
            r.from("direct:size").setBody(r.simple("${body.size()}")).to("collect:x?wire=size");
        });
        routes.send("direct:in", upTo(3));
        nextIs(routes.out, "{'lines': [1, 2, 3], 'size': 3}", "wires");
        routes.send("direct:in", List.of());
        nextIs(routes.out, "{'lines': [], 'size': 0}", "wires");
        routes.trySend("direct:in", List.of(9));
        assertThat(caughtBy(routes.errors.next())).hasMessageContainingAll("wire 'lines'", "bad 9");
    }

    private static Object tree(Random random, int depth, boolean uneven) {
        if (depth == 0 || (uneven && random.nextInt(3) == 0)) {
            return random.nextInt(1000);
        }
        return Stream.generate(() -> tree(random, depth - 1, uneven))
                .limit(random.nextInt(4))
                .toList();
    }
}
