package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.runs.Failing;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A run whose set is complete ends only once that set is through, and fails if it failed. */
class RunAnswersForItsSetTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    @AfterEach
    void stopThePool() {
        pool.shutdownNow();
    }

    private void start(String way, String options) throws Exception {
        routes.context.getRegistry().bind("pool", pool);
        Failing.addTransactions(routes);
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("direct:in").to("direct:run").process(after -> events.add("after"));
            r.from("direct:transacted")
                    .transacted("transactions")
                    .to("direct:run")
                    .process(after -> events.add(
                            TransactionSynchronizationManager.isActualTransactionActive() ? "after" : "outside"));
            RouteDefinition run = r.from("direct:run");
            switch (way) {
                case "split" -> run.split(r.constant(List.of(1, 2))).to("collect:x");
                case "loop" -> run.loop(2).to("collect:x");
                case "parallel" -> run.multicast().parallelProcessing().to("collect:x?wire=a", "collect:x?wire=b");
                case "inPart" ->
                    run.split(r.constant(List.of(1))).multicast().to("collect:x?wire=a", "collect:x?wire=b");
                case "skipped" ->
                    run.to("collect:x?wire=a").filter(r.constant(false)).to("collect:x?wire=b&optional=true");
                default -> run.multicast().to("collect:x?wire=a", "collect:x?wire=b");
            }
            r.from("collect:x?" + (way.equals("split") || way.equals("loop") ? "mode=auto" : "mode=slots") + options)
                    .delay(20)
                    .process(set -> events.add("set"))
                    .validate(r.header("fails").isNull());
        });
    }

    static Stream<Arguments> ways() {
        return Stream.of("multicast", "parallel", "split", "loop", "inPart", "skipped")
                .flatMap(way -> Stream.of(
                        Arguments.of(way, "direct:in", ""),
                        Arguments.of(way, "direct:in", "&executorService=#pool"),
                        Arguments.of(way, "direct:transacted", "")));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void theCallerGoesOnAfterTheSetAndGetsItsError(String way, String from, String options) throws Exception {
        start(way, options);

        routes.send(from, "tea");
        assertThat(events).containsExactlyInAnyOrder("set", "after");
        // Outside a transaction a split ends at its own end, and any other run with the route that it began in.
        if (List.of("split", "loop", "inPart").contains(way) && from.equals("direct:in")) {
            assertThat(events).containsExactly("set", "after");
        }

        assertThat(routes.trySend(from, "tea", "fails", true).getException())
                .hasStackTraceContaining("collect:x: its route failed");
    }

    @Test
    @Timeout(20)
    void aTransactionDoesNotWaitWithTheLocksThatTheRouteNeeds() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:locks;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000");
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.execute("CREATE TABLE imports (state VARCHAR); INSERT INTO imports VALUES ('new')");
        routes.context
                .getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(database)));
        routes.start(r -> {
            r.from("direct:in")
                    .transacted("required")
                    .process(begin -> sql.update("UPDATE imports SET state = 'begun'"))
                    .split(r.body())
                    .split(r.body())
                    .to("collect:x");
            r.from("collect:x?mode=auto").process(set -> sql.update("UPDATE imports SET state = 'done'"));
        });

        routes.send("direct:in", List.of(List.of(1, 2)));

        assertThat(sql.queryForObject("SELECT state FROM imports", String.class))
                .isEqualTo("done");
    }

    @Test
    void aRunOnTheLastThreadOfAPoolDoesNotWaitForThatPool() throws Exception {
        routes.context.getRegistry().bind("pool", pool);
        routes.start(r -> {
            r.from("collect:first?mode=count&count=1&executorService=#pool")
                    .process(set -> routes.send("direct:parts", List.of(1, 2)))
                    .process(routes.errors);
            r.from("direct:parts").split(r.body()).to("collect:second");
            r.from("collect:second?mode=auto&executorService=#pool").process(routes.out);
        });

        routes.send("collect:first", "go");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
        assertThat(routes.errors.nextBody()).isEqualTo(List.of("go"));
    }

    @Test
    void aRunWhoseSetIsStoredDoesNotFailWithIt() throws Exception {
        start("multicast", "&dataSource=#db&maxRedeliveries=0");

        routes.send("direct:in", "tea", "fails", true);

        await().until(() -> Operations.of(routes.context).parkedSets("x", 0, 1).total() == 1);
    }

    @Test
    void aStoredSetWaitsForTheBatchAfterItAndComesAgainIfThatFails() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("collect:stored?mode=count&count=1&combine=first&dataSource=#db")
                    .to("collect:batch");
            r.from("collect:batch?mode=count&count=2")
                    .validate(batch -> attempts.incrementAndGet() > 1)
                    .process(routes.out);
        });

        routes.send("collect:stored", "a");
        routes.send("collect:stored", "b");

        assertThat(routes.out.nextBody())
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aBacklogOfStoredSetsFillsABatchOfAnySize() throws Exception {
        routes.start(r -> {
            r.from("collect:stored?mode=count&count=1&combine=first&dataSource=#db")
                    .routeId("stored")
                    .autoStartup(false)
                    .to("collect:batch");
            r.from("collect:batch?mode=count&count=500").process(routes.out);
        });
        routes.context.getRouteController().startRoute("stored");
        routes.context.getRouteController().stopRoute("stored");
        routes.send("collect:stored?each=body", IntStream.range(0, 500).boxed().toList());

        routes.context.getRouteController().startRoute("stored");

        assertThat(routes.out.nextSet().getSize()).isEqualTo(500);
    }
}
