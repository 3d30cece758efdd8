package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a shape cannot use is an error or a discard, and never just gone. */
class NothingLostTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void join(String options, Object a, Object b) throws Exception {
        routes.start(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            r.from("direct:a").routeId("a").setBody(exchange -> a).to("collect:x");
            r.from("direct:b").routeId("b").setBody(exchange -> b).to("collect:x");
            r.from("collect:x?discardUri=direct:discards&" + options)
                    .onException(CollectException.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
        routes.trySend("direct:in", null, "topic", "inherited");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>maintenance</html>", "// prices\n{\"b\": 2}", "OK", "[INFO] started"})
    void textThatIsNotJsonFailsItsWireUnderMerged(String answer) throws Exception {
        join("combine=merged", Map.of("a", 1), answer.getBytes(UTF_8));

        assertThat(Sink.caughtBy(routes.errors.next()))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("wire 'b' failed", "not JSON")
                .hasMessageNotContaining(answer);
    }

    @Test
    void aBranchThatReportsItsFailureWithAnErrorPageKeepsItsOwnWords() throws Exception {
        join("combine=merged&failedWhen=${body} contains 'html'&onFail=collect", Map.of("a", 1), "<html>");

        assertThat(routes.out.nextBody())
                .isEqualTo(Map.of("a", 1, "success", false, "error", "the branch reported a failure"));
    }

    static Stream<Object> emptyBodies() {
        return Stream.of(null, "", " \r\n", new byte[0], "\uFEFF");
    }

    @ParameterizedTest
    @MethodSource("emptyBodies")
    void anEmptyBodyAddsNothingAndIsNoDiscard(Object empty) throws Exception {
        join("combine=merged", Map.of("a", 1), empty);

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 1));
        assertThat(routes.discards.size()).isZero();
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of("combine=merged", Map.of("a", 1), List.of(2), "a list"),
                Arguments.of("combine=merged", Map.of("a", 1), "7", "a number"),
                Arguments.of("combine=bytes", "a", 7, "a number"));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatDoesNotFitFailsItsWire(String options, Object a, Object b, String type) throws Exception {
        join(options, a, b);

        assertThat(Sink.caughtBy(routes.errors.next()))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("wire 'b' failed", type);
    }

    static Stream<Arguments> leftOut() {
        return Stream.of(
                Arguments.of("combine=first", "a", "b", "b", "leftOut"),
                Arguments.of(
                        "combine=object&keyBy=body.country",
                        Map.of("country", "SE", "n", 1),
                        Map.of("country", "SE"),
                        Map.of("country", "SE", "n", 1),
                        "replaced"));
    }

    @ParameterizedTest
    @MethodSource("leftOut")
    void aMessageWithNoPlaceInTheResultIsCountedAndDiscarded(
            String options, Object a, Object b, Object discarded, String reason) throws Exception {
        join(options, a, b);

        Message discard = routes.discards.next().getMessage();
        assertThat(discard.getBody()).isEqualTo(discarded);
        assertThat(discard.getHeader(CollectHeaders.DISCARD_REASON)).isEqualTo(reason);
        assertThat(Sink.statusesOf(routes.out.next())).containsExactly("ok", "ok");
        assertThat(Operations.of(routes.context).collectors().get(0).discards()).containsEntry(reason, 1L);
    }

    @Test
    void wiresThatShareATopicGoUnderTheirNames() throws Exception {
        join("combine=object", 1, 2);

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 1, "b", 2));
    }

    @Test
    void partsThatShareATopicGoUnderTheirIndexes() throws Exception {
        routes.start(r -> r.from("direct:in").split(r.body(), Collect.object()).log("${exchangeId}"));

        assertThat(routes.send("direct:in", List.of("a", "b"), "topic", "t")
                        .getMessage()
                        .getBody())
                .isEqualTo(Map.of("0", "a", "1", "b"));
    }

    @Test
    void aMulticastWhoseBranchesAllFailIsAnErrorThatNamesThem() throws Exception {
        routes.start(r -> {
            r.from("direct:omit")
                    .multicast(Collect.array().onFail(Collect.OnFail.OMIT))
                    .to("direct:a", "direct:b");
            r.from("direct:optional")
                    .multicast(Collect.array().optional("a", "b"))
                    .to("direct:a", "direct:b");
            r.from("direct:a").throwException(new IllegalStateException("a is down"));
            r.from("direct:b").throwException(new IllegalStateException("b is down"));
        });

        for (String uri : List.of("direct:omit", "direct:optional")) {
            assertThat(routes.trySend(uri, 1).getException())
                    .isInstanceOf(BranchFailedException.class)
                    .hasMessageContainingAll("a is down", "b is down");
        }
    }

    @Test
    void aTopicThatAFailedWireHasTooIsStillShared() throws Exception {
        join("combine=object&failedWhen=${body} == 2&onFail=omit", 1, 2);

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "ends the group"})
    void aBeanThatWouldLoseOrSplitItsGroupIsAnError(String deed) throws Exception {
        routes.context.getRegistry().bind("bean", (AggregationStrategy) (old, next) -> {
            next.setProperty(Exchange.AGGREGATION_COMPLETE_CURRENT_GROUP, deed.equals("ends the group"));
            return old == null ? next : null;
        });
        join("combine=#bean", 1, 2);

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("wire '", deed);
    }
}
