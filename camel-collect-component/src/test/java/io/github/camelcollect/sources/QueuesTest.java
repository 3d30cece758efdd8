package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A held file whose messages meet a queue that is full. */
class QueuesTest {
    private static final String QUEUE = "seda:rows?size=1&pollTimeout=10";

    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path inbox;

    private final AtomicInteger reads = new AtomicInteger();
    private final AtomicInteger retries = new AtomicInteger();

    private RouteDefinition files(RouteBuilder r) {
        return r.from("file:" + inbox + "?initialDelay=0&delay=10&moveFailed=.failed")
                .routeId("files")
                .autoStartup(false)
                .process(exchange -> reads.incrementAndGet())
                .convertBodyTo(String.class);
    }

    private void queueIntoBatch(RouteBuilder r) {
        r.from(QUEUE).routeId("rows").autoStartup(false).to("collect:x").process(routes.errors);
        r.from("collect:x?mode=manual").process(routes.out);
    }

    private static void send(RouteBuilder r, ProcessorDefinition<?> route, String step) {
        switch (step) {
            case "to" -> route.to(QUEUE);
            case "toD" -> route.setHeader("to", r.constant(QUEUE)).toD("${header.to}");
            case "recipientList" -> route.recipientList(r.constant(QUEUE));
            case "routingSlip" -> route.routingSlip(r.constant(QUEUE));
            case "wireTap" -> route.wireTap(QUEUE);
            case "multicast" -> route.multicast().to(QUEUE);
            default -> throw new IllegalArgumentException(step);
        }
    }

    private void fillQueueAndRead(String content) throws Exception {
        routes.send(QUEUE, "filler");
        Files.writeString(inbox.resolve("a"), content);
        routes.context.getRouteController().startRoute("files");
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10)).until(condition);
    }

    @ParameterizedTest
    @CsvSource({
        "to, false",
        "to, true",
        "toD, true",
        "routingSlip, false",
        "routingSlip, true",
        "multicast, true",
        "wireTap, true"
    })
    void aSendThatIsRetriedHoldsTheFileUntilItsBatchIsThrough(String step, boolean split) throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class)
                    .maximumRedeliveries(-1)
                    .redeliveryDelay(5)
                    .onRedelivery(exchange -> retries.incrementAndGet());
            send(r, split ? files(r).split(r.body().tokenize(",")) : files(r), step);
            queueIntoBatch(r);
        });
        fillQueueAndRead("1,2");
        until(() -> retries.get() > 2);

        routes.context.getRouteController().startRoute("rows");
        for (int sent = split ? 3 : 2; sent > 0; sent--) {
            routes.errors.next();
        }
        until(() -> routes.context.getInflightRepository().size("files") == 0);
        assertThat(inbox.resolve("a")).exists();
        routes.send("collect:x?action=complete", null);

        until(() -> Files.exists(inbox.resolve(".camel/a")));
        assertThat(reads).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"to", "toD", "recipientList", "routingSlip", "multicast", "wireTap"})
    void aSendThatIsGivenUpRollsTheFileBack(String step) throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class).maximumRedeliveries(1).redeliveryDelay(1);
            send(r, files(r).split(r.body().tokenize(",")), step);
            queueIntoBatch(r);
        });

        fillQueueAndRead("1,2");

        until(() -> Files.exists(inbox.resolve(".failed/a")));
    }

    @ParameterizedTest
    @CsvSource({"to, handled", "to, continued", "routingSlip, handled", "routingSlip, continued", "to, caught"})
    void aFullQueueThatTheRouteDealsWithCommitsTheFile(String step, String how) throws Exception {
        routes.start(r -> {
            if (how.equals("caught")) {
                files(r).doTry().to(QUEUE).doCatch(IllegalStateException.class).log("dropped");
            } else {
                var handler = r.onException(IllegalStateException.class);
                (how.equals("handled") ? handler.handled(true) : handler.continued(true)).log("dropped");
                send(r, files(r), step);
            }
            queueIntoBatch(r);
        });

        fillQueueAndRead("1");

        until(() -> Files.exists(inbox.resolve(".camel/a")));
    }

    @Test
    void aFileDoesNotWaitForACopyThatAQueueBesideItsWayMayDiscard() throws Exception {
        routes.start(r -> {
            files(r).to(QUEUE + "&discardWhenFull=true").to("collect:x");
            r.from("collect:x?mode=count&count=1").process(routes.out);
        });

        fillQueueAndRead("1");

        until(() -> Files.exists(inbox.resolve(".camel/a")));
    }

    @Test
    void aQueuedCopyHoldsTheFileAfterItHasSentToAnotherQueue() throws Exception {
        routes.start(r -> {
            files(r).split(r.body().tokenize(",")).to("seda:first");
            r.from("seda:first?pollTimeout=10")
                    .to("seda:audit")
                    .delay(300)
                    .syncDelayed()
                    .to("collect:x");
            r.from("seda:audit?pollTimeout=10").to("log:audit?level=OFF");
            r.from("collect:x?mode=count&count=1").throwException(new IllegalStateException("the table is missing"));
        });

        fillQueueAndRead("1");

        until(() -> Files.exists(inbox.resolve(".failed/a")));
    }

    @Test
    void aWireTapThatItsPoolRejectsRollsTheFileBack() throws Exception {
        var pool = Executors.newSingleThreadExecutor();
        pool.shutdown();
        routes.start(r -> {
            files(r).wireTap("collect:x").executorService(pool);
            r.from("collect:x?mode=count&count=1").process(routes.out);
        });

        fillQueueAndRead("1");

        until(() -> Files.exists(inbox.resolve(".failed/a")));
    }
}
