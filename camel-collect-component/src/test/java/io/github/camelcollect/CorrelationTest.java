package io.github.camelcollect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.DiscardReason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrelationTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private void start(String options, String... wires) throws Exception {
        routes.start(r -> {
            Stream.of(wires)
                    .forEach(wire -> r.from("direct:" + wire).routeId(wire).to("collect:x"));
            r.from("collect:x?discardUri=direct:discards&" + options
                            + (options.contains("correlate") ? "" : "&correlate=none"))
                    .onException(Exception.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
    }

    @Test
    void runsThatOvertakeEachOtherStayApart() throws Exception {
        CountDownLatch secondIsOut = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:start")
                    .setHeader("run", r.body())
                    .setBody(r.simple("A${body}"))
                    .to("collect:x")
                    .to("seda:b");
            r.from("seda:b?concurrentConsumers=2&pollTimeout=20")
                    .filter(r.header("run").isEqualTo(1))
                    .process(exchange -> secondIsOut.await())
                    .end()
                    .setBody(r.simple("B${header.run}"))
                    .to("collect:x");
            r.from("collect:x").process(routes.out).process(exchange -> secondIsOut.countDown());
        });

        routes.send("direct:start", 1);
        routes.send("direct:start", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("A2", "B2"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("A1", "B1"));
    }

    @Test
    void aSharedRoundSendsTheNewestOfEachWire() throws Exception {
        start("timeout=0", "a", "b", "c");
        Stream.of(1, 2, 3).forEach(value -> routes.send("direct:a", value));
        routes.send("direct:c", "c");
        assertThat(routes.out.size()).isZero();

        routes.send("direct:b", "b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(3, "b", "c"));
        assertThat(routes.collector("x").statistics().discards(DiscardReason.REPLACED))
                .isEqualTo(2);
        Message discarded = routes.discards.next().getMessage();
        assertThat(discarded.getBody()).isEqualTo(1);
        assertThat(discarded.getHeader("CamelCollectDiscardReason")).isEqualTo("replaced");
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"header.id", "${header.id}", "#id", "Header.ID"})
    void keysMeetByTheirText(String correlate) throws Exception {
        routes.context.getRegistry().bind("id", org.apache.camel.builder.Builder.header("id"));
        start("correlate=" + correlate, "a", "b", "c");

        routes.send("direct:a", "a7", "id", 7);
        routes.send("direct:a", "a8", "id", 8);
        routes.send("direct:c", "c7", "id", "7".getBytes(UTF_8));
        routes.send("direct:b", "b7", "id", "7");

        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody()).isEqualTo(List.of("a7", "b7", "c7"));
        assertThat(Sink.setOf(joined).getKey()).isEqualTo("7");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void eachWireMayFindItsKeyAndValueInItsOwnPlace() throws Exception {
        routes.start(r -> {
            r.from("direct:order").to("collect:x?correlate=body.id");
            r.from("direct:payment").to("collect:x?correlate=body.refs[0].order&source=body.amount");
            r.from("collect:x").process(routes.out);
        });

        routes.send("direct:payment", "\uFEFF{\"refs\": [{\"order\": 42}],\r\n \"amount\": 5}".getBytes(UTF_8));
        routes.send("direct:order", Map.of("id", "42"));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(Map.of("id", "42"), 5));
    }

    @Test
    void aMessageWithNoKeyFailsItsOwnSend() throws Exception {
        start("correlate=header.id", "a", "b");
        routes.send("direct:a", "a", "id", 1);

        assertThat(routes.trySend("direct:b", "secret").getException())
                .hasMessageContainingAll("collect:x", "route 'b'", "correlate=header.id")
                .hasMessageNotContaining("secret");

        routes.send("direct:b", "b", "id", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void withAKeyASecondMessageWaitsForTheNextSet() throws Exception {
        start("correlate=header.id", "a", "b");
        Stream.of("a1", "a2", "a3", "b1", "b2").forEach(body -> routes.send("direct:" + body.charAt(0), body, "id", 1));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a2", "b2"));

        routes.close();
        assertThat(routes.errors.nextBody()).isEqualTo(List.of("a3"));
    }

    @Test
    void keepFirstDiscardsTheSecond() throws Exception {
        start("onDuplicate=keep-first", "a", "b");
        Stream.of("a1", "a2", "b1").forEach(body -> routes.send("direct:" + body.charAt(0), body));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertThat(routes.discards.nextBody()).isEqualTo("a2");
    }

    @Test
    void failRefusesTheSecond() throws Exception {
        start("onDuplicate=fail", "a", "b");
        routes.send("direct:a", "a1");

        assertThat(routes.trySend("direct:a", "a2").getException()).hasMessageContainingAll("wire 'a'", "onDuplicate");

        routes.send("direct:b", "b1");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
    }

    @Test
    void aMessageByNoWireGoesLastAndStandsInForNone() throws Exception {
        start("timeout=0", "a", "b");
        routes.send("collect:x", "stray 1");
        routes.send("collect:x", "stray 2");
        routes.send("direct:a", "a");
        assertThat(routes.out.size()).isZero();

        routes.send("direct:b", "b");

        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody()).isEqualTo(List.of("a", "b", "stray 2"));
        assertThat(Sink.setOf(joined).getResults())
                .extracting(CollectedSet.Result::getSource)
                .containsExactly("a", "b", null);
    }

    @Test
    void whereSetsArePerRunAMessageOfNoRunIsRefused() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a").to("collect:x");
            r.from("direct:b").to("collect:x");
            r.from("collect:x").process(routes.out);
        });

        assertThat(routes.trySend("collect:x", 1).getException()).hasMessageContaining("no run");
        assertThat(routes.trySend("direct:a", 1).getException()).hasMessageContaining("no run");
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @Test
    void templatesNameTheirWires() throws Exception {
        start("wires=a,b");

        routes.send("collect:x?wire=b", "b");
        assertThat(routes.trySend("collect:x?wire=c", "c").getException()).hasMessageContainingAll("'c'", "[a, b]");
        routes.send("collect:x?wire=a", "a");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void correlateNoneMakesOneRoundOfManyRuns() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .choice()
                    .when(r.body().isEqualTo("a"))
                    .to("collect:x")
                    .otherwise()
                    .to("collect:x");
            r.from("collect:x?correlate=none").process(routes.out);
        });

        routes.send("direct:start", "b");
        routes.send("direct:start", "a");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void correlateRunFollowsAnExchangeThroughABean() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:x")
                    .filter(r.body().isEqualTo(2))
                    .process(exchange -> routes.template().send("direct:b", exchange));
            r.from("direct:b").to("collect:x");
            r.from("collect:x?correlate=run").process(routes.out);
        });

        routes.send("direct:start", 1);
        routes.send("direct:start", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(2, 2));
        Garbage.collectUntil(() -> routes.collector("x").openSets() == 0);
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void timeoutMeasuresQuiet() throws Exception {
        start("correlate=header.id&timeout=10s", "a", "b", "c");
        routes.send("direct:a", "a", "id", 42);
        routes.advance(Duration.ofSeconds(9));
        routes.send("direct:a", "a again", "id", 43);
        routes.send("direct:b", "b", "id", 42);
        routes.send("direct:c", "c", "id", 43);
        routes.advance(Duration.ofSeconds(9));
        assertThat(routes.collector("x").openSets()).isEqualTo(2);

        routes.advance(Duration.ofSeconds(1));

        assertThat(List.of(
                        routes.errors.nextSet().getMissing(),
                        routes.errors.nextSet().getMissing()))
                .containsExactlyInAnyOrder(List.of("c"), List.of("b"));
    }

    @Test
    void deadlineMeasuresFromTheFirstArrival() throws Exception {
        start("correlate=header.id&deadline=10s", "a", "b", "c");
        routes.send("direct:a", "a", "id", 42);
        routes.advance(Duration.ofSeconds(10));

        Exchange timedOut = routes.errors.next();
        assertThat(timedOut.getMessage().getBody()).isEqualTo(List.of("a"));
        CollectTimeoutException fault = (CollectTimeoutException) Sink.caughtBy(timedOut);
        assertThat(fault.getKey()).isEqualTo("42");
        assertThat(fault.getMissing()).containsExactly("b", "c");
        assertThat(fault).hasMessageContaining("2 of 3 wires never came (b, c)");
    }

    @Test
    void onTimeoutPartialSendsWhatCame() throws Exception {
        start("timeout=1s&onTimeout=partial", "a", "b");
        routes.send("direct:b", "b");
        routes.advance(Duration.ofSeconds(1));

        Exchange partial = routes.out.next();
        assertThat(partial.getMessage().getBody()).isEqualTo(List.of("b"));
        assertThat(Sink.statusesOf(partial)).containsExactly("missing", "ok");
        assertThat(Sink.setOf(partial).isComplete()).isFalse();
        assertThat(Sink.setOf(partial).getCompletedBy()).isEqualTo("timeout");
    }

    @Test
    void onTimeoutDiscardHandsTheSetOn() throws Exception {
        start("timeout=1s&onTimeout=discard", "a", "b");
        routes.send("direct:b", "b");
        routes.advance(Duration.ofSeconds(1));

        Exchange discarded = routes.discards.next();
        assertThat(discarded.getMessage().getBody()).isEqualTo(List.of("b"));
        assertThat(discarded.getMessage().getHeader("CamelCollectDiscardReason"))
                .isEqualTo("timeout");
        assertThat(Sink.setOf(discarded).getMissing()).containsExactly("a");
    }

    @Test
    void limitsRefuseTheSendAndTheCollectorGoesOn() throws Exception {
        start("correlate=header.id&maxOpenSets=2&maxSetSize=2", "a", "b");
        routes.send("direct:a", "a", "id", 1);
        routes.send("direct:a", "a", "id", 2);
        routes.send("direct:a", "queued", "id", 2);

        assertThat(routes.trySend("direct:a", "a", "id", 3).getException())
                .isInstanceOf(CollectorFullException.class)
                .hasMessageContaining("maxOpenSets");
        assertThat(routes.trySend("direct:a", "a", "id", 2).getException())
                .isInstanceOf(CollectorFullException.class)
                .hasMessageContaining("maxSetSize");

        routes.send("direct:b", "b", "id", 1);
        routes.send("direct:a", "a", "id", 3);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }
}
