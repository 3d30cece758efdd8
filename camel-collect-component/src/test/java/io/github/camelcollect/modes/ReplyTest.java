package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    @Test
    void aCallerIsAnsweredAfterItsOneWayBranchesWithNoTimeout() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .routeId("caller")
                    .wireTap("direct:a")
                    .filter(r.body().isEqualTo("never"))
                    .wireTap("direct:b")
                    .end()
                    .end()
                    .to(Collect.to("x").reply())
                    .setBody(r.simple("${body}!"));
            r.from("direct:a").routeId("a").setBody(r.constant("A")).to("collect:x");
            r.from("direct:b").routeId("b").to("collect:x?optional=true");
            r.from("collect:x?combine=string")
                    .setHeader("status", r.constant(200))
                    .removeHeader("secret");
        });
        Message reply = routes.send("direct:in", "q", "secret", 1, "own", 2).getMessage();
        assertThat(reply.getBody()).isEqualTo("qA!");
        assertThat(reply.getHeaders()).isEqualTo(Map.of("status", 200, "own", 2));
    }

    @ParameterizedTest
    @CsvSource({
        "reply, mode=count&count=2&timeout=header.wait,",
        "await, mode=mixed&count=2&window=header.wait, 0",
        "await, 'wires=a,b&correlate=header.k&onTimeout=partial&deadline=header.wait',"
    })
    void aSenderMayWaitOnlyForASetThatItsMessagesGiveATime(String option, String options, String wait)
            throws Exception {
        routes.start(r -> {
            r.from("direct:in").routeId("a").to("collect:x?" + option + "=true");
            r.from("collect:x?" + options).process(routes.out);
        });
        Exchange refused = CompletableFuture.supplyAsync(() -> routes.trySend("direct:in", "a", "k", 1, "wait", wait))
                .get(5, TimeUnit.SECONDS);
        assertThat(refused.getException()).hasMessageContaining("could wait for ever");
        assertThat(routes.collector("x").openSets()).isZero();

        CompletableFuture<Exchange> waiting =
                CompletableFuture.supplyAsync(() -> routes.send("direct:in", "b", "k", 1, "wait", "1s"));
        await().until(() -> routes.collector("x").openSets() == 1);
        routes.advance(Duration.ofSeconds(1));
        assertThat(waiting.get(5, TimeUnit.SECONDS).getException()).isNull();
        assertThat(routes.out.nextBody()).isEqualTo(List.of("b"));
    }

    @Test
    void aQuorumThatIsInBeforeTheCallerStillAnswersIt() throws Exception {
        routes.start(r -> {
            r.from("direct:in").to("collect:x?wire=a").to("collect:x?wire=b").to("collect:x?wire=caller&reply=true");
            r.from(
                            "collect:x?wires=a,b,c,caller&correlate=header.k&timeout=1h&completionPredicate=${variable.collect.size} == 2")
                    .process(routes.out);
        });
        assertThat(routes.send("direct:in", "v", "k", 1).getMessage().getBody()).isEqualTo(List.of("v", "v", "v"));
        assertThat(routes.out.nextSet().getMissing()).containsExactly("c");
    }

    @Test
    void eachCallerOfABatchGetsItsOwnCopyOfAStreamAndKeepsItsOwnHeaders() throws Exception {
        routes.context.getStreamCachingStrategy().setSpoolEnabled(true);
        routes.context.getStreamCachingStrategy().setSpoolThreshold(1);
        routes.start(r -> {
            r.from("direct:in").to("collect:x?reply=true").setBody(r.simple("${header.id}:${bodyAs(String)}"));
            r.from("collect:x?mode=count&count=2&timeout=1h&combine=string")
                    .convertBodyTo(InputStream.class)
                    .log("sent");
        });
        CompletableFuture<Object> first = routes.template().asyncRequestBodyAndHeader("direct:in", "a", "id", 1);
        await().until(() -> routes.collector("x").openSets() == 1);
        assertThat(routes.send("direct:in", "b", "id", 2).getMessage().getBody())
                .isEqualTo("2:ab");
        assertThat(first).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("1:ab");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailureReachesTheCallerUnlessTheRouteAnswersForIt(boolean handled) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&timeout=1h")
                .onException(Exception.class)
                .handled(handled)
                .setBody(r.constant("sorry"))
                .end()
                .throwException(new IllegalStateException("down")));
        Exchange caller = routes.trySend("collect:x?reply=true", "q");
        assertThat(caller.getMessage().getBody()).isEqualTo(handled ? "sorry" : "q");
        assertThat(caller.isFailed()).isEqualTo(!handled);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reply=true             | combine=array                                 | Make it the last of the sends
            reply=true             | correlate=header.k                            | could wait for ever
            reply=true             | mode=manual&timeout=1s&dataSource=#db         | not used with dataSource
            reply=true&each=body   | mode=manual&timeout=1s                        | only one reply
            reply=true&await=false | mode=manual&timeout=1s                        | Remove await=false
            """)
    void aReplyThatCannotComeIsRefused(String send, String from, String fix) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:in").to("collect:x?wire=a&" + send).to("collect:x?wire=b");
                    r.from("collect:x?" + from).process(routes.out);
                }))
                .hasStackTraceContaining(fix);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=count&count=2&combine=#first",
                "mode=count&count=2&combine=first",
                "mode=count&count=2&headers=first",
                "wires=a,b&correlate=header.k&combine=first"
            })
    void noCallerGetsAnothersHeaders(String options) throws Exception {
        routes.context.getRegistry().bind("first", (AggregationStrategy) (old, next) -> old == null ? next : old);
        routes.start(r -> r.from("collect:x?timeout=1h&" + options).setHeader("status", r.constant(200)));
        CompletableFuture<Exchange> ada = CompletableFuture.supplyAsync(
                () -> routes.send("collect:x?reply=true&wire=a", 1, "k", 1, "Authorization", "ada", "Cookie", "ada"));
        await().until(() -> routes.collector("x").openSets() == 1);

        Exchange bo = routes.send("collect:x?reply=true&wire=b", 2, "k", 1, "Authorization", "bo");

        assertThat(bo.getMessage().getHeaders()).isEqualTo(Map.of("k", 1, "Authorization", "bo", "status", 200));
        assertThat(ada.get(5, TimeUnit.SECONDS).getMessage().getHeaders()).containsEntry("Authorization", "ada");
    }

    @Test
    void aMessageCannotTakeAwayTheTimeThatACallerWaitsFor() throws Exception {
        routes.start(r -> r.from("collect:x?mode=manual&timeout=header.wait").process(routes.out));
        CompletableFuture<Exchange> waiting =
                CompletableFuture.supplyAsync(() -> routes.send("collect:x?reply=true", 1, "wait", "1s"));
        await().until(() -> routes.collector("x").openSets() == 1);

        assertThat(routes.trySend("collect:x", 2, "wait", 0).getException())
                .hasMessageContaining("could wait for ever");

        routes.advance(Duration.ofSeconds(1));
        assertThat(waiting.get(5, TimeUnit.SECONDS).getMessage().getBody()).isEqualTo(List.of(1));
    }

    @Test
    void aPartCannotWaitForABatchThatWaitsForTheEndOfItsSplit() throws Exception {
        routes.start(r -> {
            r.from("direct:in").split(r.body()).to("collect:x?await=true");
            r.from("collect:x?mode=count&count=2&endWithSource=true&timeout=1h").process(routes.out);
        });

        Exchange refused = CompletableFuture.supplyAsync(() -> routes.trySend("direct:in", List.of(1)))
                .get(5, TimeUnit.SECONDS);

        assertThat(refused.getException()).hasMessageContainingAll("endWithSource", "Remove");
    }

    @Test
    void aHeaderThatTheRouteSetsReachesEveryCallerThoughOneSentTheSame() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&timeout=1h&headers=first")
                .setHeader("Content-Type", r.simple("application/${headers.size}")));
        routes.send("collect:x", 1, "Content-Type", "application/1");

        assertThat(routes.send("collect:x?reply=true", 2, "Content-Type", "text/plain")
                        .getMessage()
                        .getHeader("Content-Type"))
                .isEqualTo("application/1");
    }
}
