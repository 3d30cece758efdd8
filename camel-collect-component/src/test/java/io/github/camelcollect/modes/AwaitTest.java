package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AwaitTest {
    private static final String PARTS = "mode=auto&correlate=header.k&partIndex=body&partCount=header.n&timeout=5s";

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @Test
    void oneThreadMaySendAgainWhileItsLastSetIsInAnAsynchronousStep() throws Exception {
        CountDownLatch allSent = new CountDownLatch(1);
        routes.start(r -> r.from("collect:x?mode=mixed&count=1&window=1m")
                .threads(1)
                .process(exchange ->
                        assertThat(allSent.await(10, TimeUnit.SECONDS)).isTrue())
                .process(routes.out));
        routes.template().setThreadedAsyncMode(false);

        List<CompletableFuture<Exchange>> sent = Stream.of(1, 2)
                .map(body -> routes.template()
                        .asyncSend(
                                "collect:x?await=true",
                                exchange -> exchange.getMessage().setBody(body)))
                .toList();
        allSent.countDown();

        assertThat(sent)
                .allSatisfy(send -> assertThat(send.join().getException()).isNull());
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly(List.of(1), List.of(2));
    }

    @Test
    void aThousandSendersWaitOnOneThreadUntilTheirBatchIsThrough() throws Exception {
        start("mode=mixed&count=1000&window=5s");
        List<CompletableFuture<Exchange>> senders =
                upTo(999).stream().map(this::send).toList();
        assertThat(senders).noneMatch(CompletableFuture::isDone);
        assertThat(failureOf(send(1000))).isNull();
        assertThat(routes.out.nextBody()).isEqualTo(upTo(1000));
        assertThat(senders).map(sender -> sender.join().getMessage().getBody()).isEqualTo(upTo(999));
    }

    @Test
    void aWindowAnActionAndAStopEachLetTheSenderGoOn() throws Exception {
        start("mode=time&window=5s");
        for (Runnable ending : List.<Runnable>of(
                () -> routes.advance(ofSeconds(5)),
                () -> routes.send("collect:x?action=complete", ""),
                routes::close)) {
            CompletableFuture<Exchange> sender = send(1);
            assertThat(sender).isNotDone();
            ending.run();
            assertThat(failureOf(sender)).isNull();
            assertThat(routes.out.size()).isOne();
            assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
        }
    }

    @Test
    void everySenderFailsIfTheRouteDoesOrItsSetIsReset() throws Exception {
        start("mode=mixed&count=2&window=5s");
        assertThat(List.of(send(6), send(6)))
                .allSatisfy(sender -> assertThat(failureOf(sender)).hasMessageContaining("bad [6, 6]"));
        CompletableFuture<Exchange> sender = send(1);
        routes.send("collect:x?action=reset", "");
        assertThat(failureOf(sender)).hasMessageContaining("reset");
    }

    @Test
    void aReplacedALateAndARefusedMessageFailTheirOwnSenders() throws Exception {
        start(PARTS + "&discardUri=direct:discards");
        CompletableFuture<Exchange> replaced = send(0);
        CompletableFuture<Exchange> first = send(0);
        assertThat(failureOf(replaced)).hasMessageContaining("replaced");
        assertThat(failureOf(send(7))).hasMessageContaining("out of range");
        assertThat(failureOf(send(1))).isNull();
        assertThat(failureOf(first)).isNull();
        assertThat(failureOf(send(1))).hasMessageContaining("late");
        assertThat(failureOf(send(1))).hasMessageContaining("late");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "discard"})
    void aPartThatWasToldOfAFailureIsNotLateWhenItComesAgain(String onTimeout) throws Exception {
        start(PARTS + "&onTimeout=" + onTimeout);
        CompletableFuture<Exchange> alone = send(0);
        routes.advance(ofSeconds(5));
        assertThat(failureOf(alone)).isInstanceOf(CollectTimeoutException.class);
        assertThat(List.of(send(0), send(1)))
                .allSatisfy(sender -> assertThat(failureOf(sender)).isNull());
        nextIs(routes.out, "[0, 1]", "parts");
    }

    @Test
    void aRouteCannotWaitForItsOwnCollector() throws Exception {
        routes.start(r -> r.from("collect:x?mode=mixed&count=1&window=5s")
                .doTry()
                .to("collect:x?await=true")
                .doCatch(CollectException.class)
                .process(routes.errors));
        routes.send("collect:x", 1);
        assertThat(caughtBy(routes.errors.next())).hasMessageContaining("wait for itself");
    }

    @Test
    void aBeanInTheRouteCannotWaitForItEither() throws Exception {
        routes.start(r -> r.from("collect:x?mode=mixed&count=1&window=5s")
                .process(exchange -> routes.errors.process(routes.trySend("collect:x?await=true", 2))));
        routes.send("collect:x", 1);
        assertThat(routes.errors.next().getException()).hasMessageContaining("wait for itself");
    }

    @Test
    void aListWaitsForAllItsItems() throws Exception {
        routes.start(r -> r.from("collect:list?mode=count&count=2&timeout=1h").process(routes.out));

        CompletableFuture<Object> list =
                routes.template().asyncRequestBody("collect:list?await=true&each=body", List.of(1, 2, 3));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
        routes.send("collect:list?await=true&each=body", List.of());
        assertThat(list).isNotDone();
        routes.send("collect:list", 4);

        assertThat(list).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void aTemplateMayWait() throws Exception {
        start("mode=mixed&count=2&window=5s");
        CompletableFuture<Exchange> other = send(1);
        routes.send("collect:x?await=true", 2);
        assertThat(failureOf(other)).isNull();
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
    }

    @Test
    void sendersThatGoOnToBlockOnAnotherSetLeaveThreadsToDeliverIt() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .routeId("in")
                    .to("collect:x?await=true")
                    .process(exchange ->
                            routes.send("direct:again", exchange.getMessage().getBody()));
            r.from("direct:again").to("collect:x?await=true");
            r.from("collect:x?mode=manual&timeout=5s&correlate=body").process(routes.out);
        });
        List<CompletableFuture<Exchange>> senders =
                upTo(50).stream().map(this::send).toList();

        await().until(() -> {
            routes.advance(ofSeconds(5));
            return senders.stream().allMatch(CompletableFuture::isDone);
        });

        assertThat(routes.out.size()).isEqualTo(100);
    }

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("direct:in").routeId("in").to("collect:x?await=true");
            r.from("collect:x?" + options).process(failOn(List.of(6, 6))).process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
    }

    private CompletableFuture<Exchange> send(int body) {
        Exchange exchange = new DefaultExchange(routes.context);
        exchange.getMessage().setBody(body);
        exchange.getMessage().setHeaders(new HashMap<>(Map.of("k", "a", "n", 2)));
        return ((DefaultConsumer) routes.context.getRoute("in").getConsumer())
                .getAsyncProcessor()
                .processAsync(exchange);
    }

    private static Exception failureOf(CompletableFuture<Exchange> sender) throws Exception {
        return sender.get(10, TimeUnit.SECONDS).getException();
    }
}
