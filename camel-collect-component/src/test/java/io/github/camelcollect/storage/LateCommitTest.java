package io.github.camelcollect.storage;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A send from a file returns before its commit, and the file waits in its place. */
@Tag("database")
class LateCommitTest {
    private static final String BATCHES = "collect:x?mode=count&count=100";

    /** Its second message for a key is late. */
    private static final String ONCE_A_KEY = "collect:x?mode=count&count=1&combine=first&correlate=body&rememberFor=1h";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @TempDir
    Path folder;

    private final String url = Db.POSTGRESQL.create();
    private final Routes node = nodes.create(url);
    private final AtomicInteger sent = new AtomicInteger();
    private final List<String> errors = new CopyOnWriteArrayList<>();

    @Test
    void theSendsReturnAndTheFileWaitsForTheCommit() throws Exception {
        start("collect:x", BATCHES);
        try (Connection lock = blockCommits()) {
            write(rows(300));
            await().until(() -> sent.get() == 300);
            assertThat(file()).exists();
            assertThat(node.out.size()).isZero();
        }
        assertThat(received(3)).isEqualTo(rows(300));
        await().until(() -> !Files.exists(file()));
    }

    @Test
    void withAwaitEachSendWaitsForItsCommit() throws Exception {
        start("collect:x?await=true", BATCHES);
        try (Connection lock = blockCommits()) {
            write(rows(100));
            awaitBlockedCommit();
            assertThat(sent).hasValue(0);
        }
        assertThat(received(1)).isEqualTo(rows(100));
    }

    @Test
    void theBudgetBoundsWhatIsInFlight() throws Exception {
        node.component().setMaxMemory("1MB");
        start("collect:x", BATCHES);
        try (Connection lock = blockCommits()) {
            write(rows(3000));
            awaitBlockedCommit();
            await().during(Duration.ofMillis(200)).until(() -> sent.get() > 0 && sent.get() < 1000);
            assertThat(Operations.of(node.context).collector("x").heldBytes()).isBetween(100_000L, 1_000_000L);
        }
        assertThat(received(30)).isEqualTo(rows(3000));
        await().until(() -> Operations.of(node.context).collector("x").heldBytes() == 0);
    }

    /** The commits after the one that fails would succeed, and must not. */
    @Test
    void noRowGetsAheadOfOneWhoseCommitFailed() throws Exception {
        node.component().setMaxMemory("1MB");
        start("collect:x", BATCHES);
        Sql.run(
                url,
                "CREATE SEQUENCE tries; ALTER TABLE collect_closed ADD CHECK (attempts = 0 OR nextval('tries') NOT IN (3, 9))");
        write(rows(1500));

        assertThat(received(15)).isEqualTo(rows(1500));
        await().until(() -> !Files.exists(file()));
        assertThat(sent.get()).as("the file was read three times").isEqualTo(3 * 1500);
        assertThat(errors).isEmpty();
    }

    @Test
    void aRowThatTheRuleRefusesGoesToTheDiscardUri() throws Exception {
        node.context.getRegistry().bind("picky", (org.apache.camel.Predicate)
                row -> Integer.parseInt(row.getMessage().getBody(String.class)) < 0);
        start("collect:x", "collect:x?mode=count&count=2&completionPredicate=#picky&discardUri=direct:discards");
        write(List.of("1", "two", "3"));

        assertThat(received(1)).containsExactly("1", "3");
        await().until(() -> !Files.exists(file()));
        assertThat(errors).containsExactly("refused two");
        assertThat(sent).hasValue(3);
    }

    @Test
    void withoutOneTheFileComesAgainAndItsErrorHandlerIsTold() throws Exception {
        start("collect:x", ONCE_A_KEY);
        write(List.of("a", "a", "b"));

        await().until(() -> !Files.exists(file()) && node.out.size() == 2);
        assertThat(List.of(node.out.nextBody(), node.out.nextBody())).containsExactlyInAnyOrder("a", "b");
        assertThat(errors).containsExactly("handled a");
    }

    @Test
    void theEndOfTheFileEndsABatchThatWasStillInFlight() throws Exception {
        start("collect:x", BATCHES + "&endWithSource=true");
        write(rows(130));

        assertThat(received(2)).isEqualTo(rows(130));
    }

    @Test
    void aStopWaitsForWhatIsInFlight() throws Exception {
        start("collect:x", "collect:x?mode=count&count=5000");
        write(rows(1000));
        await().pollInterval(Duration.ofMillis(1)).until(() -> sent.get() == 1000);
        node.close();

        assertThat(file()).doesNotExist();
        assertThat(Sql.count(url, "collect_entry")).isEqualTo(1000);
    }

    private void start(String to, String from) throws Exception {
        node.start(routes -> {
            routes.onException(CollectException.class)
                    .handled(true)
                    .process(row -> errors.add("handled " + row.getMessage().getBody()));
            routes.from("file:" + folder + "?delete=true&initialDelay=0&delay=10&include=in")
                    .split(body().tokenize("\n"))
                    .streaming()
                    .to(to)
                    .process(row -> sent.incrementAndGet());
            routes.from(from).process(node.out);
            routes.from("direct:discards")
                    .process(row -> errors.add(row.getMessage().getHeader(CollectHeaders.DISCARD_REASON) + " "
                            + row.getMessage().getBody()));
        });
    }

    private Connection blockCommits() throws Exception {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(false);
        connection.createStatement().execute("LOCK collect_origin");
        return connection;
    }

    private void awaitBlockedCommit() {
        await().until(() -> Sql.count(url, "pg_locks WHERE NOT granted AND relation = 'collect_origin'::regclass") > 0);
    }

    private List<Object> received(int batches) throws Exception {
        List<Object> rows = new ArrayList<>();
        for (int i = 0; i < batches; i++) {
            rows.addAll((List<?>) node.out.nextBody());
        }
        return rows;
    }

    private static List<String> rows(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    private void write(List<String> rows) throws Exception {
        Files.move(Files.writeString(folder.resolve("draft"), String.join("\n", rows)), file());
    }

    private Path file() {
        return folder.resolve("in");
    }
}
