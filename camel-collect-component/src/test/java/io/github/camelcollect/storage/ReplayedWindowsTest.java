package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each key has two events in the last milliseconds of each minute, so any stall that counted as silence would make one late. */
@Tag("database")
class ReplayedWindowsTest {
    private static final long NOON = Instant.parse("2025-06-01T12:00:00Z").toEpochMilli();

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @TempDir
    Path folder;

    private final String url = Db.POSTGRESQL.create();
    private final Routes node = nodes.create(url);

    @Test
    void aFileOfAThousandKeysGivesWholeWindowsThoughItsRouteStallsBesideAnIdleNode() throws Exception {
        start(row -> Thread.sleep(row.getProperty("CamelSplitIndex").equals(1000) ? 1200 : 0));
        nodes.create(url).start(r -> collect(r));
        write(1000, 2);

        assertWhole(2000);
    }

    @Test
    void soDoesAFileThatIsRolledBack() throws Exception {
        start(row -> Thread.sleep(row.getProperty("CamelSplitIndex").equals(5) ? 200 : 0));
        Sql.run(url, "CREATE SEQUENCE tries; ALTER TABLE collect_closed ADD CHECK (nextval('tries') > 1)");
        write(5, 3);

        assertWhole(15);
    }

    @Test
    void aSenderThatWaitsForASlowCommitIsNotSilent() throws Exception {
        start(row -> {});
        node.send("direct:row", "a," + (NOON + 59_000));
        CompletableFuture<Void> sender;
        try (Connection lock = DriverManager.getConnection(url)) {
            lock.setAutoCommit(false);
            lock.createStatement().execute("LOCK collect_entry, collect_key");
            sender = CompletableFuture.runAsync(() -> {
                node.send("direct:row", "b," + (NOON + 30_000));
                node.send("direct:row", "a," + (NOON + 59_900));
            });
            Thread.sleep(1200);
        }
        sender.join();

        assertWhole(1);
    }

    @Test
    void eachOrderOfAFileThatIsRolledBackMeetsTheRecordBeforeIt() throws Exception {
        node.start(r -> {
            r.from("file:" + folder + "?delete=true&initialDelay=0&delay=10&include=in")
                    .split(r.body().tokenize("\n"))
                    .choice()
                    .when(r.body().startsWith("c"))
                    .to("collect:x?wire=customer&sticky=true")
                    .otherwise()
                    .to("collect:x?wire=order");
            r.from("collect:x?correlate=none&combine=string").process(node.out);
        });
        Sql.run(url, "CREATE SEQUENCE tries; ALTER TABLE collect_closed ADD CHECK (nextval('tries') <> 2)");
        Files.move(Files.writeString(folder.resolve("draft"), "o1\ncA\no2\ncB\ncC\no3"), folder.resolve("in"));

        assertThat(List.of(node.out.nextBody(), node.out.nextBody(), node.out.nextBody()))
                .containsExactly("cAo1", "cAo2", "cCo3");
    }

    /** The other node may have died with the rest of a key's messages, which its source gives to this one only later. */
    @Test
    void noWindowEndsBySilenceWhileAnotherNodeIsSilentToo() throws Exception {
        node.component().getConfiguration().setLease("1s");
        start(row -> {});
        await().until(() -> Sql.count(url, "collect_node") == 1);
        String inASecond = "EXTRACT(EPOCH FROM clock_timestamp()) * 1e6 + 1e6";
        Sql.run(
                url,
                "INSERT INTO collect_node SELECT gen_random_uuid(), collector, layout, definition, " + inASecond
                        + ", 7 FROM collect_node");
        write(1, 1);

        await().during(Duration.ofMillis(4500)).until(() -> node.out.size() == 0);
        Sql.run(url, "UPDATE collect_node SET alive_until = " + inASecond + " WHERE last_commit = 7");

        assertWhole(1);
    }

    private void start(Processor beforeSend) throws Exception {
        node.start(r -> {
            r.from("file:" + folder + "?delete=true&initialDelay=0&delay=200&include=in")
                    .split(r.body().tokenize("\n"))
                    .streaming()
                    .process(beforeSend)
                    .to("direct:row");
            r.from("direct:row")
                    .process(row -> {
                        String[] fields = row.getMessage().getBody(String.class).split(",", -1);
                        row.getMessage().setHeaders(Map.of("k", fields[0], "t", fields[1]));
                    })
                    .to("collect:x");
            collect(r);
        });
    }

    private void collect(RouteBuilder r) {
        r.from("collect:x?correlate=header.k&eventTime=header.t&window=1m&discardUri=direct:late")
                .process(node.out);
        r.from("direct:late").process(node.discards);
    }

    private void write(int keys, int minutes) throws Exception {
        List<String> rows = new ArrayList<>();
        for (int round = 0; round < 2 * minutes; round++) {
            for (int key = 0; key < keys; key++) {
                rows.add(key + "," + (NOON + 60_000L * (round / 2) + 59_990 + round % 2));
            }
        }
        Files.move(Files.writeString(folder.resolve("draft"), String.join("\n", rows)), folder.resolve("in"));
    }

    private void assertWhole(int windows) throws Exception {
        Set<Object> seen = new HashSet<>();
        for (int i = 0; i < windows; i++) {
            List<?> window = (List<?>) node.out.nextBody();
            assertThat(window).hasSize(2);
            assertThat(seen.add(window)).isTrue();
        }
        await().until(() -> !Files.exists(folder.resolve("in")));
        assertThat(node.discards.size()).isZero();
    }
}
