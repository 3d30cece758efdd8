package io.github.camelcollect.storage;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a backlog of several commits, each is worked out while the one before it is written. */
@Tag("database")
class LongBacklogTest {
    private static final int ROWS = 7000;

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @TempDir
    Path folder;

    private final String url = Db.POSTGRESQL.create();
    private final Routes node = nodes.create(url);
    private final AtomicInteger sent = new AtomicInteger();
    private final ConcurrentLinkedQueue<Object> out = new ConcurrentLinkedQueue<>();

    /** A conflict is tried again at once, and a violated check rolls the file back. */
    @ParameterizedTest
    @ValueSource(strings = {"serialization_failure", "check_violation"})
    void aCommitThatFailsTakesTheNextWithIt(String error) throws Exception {
        start("collect:x?count=70", "collect:x", "collect:x");
        Sql.run(url, "CREATE SEQUENCE tries");
        Sql.run(
                url,
                "CREATE FUNCTION once() RETURNS boolean LANGUAGE plpgsql AS 'BEGIN IF nextval(''tries'') = 35 THEN RAISE "
                        + error + ";END IF;RETURN true;END'");
        Sql.run(url, "ALTER TABLE collect_closed ADD CHECK (once())");

        readAsOneBacklog();

        assertThat(out).containsExactlyElementsOf(rows(IntStream.range(0, ROWS)));
        assertThat(sent).hasValue(error.equals("check_violation") ? 2 * ROWS : ROWS);
    }

    /** The orders queue up in the table, so the payments' commits have to read what the ones before them wrote. */
    @Test
    void aCommitSeesWhatTheOneBeforeItWrote() throws Exception {
        start("collect:x?correlate=header.CamelFileName", "collect:x?wire=order", "collect:x?wire=payment");

        readAsOneBacklog();

        assertThat(out)
                .containsExactlyElementsOf(rows(
                        IntStream.range(0, ROWS / 2).flatMap(n -> IntStream.of(n, n + ROWS / 2))));
    }

    @Test
    void maxOpenSetsCountsTheCommitThatIsBeingWritten() throws Exception {
        start("collect:x?count=2&correlate=body&maxOpenSets=4500&discardUri=direct:refused", "collect:x", "collect:x");

        read();

        assertThat(Sql.count(url, "collect_key WHERE collector = 'x'")).isEqualTo(4500);
        assertThat(out).containsExactlyInAnyOrderElementsOf(rows(IntStream.range(4500, ROWS)));
    }

    private void start(String from, String firstHalf, String secondHalf) throws Exception {
        node.start(routes -> {
            routes.from("file:" + folder + "?delete=true&initialDelay=0&delay=10&include=in")
                    .split(body().tokenize("\n"))
                    .streaming()
                    .process(row -> sent.incrementAndGet())
                    .choice()
                    .when(row -> row.getMessage().getBody(Integer.class) < ROWS / 2)
                    .to(firstHalf)
                    .otherwise()
                    .to(secondHalf);
            routes.from(from)
                    .process(set -> out.addAll((List<?>) set.getMessage().getBody()));
            routes.from("direct:refused")
                    .process(row -> out.add(row.getMessage().getBody()));
            routes.from("collect:warm?mode=manual").log("never");
        });
        // A node trusts its cache only after some commits that agree with it.
        IntStream.range(0, 20).forEach(n -> node.send("collect:warm", n));
    }

    private void readAsOneBacklog() throws Exception {
        read();
        await().atMost(Duration.ofSeconds(60)).until(() -> out.size() >= ROWS);
    }

    private void read() throws Exception {
        Path file = folder.resolve("in");
        try (Connection lock = DriverManager.getConnection(url)) {
            lock.setAutoCommit(false);
            lock.createStatement().execute("LOCK collect_origin");
            Files.move(Files.write(folder.resolve("draft"), rows(IntStream.range(0, ROWS))), file);
            await().until(() -> sent.get() == ROWS);
        }
        await().atMost(Duration.ofSeconds(60)).until(() -> !Files.exists(file));
    }

    private static List<String> rows(IntStream numbers) {
        return numbers.mapToObj(Integer::toString).toList();
    }
}
