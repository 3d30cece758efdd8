package io.github.camelcollect.everyday;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.storage.Db;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A batch in memory feeds a stored collector whose database is down. Camel logs a stack trace for each send that fails. */
class OutageLogTest {

    @RegisterExtension
    final Routes routes = new Routes();

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final PrintStream console = System.err;
    private final AtomicBoolean down = new AtomicBoolean(true);

    @BeforeEach
    void listen() {
        System.setErr(new PrintStream(log, true, UTF_8));
        routes.context.getRegistry().bind("db", new DriverManagerDataSource(Db.H2.create()) {
            @Override
            public Connection getConnection() throws SQLException {
                if (down.get()) {
                    throw new SQLException("connection refused");
                }
                return super.getConnection();
            }
        });
    }

    @AfterEach
    void stopListening() {
        System.setErr(console);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fewBatchesFailAndTheRestGetThroughOnceItIsBack(boolean splits) throws Exception {
        routes.start(r -> {
            (splits ? r.from("collect:x?count=2").split(r.body()) : r.from("collect:x?count=2")).to("collect:y");
            r.from("collect:y?count=1&dataSource=#db").process(routes.out);
        });
        long began = System.nanoTime();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 120; i++) {
                routes.send("collect:x", i);
            }
        });

        await().atMost(Duration.ofSeconds(30))
                .until(() -> failedSends() >= 12 && System.nanoTime() - began > 2_000_000_000L);
        down.set(false);
        sending.join();

        long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();
        assertThat(failedSends()).isLessThanOrEqualTo(13 + seconds);
        await().atMost(Duration.ofSeconds(30)).until(() -> routes.out.size() + failedSends() == (splits ? 120 : 60));
    }

    private long failedSends() {
        return log.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("Failed delivery"))
                .count();
    }
}
