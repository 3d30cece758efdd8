package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileAcknowledgementTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path inbox;

    private final Semaphore consumed = new Semaphore(0);
    private final AtomicBoolean down = new AtomicBoolean();
    private final Processor insert = exchange -> {
        if (down.get()) {
            throw new IllegalStateException("the database is down");
        }
    };

    private RouteDefinition files(RouteBuilder r, String options) {
        RouteDefinition route =
                r.from("file:" + inbox + "?initialDelay=0&delay=10" + options).routeId("files");
        route.onCompletion().process(exchange -> consumed.release()).end();
        return route;
    }

    private static void failOnBadRow(Exchange batch) {
        if (batch.getMessage().getBody(List.class).contains("bad")) {
            throw new IllegalStateException("a bad row");
        }
    }

    private void write(String name, String content) throws IOException {
        Files.move(
                Files.writeString(inbox.resolve(".new"), content), inbox.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private void consume(String name, String content) throws Exception {
        write(name, content);
        assertThat(consumed.tryAcquire(10, TimeUnit.SECONDS))
                .as("the route's own onCompletion")
                .isTrue();
    }

    /** The file is still there once the consumer has polled a few more times, and has not been read again. */
    private void assertHeld(String name) {
        ScheduledPollConsumer consumer =
                (ScheduledPollConsumer) routes.context.getRoute("files").getConsumer();
        long polls = consumer.getCounter();
        await().pollInterval(Duration.ofMillis(10)).until(() -> consumer.getCounter() > polls + 3);
        assertThat(inbox.resolve(name)).exists();
        assertThat(consumed.availablePermits()).isZero();
    }

    private void assertMovedTo(String folder, String... names) {
        for (String name : names) {
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> Files.exists(inbox.resolve(folder).resolve(name)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "&maxMessagesPerPoll=1",
                "&readLock=markerFile",
                "&readLock=fileLock&readLockCheckInterval=10",
                "&idempotent=true",
                "&synchronous=true"
            })
    void aFileIsMovedOnlyAfterItsBatchHasBeenThroughTheRoute(String options) throws Exception {
        routes.start(r -> {
            files(r, options).convertBodyTo(String.class).to("collect:x");
            r.from("collect:x?mode=count&count=2")
                    .process(exchange -> assertThat(inbox.resolve("b")).exists())
                    .process(routes.out);
        });

        consume("a", "1");
        assertHeld("a");
        consume("b", "2");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("1", "2"));
        assertMovedTo(".camel", "a", "b");
        await().untilAsserted(() -> assertThat(inbox.toFile().list()).containsExactly(".camel"));
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "direct",
                "seda",
                "toD",
                "recipientList",
                "routingSlip",
                "multicast",
                "wireTap",
                "tappedWire",
                "threads",
                "chained",
                "chainedBySeda"
            })
    void itWaitsForRowsThatTakeAnyWayThere(String way) throws Exception {
        Semaphore gate = new Semaphore(0);
        routes.start(r -> {
            SplitDefinition row =
                    files(r, "&moveFailed=failed").split(r.body().tokenize(",")).streaming();
            switch (way) {
                case "direct" -> row.to("direct:row");
                case "seda" -> row.to("seda:row");
                case "toD" -> row.toD("seda:${header.none}row");
                case "recipientList" -> row.recipientList(r.constant("seda:row,mock:other"));
                case "routingSlip" -> row.routingSlip(r.constant("mock:other,seda:row"));
                case "multicast" -> row.multicast().parallelProcessing().to("seda:row", "mock:other");
                case "wireTap" -> row.wireTap("direct:late");
                case "tappedWire" -> row.wireTap("collect:x");
                case "threads" -> row.threads(1).to("collect:x");
                default -> row.to("collect:first");
            }
            r.from("seda:row?pollTimeout=10").to("direct:late");
            r.from("direct:late").process(exchange -> gate.acquire()).to("collect:x");
            r.from("direct:row").to("collect:x");
            r.from("collect:first?mode=count&count=2")
                    .split(r.body())
                    .to(way.equals("chained") ? "collect:x" : "seda:row");
            r.from("collect:x?mode=count&count=4").process(insert).process(routes.out);
        });

        for (String folder : List.of(".camel", "failed")) {
            down.set(folder.equals("failed"));
            gate.drainPermits();
            consume("a", "1,2");
            assertHeld("a");
            gate.release(4);
            await().until(() -> routes.collector("x").openSets() == 1);
            assertHeld("a");
            consume("b", "3,4");
            assertMovedTo(folder, "a", "b");
        }
        assertThat(routes.out.size()).isOne();
    }

    @Test
    void aFailedBatchIsReadAgainEvenPastIdempotentConsumers() throws Exception {
        down.set(true);
        routes.start(r -> {
            files(r, "&idempotent=true")
                    .idempotentConsumer(r.header(Exchange.FILE_NAME), new MemoryIdempotentRepository())
                    .split(r.body().tokenize(","))
                    .idempotentConsumer(r.body(), new MemoryIdempotentRepository())
                    .to("collect:x");
            r.from("collect:x?mode=mixed&count=2&window=20")
                    .process(exchange -> {
                        if (exchange.getMessage().getBody(List.class).contains("3") && down.getAndSet(false)) {
                            throw new IllegalStateException("once");
                        }
                    })
                    .process(routes.out);
        });

        write("a", "1,2,3");

        assertMovedTo(".camel", "a");
        List<Object> rows = new ArrayList<>();
        while (routes.out.size() > 0) {
            rows.addAll((List<?>) routes.out.nextBody());
        }
        assertThat(rows).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"split", "wireTap", "multicast", "recipientList", "enrich"})
    void alsoWhereACopyIsMadeBehindTheIdempotentConsumer(String step) throws Exception {
        down.set(true);
        routes.start(r -> {
            files(r, "").split(r.body().tokenize(",")).to("direct:filter").to("direct:copy");
            r.from("direct:filter")
                    .idempotentConsumer(r.body(), new MemoryIdempotentRepository())
                    .setHeader("new", r.constant(true));
            ProcessorDefinition<?> fresh = r.from("direct:copy").filter(r.header("new"));
            switch (step) {
                case "split" -> fresh.split(r.body()).to("collect:x");
                case "wireTap" -> fresh.wireTap("collect:x");
                case "multicast" -> fresh.multicast().parallelProcessing().to("collect:x", "log:other?level=OFF");
                case "recipientList" -> fresh.recipientList(r.constant("collect:x"));
                default -> fresh.enrich("collect:x");
            }
            r.from("collect:x?count=2&window=300&combine=first")
                    .filter(exchange -> down.getAndSet(false))
                    .throwException(new IllegalStateException("once"))
                    .end()
                    .process(routes.out);
        });

        write("a", "1");

        assertMovedTo(".camel", "a");
        assertThat(routes.out.nextBody()).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({
        "reset,.camel",
        "timeout,.camel",
        "handled,.camel",
        "raised,failed",
        "discardUriDown,failed",
        "stop,failed",
        "routeStopped,failed"
    })
    void whatIsDiscardedOnPurposeIsDoneAndWhatIsLostIsRolledBack(String end, String folder) throws Exception {
        down.set(end.equals("discardUriDown"));
        routes.frozen().start(r -> {
            files(r, "&moveFailed=failed").to("collect:x");
            r.from("direct:other").to("collect:x");
            r.from("direct:discards").process(insert);
            r.from("collect:x?correlate=${header.CamelFileName}&timeout=1m&discardUri=direct:discards&onTimeout="
                            + (end.equals("handled") || end.equals("raised") ? "fail" : "discard"))
                    .routeId("x")
                    .onException(CollectTimeoutException.class)
                    .handled(end.equals("handled"))
                    .end()
                    .process(routes.out);
        });
        consume("a", "1");
        assertHeld("a");

        switch (end) {
            case "reset" -> routes.send("collect:x?action=resetAll", "");
            case "stop" -> routes.close();
            case "routeStopped" -> {
                routes.context.getRouteController().stopRoute("x");
                routes.send("direct:other", "2", Exchange.FILE_NAME, "a");
                assertHeld("a");
                routes.close();
            }
            default -> routes.advance(Duration.ofMinutes(1));
        }

        assertMovedTo(folder, "a");
    }

    @Test
    void aStopSendsTheOpenBatchAndThenMovesItsFiles() throws Exception {
        routes.start(r -> {
            files(r, "&move=${header.folder}/${file:name}")
                    .setHeader("folder", r.constant("done"))
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });
        consume("a", "1");

        routes.close();

        assertThat(routes.out.size()).isOne();
        assertThat(inbox.resolve("done/a")).exists();
    }

    @Test
    void oneConsumerDeliversBothWiresOfAJoin() throws Exception {
        routes.start(r -> {
            files(r, "&maxMessagesPerPoll=1").convertBodyTo(String.class).toD("collect:x?wire=${file:name.ext}");
            r.from("collect:x?wires=order,payment&correlate=body").process(routes.out);
        });

        consume("7.order", "7");
        assertHeld("7.order");
        consume("7.payment", "7");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("7", "7"));
        assertMovedTo(".camel", "7.order", "7.payment");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&readLock=markerFile&moveFailed=failed"})
    void aFileThatIsWrittenAgainWhileItIsHeldIsReadAgain(String options) throws Exception {
        routes.start(r -> {
            files(r, "&delete=true&fileName=status" + options)
                    .convertBodyTo(String.class)
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });

        consume("status", "1");
        assertHeld("status");
        consume("status", "2");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("1", "2"));
        await().untilAsserted(() -> assertThat(inbox).isEmptyDirectory());
    }

    @Test
    void aConsumerThatForgetsWhatIsInProgressSendsNothingTwice() throws Exception {
        routes.start(r -> {
            files(r, "&readLock=markerFile").convertBodyTo(String.class).to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });
        consume("a", "1");
        assertHeld("a");

        routes.context.getRouteController().stopRoute("files");
        ((FileEndpoint) routes.context.getRoute("files").getEndpoint())
                .getInProgressRepository()
                .clear();
        routes.context.getRouteController().startRoute("files");
        assertHeld("a");
        consume("b", "2");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("1", "2"));
        await().untilAsserted(() -> assertThat(inbox.toFile().list()).containsExactly(".camel"));
    }

    @Test
    void aFileThatIsMeantToBeReadAtEachPollIsNotHeld() throws Exception {
        routes.start(r -> {
            files(r, "&noop=true&idempotent=false").convertBodyTo(String.class).to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });

        write("a", "1");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("1", "1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"acknowledge=atSend", "dataSource=#db"})
    void aFileIsMovedAtOnceIfThatIsAskedForOrItsMessageIsStored(String option) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:acknowledged");
        routes.context.getRegistry().bind("db", database);
        routes.start(r -> {
            files(r, "").to("collect:x");
            r.from("collect:x?mode=count&count=2&" + option).process(routes.out);
        });

        consume("a", "1");

        assertMovedTo(".camel", "a");
    }

    @ParameterizedTest
    @CsvSource({"afterRoute,1", "afterRoute,200000", "atSend,1"})
    void aFileThatPreMoveHasMovedIsReadLikeAnyOther(String acknowledge, int length) throws Exception {
        routes.start(r -> {
            files(r, "&preMove=work&delete=true").to("collect:x").to("collect:y");
            for (String name : List.of("x", "y")) {
                r.from("collect:" + name + "?mode=count&count=2&combine=string&acknowledge=" + acknowledge)
                        .process(routes.out);
            }
        });

        consume("status", "1".repeat(length));
        consume("status", "2".repeat(length));

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsOnly("1".repeat(length) + "2".repeat(length));
        await().untilAsserted(() -> assertThat(inbox.resolve("work")).isEmptyDirectory());
    }

    @Test
    void aCopyThatEndsInAQueueDoesNotEndTheWait() throws Exception {
        routes.start(r -> {
            files(r, "&moveFailed=.failed")
                    .convertBodyTo(String.class)
                    .to("seda:audit")
                    .process(exchange -> routes.discards.next())
                    .process(exchange -> await().until(
                                    () -> routes.context.getInflightRepository().size("audit") == 0))
                    .to("collect:x")
                    .process(routes.errors);
            r.from("seda:audit?pollTimeout=10").routeId("audit").process(routes.discards);
            r.from("collect:x?mode=manual").process(insert);
        });
        write("a", "1");
        routes.errors.next();
        assertThat(inbox.resolve("a")).exists();

        down.set(true);
        routes.send("collect:x?action=complete", null);
        assertMovedTo(".failed", "a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&count=2&bisect=true", "mode=count&count=2&correlate=header.none"})
    void aFileWaitsForTheCollectorThatTakesItsDiscards(String options) throws Exception {
        routes.start(r -> {
            files(r, "&moveFailed=.failed").to("collect:x?each=body");
            r.from("collect:x?discardUri=collect:bad&" + options).process(FileAcknowledgementTest::failOnBadRow);
            r.from("collect:bad?mode=manual").process(insert);
        });
        consume("a", "[\"good\", \"bad\"]");
        assertHeld("a");

        down.set(true);
        routes.send("collect:bad?action=complete", null);
        assertMovedTo(".failed", "a");
    }

    @Test
    void aFileThatIsReadAgainBecauseItsDiscardFailedIsNotLate() throws Exception {
        routes.start(r -> {
            files(r, "").to("collect:x?each=body");
            r.from(
                            "collect:x?mode=count&count=2&correlate=header.CamelFileName&rememberFor=1m&bisect=true&discardUri=seda:bad")
                    .process(FileAcknowledgementTest::failOnBadRow);
            r.from("seda:bad?pollTimeout=10")
                    .process(routes.discards)
                    .filter(exchange -> !down.getAndSet(true))
                    .throwException(new IllegalStateException("once"));
        });

        write("a", "[\"good\", \"bad\"]");

        assertMovedTo(".camel", "a");
        assertThat(List.of(routes.discards.next(), routes.discards.next()))
                .extracting(discard -> discard.getMessage().getHeader("CamelCollectDiscardReason"))
                .containsOnly("failed");
    }

    @Test
    void aFileIsRolledBackIfItsMessageFailsBehindAQueue() throws Exception {
        down.set(true);
        routes.start(r -> {
            files(r, "&moveFailed=.failed")
                    .convertBodyTo(String.class)
                    .to("seda:row")
                    .process(routes.errors);
            r.from("seda:row?pollTimeout=10").process(insert).to("collect:x");
            r.from("collect:x?mode=manual").process(routes.out);
        });
        write("a", "1");
        routes.errors.next();

        assertMovedTo(".failed", "a");
        assertThat(inbox.resolve(".failed/a")).hasContent("1");
    }

    @Test
    void aLongPollDoesNotPutOffItsCommits() throws Exception {
        for (String name : List.of("a", "b", "c")) {
            write(name, name);
        }
        routes.context
                .getRegistry()
                .bind("other", routes.context.getExecutorServiceManager().newSingleThreadExecutor(this, "other"));
        routes.start(r -> {
            files(r, "&sortBy=file:name")
                    .convertBodyTo(String.class)
                    .setHeader("firstIsThere", () -> Files.exists(inbox.resolve("a")))
                    .filter(r.body().isEqualTo("b"))
                    .process(exchange -> {
                        routes.send("collect:x?action=complete", null);
                        await().until(() -> routes.collectors().budget().held() == 0
                                && routes.collector("x").setsUnderWay() == 0);
                    })
                    .end()
                    .to("collect:x")
                    .process(routes.out);
            r.from("collect:x?mode=manual&executorService=#other").process(insert);
        });
        routes.out.next();
        routes.out.next();
        assertThat(routes.out.next().getMessage().getHeader("firstIsThere")).isEqualTo(false);
    }

    @Test
    void aNullItemIsNotTheFile() throws Exception {
        routes.start(r -> {
            files(r, "").to("collect:x?each=body");
            r.from("collect:x?mode=count&count=3").process(routes.out);
        });
        consume("a", "[1, null, 2]");
        assertThat(routes.out.nextBody()).isEqualTo(Arrays.asList(1, null, 2));
    }

    @Test
    void theVariablesThatAHeldFileKeepsAliveCount() throws Exception {
        routes.start(r -> {
            files(r, "")
                    .setVariable("all", r.bodyAs(String.class))
                    .setBody(r.constant("-"))
                    .to("collect:x");
            r.from("collect:x?mode=manual&keep=none&combine=string").process(routes.out);
        });
        for (String name : List.of("a", "b", "c")) {
            consume(name, name.repeat(100_000));
        }
        await().until(() -> routes.collectors().budget().held() > 300_000);
    }

    @Test
    void aMovedFileIsNotOverwrittenByTheNextOfItsName() throws Exception {
        routes.start(r -> {
            files(r, "&preMove=work&move=" + inbox + "/.done&moveFailed=" + inbox + "/.failed")
                    .convertBodyTo(String.class)
                    .to("collect:x");
            r.from("collect:x?mode=manual&correlate=body").process(insert);
        });
        consume("a", "first");
        consume("a", "second");

        routes.send("collect:x?action=complete", "second");
        down.set(true);
        routes.send("collect:x?action=complete", "first");
        assertMovedTo(".failed", "a");
        assertThat(inbox.resolve(".failed/a")).hasContent("first");
        assertThat(inbox.resolve(".done/a")).hasContent("second");
        assertThat(inbox.resolve("work")).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"${file:name}.done, a.done, a", "${file:name.noext}.ok, a.ok, a"})
    void aDoneFileSpeaksOnlyForWhatWasThereBeforeIt(String option, String done, String next) throws Exception {
        routes.start(r -> {
            files(r, "&doneFileName=" + option).convertBodyTo(String.class).to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });
        write("a", "1");
        consume(done, "");
        write(next, "half written");
        assertHeld(next);

        write(next, "2");
        consume(done, "");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("1", "2"));
        await().untilAsserted(() -> assertThat(inbox.toFile().list()).containsExactly(".camel"));
    }

    @Test
    void aCommitLeavesTheDoneFileOfTheNextDelivery() throws Exception {
        routes.start(r -> {
            files(r, "&doneFileName=${file:name}.done")
                    .convertBodyTo(String.class)
                    .to("collect:x");
            r.from("collect:x?mode=manual").process(routes.out);
        });
        write("a", "1");
        consume("a.done", "");
        assertHeld("a");
        routes.context.getRouteController().stopRoute("files");
        write("a", "2");
        write("a.done", "");
        routes.send("collect:x?action=complete", null);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("1"));
        routes.context.getRouteController().startRoute("files");
        await().until(() -> routes.collector("x").openSets() == 1);
        routes.send("collect:x?action=complete", null);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("2"));
        await().untilAsserted(() -> assertThat(inbox.toFile().list()).containsExactly(".camel"));
    }

    @Test
    void aRunningTotalDoesNotHoldAFileForEver() throws Exception {
        routes.start(r -> {
            files(r, "").convertBodyTo(String.class).to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=string")
                    .process(routes.out)
                    .to("collect:x");
        });

        consume("a", "1");
        consume("b", "2");

        assertMovedTo(".camel", "a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&keep=failures&combine=summary"})
    void aRejoinedSplitHoldsItsFileUntilTheNextCollectorIsDone(String options) throws Exception {
        routes.start(r -> {
            files(r, "").split(r.body().tokenize(",")).streaming().to("seda:row");
            r.from("seda:row?pollTimeout=10").to("collect:rows");
            r.from("collect:rows?mode=auto" + options).to("collect:x");
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });

        consume("a", "1,2,3");
        await().until(() -> routes.collector("x").openSets() == 1);
        assertHeld("a");
        consume("b", "");

        assertMovedTo(".camel", "a", "b");
    }

    @Test
    void aLargeFileStaysWhereItIsAndTakesNoMemory() throws Exception {
        String content = "x".repeat(1 << 20);
        routes.component().setMaxMemory("200kB");
        routes.start(r -> {
            files(r, "&delete=true").to("collect:x");
            r.from("collect:x?mode=count&count=2").to("seda:slow");
            r.from("seda:slow?pollTimeout=10")
                    .delay(50)
                    .split(r.body())
                    .convertBodyTo(String.class)
                    .process(routes.out);
        });

        consume("a", content);
        consume("b", content);

        assertThat(routes.out.next().getMessage().getBody()).isEqualTo(content);
        assertThat(routes.out.nextSet().getCompletedBy()).isEqualTo("count");
        await().untilAsserted(() -> assertThat(inbox).isEmptyDirectory());
    }
}
