package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.internal.engine.DiscardReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.camel.AsyncProducer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.apache.camel.support.DefaultExchange;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class ThreadsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final Processor noteThread =
            exchange -> exchange.getMessage().setBody(Thread.currentThread().getName());

    @Test
    void theRouteRunsOnTheThreadThatCompletedTheSetAndItsErrorsStayThere() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1")
                .process(noteThread)
                .process(routes.out)
                .throwException(new IllegalStateException("down")));

        routes.send("collect:x", 1);

        assertThat(routes.out.nextBody()).isEqualTo(Thread.currentThread().getName());
        assertThat(routes.collector("x").statistics().discards(DiscardReason.FAILED))
                .isOne();
    }

    @Test
    void aRouteThatBlocksHoldsUpNoOtherTimeout() throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        routes.start(r -> r.from("collect:x?mode=manual&timeout=10&correlate=body")
                .process(exchange -> {
                    both.countDown();
                    both.await();
                })
                .process(noteThread)
                .process(routes.out));

        routes.send("collect:x", 1);
        routes.send("collect:x", 2);

        assertThat(routes.out.nextBody()).asString().contains("CollectDelivery");
        assertThat(routes.out.nextBody()).asString().contains("CollectDelivery");
    }

    @Test
    void timeoutsThatOutnumberTheThreadsWaitForThemAndHoldUpNoOtherCollector() throws Exception {
        Semaphore turns = new Semaphore(0);
        routes.frozen().start(r -> {
            r.from("collect:slow?mode=manual&timeout=1h&correlate=body")
                    .process(exchange -> turns.acquire())
                    .process(noteThread)
                    .process(routes.out);
            r.from("collect:other?mode=manual&timeout=2h").process(routes.out);
        });
        IntStream.range(0, 200).forEach(key -> routes.send("collect:slow", key));
        routes.send("collect:other", "on time");

        assertThat(CompletableFuture.runAsync(() -> routes.advance(Duration.ofHours(1))))
                .succeedsWithin(Duration.ofSeconds(10));
        await().until(() -> turns.getQueueLength() == 20);
        routes.advance(Duration.ofHours(1));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("on time"));
        assertThat(turns.getQueueLength()).isEqualTo(20);
        turns.release(200);
        for (int i = 0; i < 200; i++) {
            assertThat(routes.out.nextBody()).asString().contains("CollectDelivery");
        }
    }

    @Test
    void theContextsQueueLimitCostsNoCollectorItsTimeouts() throws Exception {
        routes.context.getExecutorServiceManager().getDefaultThreadPoolProfile().setMaxQueueSize(1);
        routes.start(r -> {
            r.from("collect:long?mode=manual&timeout=1h").process(routes.out);
            r.from("collect:short?mode=manual&timeout=10").process(routes.out);
        });

        routes.send("collect:long", 1);
        routes.send("collect:short", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(2));
    }

    @Test
    void aSlowRouteKeepsItsOrderAndHoldsOnlyTheSenderWhoseSetItHas() throws Exception {
        Semaphore turns = new Semaphore(0);
        routes.start(
                r -> r.from("collect:x?mode=count&count=1").process(routes.out).process(exchange -> turns.acquire()));
        CompletableFuture<Object> first = routes.template().asyncSendBody("collect:x", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));

        List<CompletableFuture<Exchange>> behind = new ArrayList<>();
        AsyncProducer producer = routes.context.getEndpoint("collect:x").createAsyncProducer();
        for (int body = 2; body <= 3; body++) {
            Exchange exchange = new DefaultExchange(routes.context);
            exchange.getMessage().setBody(body);
            behind.add(producer.processAsync(exchange));
        }
        assertThat(behind).allMatch(CompletableFuture::isDone);
        assertThat(first).isNotDone();
        assertThat(routes.out.size()).isZero();

        turns.release(3);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(2));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(3));
        assertThat(CompletableFuture.allOf(first, behind.get(0), behind.get(1))).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void aBeanOnAnotherThreadOfTheRouteIsNotHeldBehindItsOwnSetForEver() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&combine=first")
                .process(routes.out)
                .filter(r.body().isEqualTo(0))
                .threads(1)
                .process(exchange -> IntStream.rangeClosed(1, 64).forEach(body -> routes.send("collect:x", body))));

        var unused = routes.template().asyncSendBody("collect:x", 0);

        for (int expected = 0; expected <= 64; expected++) {
            assertThat(routes.out.nextBody()).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRouteThatKeepsCompletingNewKeysDoesNotNestWithoutEnd(boolean bean) throws Exception {
        routes.start(r -> {
            ExpressionNode again = r.from("collect:x?mode=count&count=1&combine=first&correlate=body")
                    .process(routes.out)
                    .filter(r.body().isLessThan(5000))
                    .process(exchange ->
                            exchange.getMessage().setBody(exchange.getMessage().getBody(Integer.class) + 1));
            if (bean) {
                again.process(exchange ->
                        routes.send("collect:x", exchange.getMessage().getBody()));
            } else {
                again.to("collect:x");
            }
        });

        var unused = routes.template().asyncSendBody("collect:x", 0);

        for (int expected = 0; expected <= 5000; expected++) {
            assertThat(routes.out.nextBody()).isEqualTo(expected);
        }
    }

    @Test
    void anExecutorRunsOneKeysSetsSideBySide() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CountDownLatch both = new CountDownLatch(2);
        routes.context.getRegistry().bind("pool", pool);
        routes.start(r -> r.from("collect:x?mode=count&count=1&executorService=#pool")
                .process(exchange -> {
                    both.countDown();
                    both.await();
                })
                .process(routes.out));

        routes.send("collect:x", 1);
        routes.send("collect:x", 2);

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactlyInAnyOrder(List.of(1), List.of(2));
        pool.shutdown();
    }

    @ParameterizedTest
    @ValueSource(strings = {"to", "toD", "bean", "seda", "beanAfterThreads"})
    void aRouteMaySendToItsOwnCollector(String how) throws Exception {
        Processor bean =
                exchange -> routes.send("collect:x", exchange.getMessage().getBody());
        routes.start(r -> {
            ExpressionNode again = r.from("collect:x?mode=count&count=1&combine=first")
                    .process(routes.out)
                    .filter(r.body().isLessThan(200))
                    .process(exchange ->
                            exchange.getMessage().setBody(exchange.getMessage().getBody(Integer.class) + 1));
            switch (how) {
                case "to" -> again.to("collect:x");
                case "toD" -> again.toD("collect:${variable.collect.collector}");
                case "bean" -> again.process(bean);
                case "beanAfterThreads" -> again.threads(2).process(bean);
                default -> again.to("seda:back?waitForTaskToComplete=Always");
            }
            r.from("seda:back?pollTimeout=20").to("collect:x");
        });

        routes.send("collect:x", 0);

        for (int expected = 0; expected <= 200; expected++) {
            assertThat(routes.out.nextBody()).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSendersRollbackDoesNotUndoTheRoutesWrites(boolean transactedRoute) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:rollback" + transactedRoute + ";DB_CLOSE_DELAY=-1");
        JdbcTemplate jdbc = new JdbcTemplate(database);
        jdbc.execute("create table batch(size int)");
        DataSourceTransactionManager transactions = new DataSourceTransactionManager(database);
        routes.context.getRegistry().bind("required", new SpringTransactionPolicy(transactions));
        routes.start(r -> {
            r.from("direct:tx").transacted("required").to("collect:x").markRollbackOnly();
            r.from("collect:x?mode=count&count=2")
                    .process(exchange -> jdbc.update("insert into batch values (2)"))
                    .process(routes.out);
        });
        routes.send("collect:x", 1);

        if (transactedRoute) {
            routes.trySend("direct:tx", 2);
        } else {
            new TransactionTemplate(transactions).executeWithoutResult(status -> {
                routes.send("collect:x", 2);
                status.setRollbackOnly();
            });
        }

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
        await().until(() -> jdbc.queryForObject("select count(*) from batch", Integer.class) == 1);
    }
}
