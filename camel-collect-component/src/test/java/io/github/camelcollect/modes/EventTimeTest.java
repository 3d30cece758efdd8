package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
    private static final Instant NOON = Instant.parse("2025-06-01T12:00:00Z");

    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.from("direct:late").process(routes.discards);
            r.from("collect:x?eventTime=header.t&correlate=header.k&discardUri=direct:late&" + options)
                    .process(routes.out);
        });
    }

    /** Each event is so many seconds after noon, and has that number as its body. */
    private void send(Object key, int... seconds) {
        for (int second : seconds) {
            routes.send("collect:x", second, "k", key, "t", NOON.plusSeconds(second));
        }
    }

    private void expect(String... bodies) throws InterruptedException {
        for (String body : bodies) {
            assertThat(routes.out.nextBody()).hasToString(body);
        }
    }

    private String nextDiscard() throws InterruptedException {
        Exchange discard = routes.discards.next();
        return discard.getMessage().getHeader(CollectHeaders.DISCARD_REASON) + " "
                + discard.getMessage().getBody();
    }

    @InBothStores
    void aKeyGoesByItsOwnTimeAndOneFromTheFutureMovesNothing(String store) throws Exception {
        start("window=1m" + store);
        send("a", 50, 10);
        send("b", 600);
        routes.send("collect:x", "far", "k", "a", "t", "2999-01-01T00:00:00Z");
        send("a", 0, 60, 59);
        expect("[0, 10, 50]");
        assertThat(List.of(nextDiscard(), nextDiscard())).containsExactly("future far", "late 59");
    }

    @Test
    void silenceClosesOnlyWhatIsOpenAndTheKeysTimeIsRememberedForAWhile() throws Exception {
        start("window=1m&grace=2m&rememberFor=1h");
        send("a", 130);
        routes.advance(Duration.ofSeconds(169));
        assertThat(routes.collector("x").openSets()).isOne();
        routes.advance(Duration.ofSeconds(1));
        send("a", 131, 70, 180);
        routes.advance(Duration.ofMinutes(30));
        expect("[130]", "[70]", "[180]");
        routes.advance(Duration.ofMinutes(59));
        send("a", 1);
        assertThat(List.of(nextDiscard(), nextDiscard())).containsExactly("late 131", "late 1");
        routes.advance(Duration.ofMinutes(1));
        send("a", 2);
        routes.context.stop();
        expect("[2]");
    }

    @Test
    void silenceIsNotCountedWhileASenderIsHeldBack() throws Exception {
        routes.start(r -> r.from("collect:x?eventTime=header.t&correlate=header.k&discardUri=log:late&window=1m")
                .process(slow -> routes.advance(
                        Duration.ofMinutes("a".equals(Sink.setOf(slow).getKey()) ? 10 : 0)))
                .process(routes.out));
        send("b", 30);
        routes.advance(Duration.ofSeconds(20));
        send("a", 0, 60);
        routes.advance(Duration.ofSeconds(9));
        send("b", 40);
        routes.advance(Duration.ofSeconds(20));
        expect("[0]", "[30, 40]");
    }

    @Test
    void silenceIsNotCountedWhileASenderWaitsForRoom() throws Exception {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        routes.component().setMaxMemory("100kb");
        routes.start(r -> r.from("collect:x?eventTime=header.t&correlate=header.k&discardUri=log:late&window=1m")
                .process(routes.out)
                .process(window -> stuck.join()));
        send("b", 0);
        routes.send("collect:x", "a".repeat(60_000), "k", "a", "t", NOON.plusSeconds(59));
        routes.advance(Duration.ofSeconds(1));
        routes.out.next();
        Thread sender = new Thread(() -> List.of("c", "d")
                .forEach(key ->
                        routes.send("collect:x", key.repeat(key.equals("c") ? 45_000 : 10_000), "k", key, "t", NOON)));
        sender.start();
        await().until(() -> sender.getState() == Thread.State.TIMED_WAITING);
        routes.advance(Duration.ofMinutes(10));
        stuck.complete(null);
        sender.join();
        send("b", 1, 60);
        expect("[0, 1]");
    }

    @Test
    void aStoredWindowClosesBySilenceWhichIsCountedAfreshAtAStart() throws Exception {
        JdbcDataSource database = routes.context.getRegistry().lookupByNameAndType("db", JdbcDataSource.class);
        database.setURL(database.getURL() + ";DB_CLOSE_DELAY=-1");
        String from = "collect:x?eventTime=header.t&discardUri=direct:late&window=1s&dataSource=#db";
        try (Routes earlier = new Routes()) {
            earlier.context.getRegistry().bind("db", database);
            earlier.start(r -> r.from(from).process(routes.out));
            earlier.send("collect:x", 1, "t", NOON.plusMillis(100));
        }
        Thread.sleep(1000);
        routes.start(r -> {
            r.from("direct:late").process(routes.discards);
            r.from(from).process(routes.out);
        });
        routes.send("collect:x", 2, "t", NOON.plusMillis(900));
        expect("[1, 2]");
        routes.send("collect:x", 3, "t", NOON.plusMillis(950));
        assertThat(nextDiscard()).isEqualTo("late 3");
    }

    @Test
    void silenceIsNotCountedWhileTheRouteIsStopped() throws Exception {
        start("window=1m");
        send("a", 30);
        routes.context.getRouteController().stopAllRoutes();
        routes.advance(Duration.ofHours(1));
        routes.context.getRouteController().startAllRoutes();
        routes.advance(Duration.ofSeconds(29));
        send("a", 40);
        routes.advance(Duration.ofSeconds(20));
        expect("[30, 40]");
    }

    @Test
    void silenceIsCountedAfreshAfterAnOutage() throws Exception {
        JdbcDataSource database = routes.context.getRegistry().lookupByNameAndType("db", JdbcDataSource.class);
        database.setURL(database.getURL() + ";DB_CLOSE_DELAY=-1");
        start("window=2s&dataSource=#db");
        routes.send("collect:x", 1, "k", "a", "t", NOON.plusMillis(500));
        try (Connection own = database.getConnection();
                Statement sql = own.createStatement()) {
            sql.execute("ALTER TABLE collect_key RENAME TO away");
            assertThat(routes.trySend("collect:x", 2, "k", "a", "t", NOON).getException())
                    .isNotNull();
            Thread.sleep(1600);
            sql.execute("ALTER TABLE away RENAME TO collect_key");
        }
        await().until(() -> routes.trySend("collect:x", 2, "k", "a", "t", NOON).getException() == null);
        expect("[2, 1]");
    }

    @InBothStores
    void anEventBetweenTwoSessionsJoinsThem(String store) throws Exception {
        start("timeout=30s&grace=1m" + store);
        send("a", 0, 60, 30, 200);
        CollectedSet session = routes.out.nextSet();
        assertThat(List.of(
                        session.getWindowStart(), session.getWindowEnd(), session.getSize(), session.getCompletedBy()))
                .containsExactly(NOON, NOON.plusSeconds(60), 3, "timeout");
    }

    @Test
    void timesComeInManyForms() throws Exception {
        start("window=1h&timeZone=Europe/Oslo");
        long millis = NOON.toEpochMilli();
        List<Object> forms = List.of(
                NOON,
                Date.from(NOON),
                Timestamp.from(NOON),
                NOON.atOffset(ZoneOffset.ofHours(5)),
                NOON.atZone(ZoneId.of("Asia/Tokyo")),
                LocalDateTime.of(2025, 6, 1, 14, 0),
                millis,
                (double) millis,
                " " + millis + "\r\n",
                ("" + millis).getBytes(StandardCharsets.UTF_8),
                (int) NOON.getEpochSecond(),
                NOON.getEpochSecond() + ".000",
                "\uFEFF2025-06-01t12:00z",
                "2025-06-01 13:00:00.000+0100",
                "2025-06-01T14:00:00+02:00[Europe/Oslo]",
                "2025-06-01T21:00:00[Asia/Tokyo]",
                "2025-06-01 14:00:00");
        forms.forEach(time -> routes.send("collect:x", 1, "k", "a", "t", time));
        routes.context.stop();
        assertThat(routes.out.nextSet().getResults())
                .hasSameSizeAs(forms)
                .extracting(CollectedSet.Result::getTimestamp)
                .containsOnly(NOON.toString());
    }

    @ParameterizedTest
    @CsvSource({
        ", finds nothing",
        "' ', finds nothing",
        "yesterday, ISO text",
        "2025-02-30T00:00Z, ISO text",
        "2025-06-01 14:00, Set timeZone",
        "0, 1970",
        "20250601, 1970"
    })
    void aTimeThatCannotBeReadFailsItsSend(String time, String why) throws Exception {
        start("window=1h");
        assertThat(routes.trySend("collect:x", 1, "k", "a", "t", time).getException())
                .hasMessageContaining(why);
    }

    @InBothStores
    void daysAreLocalThroughAChangeOfTheClock(String store) throws Exception {
        start("window=2d&slide=1d&timeZone=Europe/Oslo" + store);
        List.of("2025-10-25 23:59", "2025-10-26 23:30", "2025-11-01 00:00")
                .forEach(time -> routes.send("collect:x", time.substring(8, 10), "k", "a", "t", time));
        expect("[25]");
        CollectedSet both = routes.out.nextSet();
        assertThat(both.getWindowStart() + " " + both.getWindowEnd() + " " + both.getSize())
                .isEqualTo("2025-10-24T22:00:00Z 2025-10-26T23:00:00Z 2");
        expect("[26]");
    }

    @InBothStores
    void overlappingTotalsStillShowTheirMessagesAndWhatTheyShare(String store) throws Exception {
        start("window=1m&slide=30s&combine=stats&source=body.n" + store);
        IntStream.of(10, 5, 30, 20, 60)
                .forEach(
                        n -> routes.send("collect:x", Map.of("n", n, "unit", "C"), "k", "a", "t", NOON.plusSeconds(n)));
        routes.out.next();
        Exchange window = routes.out.next();
        assertThat(Sink.setOf(window).getResults())
                .extracting(result -> result.getIndex() + "=" + result.getPayload())
                .containsExactly("0=5", "1=10", "2=20", "3=30");
        assertThat(window.getMessage().getHeaders()).containsOnlyKeys("k");
        assertThat(window.getMessage().getBody(Map.class).get("unit")).isEqualTo("C");
        assertThat(window.getMessage().getBody().toString()).contains("n={count=4, sum=65,");
    }

    @InBothStores
    void aResetDiscardsEachEventOnceAndForgetsTheKeysTime(String store) throws Exception {
        start("window=1m&slide=10s&grace=1h&combine=stats" + store);
        send("a", 7000, 7030);
        routes.send("collect:x?action=reset", null, "k", "a");
        assertThat(List.of(nextDiscard(), nextDiscard())).containsExactly("reset 7000", "reset 7030");
        send("a", 5, 9000);
        expect("{count=1, sum=5, min=5, max=5, avg=5}");
        assertThat(routes.discards.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&combine=stats", "&combine=stats&keep=none"})
    void theEndOfASplitSendsItsLastWindows(String more) throws Exception {
        start("window=1m&slide=30s&endWithSource=true" + more);
        routes.start(r ->
                r.from("direct:in").split(r.body()).setHeader("t", r.body()).to("collect:x"));
        long noon = NOON.toEpochMilli();
        routes.send("direct:in", List.of(noon, noon + 30_000), "k", "a");
        assertThat(routes.out.size()).isEqualTo(3);
        assertThat(routes.out.next().getMessage().getHeader("k")).isEqualTo("a");
    }

    @Test
    void aFileWaitsForTheLastWindowThatHasIt(@TempDir Path inbox) throws Exception {
        Files.writeString(inbox.resolve("a"), "7");
        start("window=1m&slide=30s&combine=stats&keep=none");
        routes.start(r -> r.from("file:" + inbox + "?initialDelay=0&delete=true")
                .setHeader("k", r.constant("a"))
                .setHeader("t", r.constant(NOON))
                .to("collect:x")
                .process(routes.errors));
        routes.errors.next();
        send("a", 30);
        expect("{count=1, sum=7, min=7, max=7, avg=7}");
        assertThat(inbox.resolve("a")).exists();
        send("a", 60);
        await().until(() -> !Files.exists(inbox.resolve("a")));
    }

    @Test
    void storedBatchesAndWindowsSurviveAChangeOfTheOptions() throws Exception {
        JdbcDataSource database = routes.context.getRegistry().lookupByNameAndType("db", JdbcDataSource.class);
        database.setURL(database.getURL() + ";DB_CLOSE_DELAY=-1");
        String byEvent = "eventTime=header.t&discardUri=log:late&grace=1h&window=";
        int second = 0;
        for (String options : List.of("count=9", byEvent + "1m", byEvent + "1h", "count=3")) {
            try (Routes node = new Routes()) {
                node.context.getRegistry().bind("db", database);
                node.start(r -> r.from("collect:x?dataSource=#db&sortBy=body&" + options)
                        .process(routes.out));
                node.send("collect:x", ++second, "t", NOON.plusSeconds(second));
            }
        }
        expect("[1]", "[2, 3, 4]");
    }

    @Test
    void itWorksFromTheBuilderAndFromYaml() throws Exception {
        routes.startYaml("""
                - from:
                    uri: collect:y
                    parameters:
                      eventTime: header.t
                      window: 1m
                      timeZone: UTC
                      discardUri: log:late
                    steps:
                      - to: collect:x
                """);
        routes.start(r -> r.from(Collect.from("x")
                        .manual()
                        .timeout(Duration.ofHours(1))
                        .grace(Duration.ofSeconds(1))
                        .eventTime("variable.collect.windowStart")
                        .timeZone(ZoneOffset.ofHours(2))
                        .discardUri("log:late"))
                .process(routes.out));
        IntStream.of(0, 1, 60, 9000, 9060)
                .forEach(second -> routes.send("collect:y", second, "t", NOON.plusSeconds(second)));
        expect("[[0, 1], [60]]");
    }

    @Test
    void aKeyHoldsNoMoreThanMaxSetSize() throws Exception {
        start("window=1m&maxSetSize=2");
        send("a", 1, 2);
        assertThat(routes.trySend("collect:x", 3, "k", "a", "t", NOON).getException())
                .isInstanceOf(CollectorFullException.class);
        send("a", 60);
        expect("[1, 2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eventTime=body&window=1m                                            | needs the option discardUri
            window=1m&grace=1s                                                  | grace needs the option eventTime
            eventTime=body&discardUri=log:x                                     | needs the option window
            eventTime=body&discardUri=log:x&window=1m&timeout=1s                | Use either mode=time
            eventTime=body&discardUri=log:x&timeout=header.wait                 | with a constant time
            eventTime=body&discardUri=log:x&window=1m&count=5                   | does not go with count
            eventTime=body&discardUri=log:x&window=1m&slide=2m                  | at most window
            eventTime=body&discardUri=log:x&window=1m&combine=string&keep=none  | Remove keep
            """)
    void whatCannotWorkIsRefused(String options, String why) {
        assertThatThrownBy(
                        () -> routes.start(r -> r.from("collect:x?" + options).process(routes.out)))
                .hasStackTraceContaining(why);
    }

    @Test
    void aSourceThatReplaysNeedsADatabase(@TempDir Path inbox) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("file:" + inbox).split(r.body().tokenize("\n")).to("collect:x");
                    r.from("collect:x?eventTime=body&window=1m&discardUri=log:x")
                            .process(routes.out);
                }))
                .hasStackTraceContaining("These windows are in memory")
                .hasStackTraceContaining("Set a dataSource");
    }

    @Test
    void aNumberThatSpellsADateIsRefused() throws Exception {
        start("window=1h");
        for (Object time : List.of(202503301000L, "202503301000", 20250330100000L, 20250330100000123L, 20250330)) {
            assertThat(routes.trySend("collect:x", 1, "k", "a", "t", time).getException())
                    .hasMessageContainingAll(time.toString(), "yyyyMMdd", "ISO text");
        }
        routes.send("collect:x", 1, "k", "a", "t", 202513301000L);
    }
}
