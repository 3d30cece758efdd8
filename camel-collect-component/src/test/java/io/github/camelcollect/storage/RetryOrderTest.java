package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The sets of a key wait behind one that is being retried. */
@ParameterizedClass
@EnumSource(Db.class)
class RetryOrderTest {
    private static final String EACH = "collect:x?mode=count&count=1&combine=first&correlate=header.k";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final Db db;
    private final Set<Object> failing = ConcurrentHashMap.newKeySet();
    private final AtomicInteger failures = new AtomicInteger();
    private String url;

    RetryOrderTest(Db db) {
        this.db = db;
    }

    @BeforeEach
    void createDatabase() {
        url = db.create();
        failing.add(0);
    }

    @Test
    void laterSetsWaitAndOtherKeysDoNot() throws Exception {
        Routes node = start(EACH);
        IntStream.range(0, 30).forEach(body -> node.send("collect:x", body, "k", "a"));
        node.send("collect:x", "other", "k", "b");
        assertThat(node.out.nextBody()).isEqualTo("other");
        failing.clear();
        assertThat(node.out.nextBody()).isEqualTo(0);
        IntStream.range(30, 60).forEach(body -> node.send("collect:x", body, "k", "a"));
        for (int expected = 1; expected < 60; expected++) {
            Exchange next = node.out.next();
            assertThat(next.getMessage().getBody()).isEqualTo(expected);
            assertThat(Sink.setOf(next).isRedelivered()).isFalse();
        }
    }

    /** The node has leased set 1, and learns of that late. Set 2 closes meanwhile. */
    @Test
    void aNewSetWaitsBehindOneThatIsJustBeingLeased() throws Exception {
        assumeTrue(db != Db.H2, "H2 has one connection, so nothing else happens until the node has its answer");
        CompletableFuture<Void> answer = new CompletableFuture<>();
        AtomicBoolean isFirstThrough = new AtomicBoolean();
        try (HikariDataSource pool = Sql.pool(url);
                Routes node = new Routes()) {
            node.component().getConfiguration().setDataSource(Commits.replaced(pool, connection -> {
                connection.commit();
                if (isFirstThrough.get()
                        && Thread.currentThread().getName().endsWith("polls")
                        && Sql.count(url, "collect_closed WHERE claim <> 0 AND last_error IS NULL") > 0) {
                    answer.join();
                }
            }));
            node.start(routes(EACH).apply(node));
            node.send("collect:x", 0, "k", "a");
            node.send("collect:x", 1, "k", "a");
            // Set 1 is put aside until set 0 is through, so that it is leased alone.
            await().until(() -> {
                Sql.run(url, "UPDATE collect_closed SET available_at = NULL WHERE claim = 0 AND last_error IS NULL");
                return Sql.count(url, "collect_closed WHERE available_at IS NULL") == 1;
            });
            failing.clear();
            assertThat(node.out.nextBody()).isEqualTo(0);
            await().until(() -> Sql.count(url, "collect_closed") == 1);
            isFirstThrough.set(true);
            try {
                Sql.run(url, "UPDATE collect_closed SET available_at = 0");
                await().until(() -> answer.getNumberOfDependents() > 0);
                node.send("collect:x", 2, "k", "a");
                await().until(() -> node.out.size() > 0 || Sql.count(url, "collect_closed WHERE claim = 0") == 1);
            } finally {
                answer.complete(null);
            }

            assertThat(List.of(node.out.nextBody(), node.out.nextBody())).containsExactly(1, 2);
        }
    }

    @Test
    void theyGoOnOnceItIsParked() throws Exception {
        Routes node = start(EACH + "&maxRedeliveries=1");
        IntStream.range(0, 3).forEach(body -> node.send("collect:x", body, "k", "a"));
        assertThat(node.out.nextBody()).isEqualTo(1);
        assertThat(failures).hasValue(2);
        assertThat(node.out.nextBody()).isEqualTo(2);
        TestNodes.awaitParked(node, "x", 1);
    }

    @Test
    void theOrderOutlastsARestart() throws Exception {
        Routes before = start(EACH);
        before.send("collect:x", 0, "k", "a");
        await().until(() -> failures.get() >= 2);
        before.close();
        failing.clear();
        Routes after = start(EACH);
        after.send("collect:x", 1, "k", "a");
        assertThat(after.out.nextBody()).isEqualTo(0);
        assertThat(after.out.nextBody()).isEqualTo(1);
    }

    private Routes start(String from) throws Exception {
        return nodes.start(url, routes(from));
    }

    private Function<Routes, LambdaRouteBuilder> routes(String from) {
        return own -> routes -> routes.from(from)
                .process(set -> {
                    if (failing.contains(set.getMessage().getBody())) {
                        failures.incrementAndGet();
                        throw new IllegalStateException("not now");
                    }
                })
                .process(own.out);
    }
}
