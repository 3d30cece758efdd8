package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.support.service.ServiceHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Completed sets that wait in the database while their route stops and starts. */
@ParameterizedClass
@EnumSource(Db.class)
class StoredBacklogTest {
    private static final String EACH = "collect:x?mode=count&count=1&combine=first";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final Db db;
    private String url;

    StoredBacklogTest(Db db) {
        this.db = db;
    }

    @BeforeEach
    void createDatabase() {
        url = db.create();
    }

    @Test
    void aLineKeepsItsOrderOverABriefPause() throws Exception {
        Semaphore turns = new Semaphore(0);
        Routes node = nodes.start(
                url,
                own -> routes ->
                        routes.from(EACH).routeId("joined").process(own.out).process(set -> turns.acquire()));
        var unused = node.template().asyncSendBody("collect:x", 0);
        assertThat(node.out.nextBody()).isEqualTo(0);
        IntStream.range(1, 50).forEach(body -> node.send("collect:x", body));
        Consumer consumer = node.context.getRoute("joined").getConsumer();

        ServiceHelper.suspendService(consumer);
        node.send("collect:x", 50);
        turns.release(52);
        ServiceHelper.resumeService(consumer);
        node.send("collect:x", 51);

        expectInOrder(node.out, 1, 52);
    }

    @Test
    void aBusySenderDoesNotOvertakeWhatWaitedForTheRoute() throws Exception {
        Routes node = nodes.start(url, EACH);
        Consumer consumer = node.context.getRoute("joined").getConsumer();

        for (int round = 0; round < 10; round++) {
            int first = 30 * round;
            ServiceHelper.suspendService(consumer);
            Semaphore sent = new Semaphore(0);
            CompletableFuture<Void> sender = CompletableFuture.runAsync(
                    () -> IntStream.range(first, first + 30).forEach(body -> {
                        node.send("collect:x", body);
                        sent.release();
                    }));
            sent.acquire(10);
            ServiceHelper.resumeService(consumer);
            sender.get(10, TimeUnit.SECONDS);
            expectInOrder(node.out, first, first + 30);
        }
    }

    @Test
    void aStopLeavesWhatItHasNoTimeForInOrderAndIsNotForced() throws Exception {
        Routes before = nodes.create(url);
        before.context.getShutdownStrategy().setTimeout(6);
        before.start(routes -> routes.from(EACH)
                .routeId("joined")
                .autoStartup(false)
                .delay(100)
                .syncDelayed()
                .process(before.out));
        IntStream.range(0, 300).forEach(body -> before.send("collect:x", body));
        before.context.getRouteController().startRoute("joined");

        before.close();

        assertThat(before.context.getShutdownStrategy().isTimeoutOccurred()).isFalse();
        int delivered = before.out.size();
        expectInOrder(before.out, 0, delivered);
        expectInOrder(nodes.start(url, EACH).out, delivered, 300);
        await().until(() -> Sql.count(url, "collect_closed") == 0);
    }

    private static void expectInOrder(Sink out, int from, int to) throws InterruptedException {
        for (int expected = from; expected < to; expected++) {
            Exchange next = out.next();
            assertThat(next.getMessage().getBody()).isEqualTo(expected);
            assertThat(Sink.setOf(next).isRedelivered()).isFalse();
        }
    }
}
