package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.modes.Cases.collecting;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.reasonOf;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.github.camelcollect.Routes;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The completion predicate and the actions, which work in every mode. */
class EndingEarlyTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    static List<String> modes() {
        return List.of(
                "mode=count&count=9",
                "mode=time&window=1m",
                "mode=mixed&count=9&window=1m",
                "mode=propertyChange&changeOn=header.k",
                "mode=manual",
                "mode=auto&partIndex=header.i&partCount=header.n",
                "mode=slots&wires=w0,w1,w2");
    }

    @ParameterizedTest
    @MethodSource("modes")
    void anEndMarkerSendsTheSetThatItIsIn(String mode) throws Exception {
        keyed(mode + "&completionPredicate=header.last");
        send("a", 0, "last", false);
        send("b", 0, "last", "FALSE");
        send("a", 1, "last", "true");
        nextIs(routes.out, "['a0', 'a1']", "predicate");
        assertThat(routes.collector("x").openSets()).isOne();
    }

    @ParameterizedTest
    @MethodSource("modes")
    void aQuorumCountsTheArrivingMessageAndLeavesItsSenderUnchanged(String mode) throws Exception {
        keyed(mode + "&completionPredicate=${variable.collect.size} >= 2");
        assertThat(send("a", 0).getVariables()).isEmpty();
        send("a", 1);
        nextIs(routes.out, "['a0', 'a1']", "predicate");
    }

    @ParameterizedTest
    @MethodSource("modes")
    void actionsEndOneKeyOrAll(String mode) throws Exception {
        keyed(mode);
        List.of("a", "b", "c", "d").forEach(key -> send(key, 0));

        routes.send("collect:x?action=complete", "adds nothing", "k", "a");
        nextIs(routes.out, "['a0']", "request");
        routes.send("collect:x?action=reset", "adds nothing", "k", "b");
        Exchange discard = routes.discards.next();
        assertThat(List.of(discard.getMessage().getBody(), reasonOf(discard))).containsExactly("b0", "reset");
        routes.send("collect:x?action=complete", "no such set", "k", "z");
        assertThat(routes.trySend("collect:x?action=complete", "").getException())
                .hasMessageContaining("no key");

        routes.send("collect:x?action=completeAll", "");
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactlyInAnyOrder(List.of("c0"), List.of("d0"));

        send("b", 1);
        send("e", 1);
        routes.send("collect:x?action=resetAll", "");
        assertThat(List.of(routes.discards.nextBody(), routes.discards.nextBody()))
                .containsExactlyInAnyOrder("b1", "e1");
        routes.close();
        assertThat(routes.out.size() + routes.errors.size() + routes.discards.size())
                .isZero();
    }

    @Test
    void anActionStartsTheWindowAfresh() throws Exception {
        collecting(routes, "mode=mixed&count=9&window=10s");
        routes.send("direct:in", 1);
        routes.advance(ofSeconds(9));
        routes.send("collect:x?action=reset", "");
        routes.send("direct:in", 2);
        routes.advance(ofSeconds(9));
        routes.send("direct:in", 3);
        routes.send("collect:x?action=complete", "");
        nextIs(routes.out, "[2, 3]", "request");
    }

    @ParameterizedTest
    @ValueSource(strings = {"complete", "reset"})
    void aPartCanEndItsOwnSplitAndTheRestAreLate(String action) throws Exception {
        rejoining(
                routes,
                "mode=auto&discardUri=direct:discards",
                r -> r.from("direct:in")
                        .split(r.body())
                        .to("collect:x")
                        .filter(r.body().isEqualTo(2))
                        .to("collect:x?action=" + action));
        routes.send("direct:in", upTo(3));
        if (action.equals("complete")) {
            assertThat(setOf(nextIs(routes.out, "[1, 2]", "request")).getMissing())
                    .containsExactly(2);
        } else {
            assertThat(List.of(routes.discards.nextBody(), routes.discards.nextBody()))
                    .containsExactly(1, 2);
        }
        assertThat(reasonOf(routes.discards.next())).isEqualTo("late");
        assertThat(routes.collector("x").openSets() + routes.out.size()).isZero();
    }

    @Test
    void aPredicateSeesOnlyTheSetThatItsMessageJoins() throws Exception {
        collecting(routes, "mode=propertyChange&changeOn=body&completionPredicate=${variable.collect.size} == 2");
        List.of("a", "b", "b").forEach(body -> routes.send("direct:in", body));
        nextIs(routes.out, "['a']", "change");
        nextIs(routes.out, "['b', 'b']", "predicate");
    }

    @Test
    void aPredicateCanReadEveryResult() throws Exception {
        routes.context.getRegistry().bind("enough", (Predicate) exchange -> setOf(exchange).getResults().stream()
                        .mapToInt(result -> (Integer) result.getPayload())
                        .sum()
                >= 210);
        collecting(routes, "mode=manual&completionPredicate=#enough");
        upTo(21).forEach(n -> routes.send("direct:in", n));
        assertThat(routes.out.nextBody()).isEqualTo(upTo(20));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=manual&completionPredicate=${variable.collect.size} < 0",
                "mode=manual&completionPredicate=${variable.collect.results[0].payload} == 'none'",
                "mode=manual&completionPredicate=variable.collect.results[0].payload",
                "mode=auto&partIndex=header.i&correlate=header.k&completionPredicate=${variable.collect.size} < 0"
            })
    void aMessageCostsNoMoreInALargeSet(String options) throws Exception {
        collecting(routes, options + "&discardUri=direct:discards");
        bytesToSend(0, 200);
        long inSmallSet = bytesToSend(200, 400);
        bytesToSend(400, 3000);
        assertThat(bytesToSend(3000, 3200)).isLessThan(inSmallSet * 3 / 2);
        routes.send("collect:x?action=completeAll", "");
        assertThat(routes.out.nextSet().getSize()).isEqualTo(3200);
    }

    private long bytesToSend(int from, int to) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        IntStream.range(from, to).forEach(i -> routes.send("direct:in", 0, "i", i, "k", "a"));
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private void keyed(String options) throws Exception {
        rejoining(
                routes,
                options + "&correlate=header.k&discardUri=direct:discards",
                r -> r.from("direct:in").toD("collect:x?wire=w${header.i}"));
    }

    private Exchange send(String key, int index) {
        return send(key, index, "last", null);
    }

    private Exchange send(String key, int index, String header, Object value) {
        return routes.send("direct:in", key + index, "k", key, "i", index, "n", 3, header, value);
    }
}
