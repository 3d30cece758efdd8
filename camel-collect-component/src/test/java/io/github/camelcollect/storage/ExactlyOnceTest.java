package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.storage.TransactedApplication.Manager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.apache.camel.support.RoutePolicySupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** A stored set leaves in the transaction of its route. */
@Tag("database")
class ExactlyOnceTest {
    private static final String PAIRS = "collect:x?mode=count&count=2";
    private static final String EXACTLY_ONCE = "exactly once: its route is transacted() on the collector's database";

    private final List<TransactedApplication> applications = new ArrayList<>();

    @AfterEach
    void stop() throws Exception {
        for (TransactedApplication each : applications) {
            each.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"JDBC, POSTGRESQL", "JDBC, MARIADB", "JPA, POSTGRESQL", "JTA, POSTGRESQL", "JTA, MARIADB"})
    void aNodeThatHasLostItsLeaseCannotCommit(Manager manager, Db db) throws Exception {
        TransactedApplication app = application(manager, db.create());
        app.node.start(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead"));
            routes.from("direct:dead").process(app.node.errors);
            // Camel moves the steps before transacted() into it.
            routes.from(PAIRS).process(app::write).transacted().process(loseLeaseOnce(app));
        });
        assertThat(app.guarantee()).startsWith("exactly once: its route is transacted()");

        app.send(1, 2);

        awaitWritten(app, 1, 2);
        assertThat(app.attempts).hasValue(2);
        assertThat(app.node.errors.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"exception", "mark", "markLast", "handledAndMarked"})
    void aRollbackKeepsTheSet(String how) throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> {
            routes.onException(ArithmeticException.class).handled(true).markRollbackOnly();
            routes.from(PAIRS).transacted().process(app::write).process(once(exchange -> {
                switch (how) {
                    case "mark" -> exchange.setRollbackOnly(true);
                    case "markLast" -> exchange.setRollbackOnlyLast(true);
                    case "exception" -> throw new IllegalStateException("down");
                    default -> throw new ArithmeticException();
                }
            }));
        });

        app.send(1, 2);

        awaitWritten(app, 1, 2);
        assertThat(app.attempts).hasValue(2);
    }

    /** After a failed statement PostgreSQL commits nothing, and MariaDB the rest. */
    @ParameterizedTest
    @CsvSource({"JDBC, POSTGRESQL, 0", "JDBC, MARIADB, 1", "JTA, POSTGRESQL, 0"})
    void aSetThatAnErrorHandlerHasTakenIsGone(Manager manager, Db db, int rows) throws Exception {
        TransactedApplication app = application(manager, db.create());
        app.node.start(routes -> {
            routes.onException(Exception.class).handled(true).process(app.node.errors);
            routes.from(PAIRS).transacted().process(app::write);
        });

        app.send(1, -2);

        awaitNothingStored(app);
        assertThat(app.written()).hasSize(rows);
        assertThat(app.node.errors.size()).isOne();
    }

    @Test
    void aSwallowedFailureThatUndoesTheTransactionKeepsTheSet() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> routes.from(PAIRS + "&maxRedeliveries=0")
                .transacted()
                .doTry()
                .process(app::write)
                .doCatch(Exception.class)
                .process(app.node.errors));

        app.send(1, -2);

        assertThat(TestNodes.awaitParked(app.node, "x", 1).get(0).size()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, true"})
    void aCommitWhoseAnswerIsLostIsNotRepeated(Db db, boolean bisect) throws Exception {
        TransactedApplication app = application(Manager.JDBC, db.create());
        AtomicBoolean isFirst = new AtomicBoolean(true);
        commitBy(app, commit -> {
            commit.run();
            if (isFirst.getAndSet(false)) {
                throw new TransactionSystemException("the connection broke");
            }
        });
        app.node.start(routes -> routes.from("collect:x?mode=count&count=4" + (bisect ? "&bisect=true" : ""))
                .transacted()
                .process(app::write)
                .process(bisect ? once(exchange -> exchange.setRollbackOnly(true)) : exchange -> {}));

        app.send(1, 2, 3, 4);

        awaitWritten(app, 1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({"JDBC, MARIADB", "JPA, POSTGRESQL", "JTA, POSTGRESQL"})
    void eachPartThatBisectGetsThroughLeavesInItsOwnTransaction(Manager manager, Db db) throws Exception {
        TransactedApplication app = application(manager, db.create());
        Processor loseLease = loseLeaseOnce(app);
        app.node.start(routes -> routes.from("collect:x?mode=count&count=8&bisect=true&maxRedeliveries=1")
                .transacted()
                .process(app::write)
                .filter(part -> part.getMessage().getBody().equals(List.of(7, 8)))
                .process(loseLease));

        app.send(1, 2, 3, 4, 5, -6, 7, 8);

        assertThat(TestNodes.awaitParked(app.node, "x", 1).get(0).size()).isOne();
        assertThat(app.written()).containsExactly(1, 2, 3, 4, 5, 7, 8);
    }

    /** Set 1 stays in its commit with its row locked, and set 2 in its route, both for longer than the lease. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aLongTransactionHoldsUpNoOtherSetRenewalOrNode(Db db) throws Exception {
        String from = "collect:x?mode=count&count=1&correlate=header.key&lease=1s";
        TransactedApplication slow = application(Manager.JDBC, db.create());
        TransactedApplication other = application(Manager.JDBC, slow.url);
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        CountDownLatch stuck = new CountDownLatch(2);
        Runnable stick = () -> {
            stuck.countDown();
            goOn.join();
        };
        AtomicBoolean isFirst = new AtomicBoolean(true);
        commitBy(slow, commit -> {
            if (isFirst.getAndSet(false)) {
                stick.run();
            }
            commit.run();
        });
        slow.node.start(routes -> routes.from(from)
                .transacted()
                .process(slow::write)
                .filter(routes.body().isEqualTo(List.of(2)))
                .process(exchange -> stick.run()));
        other.node.start(routes -> routes.from(from).transacted().process(other::write));
        try {
            List.of(1, 2).forEach(n -> new Thread(() -> slow.send(n)).start());
            assertThat(stuck.await(10, TimeUnit.SECONDS)).isTrue();
            await().during(Duration.ofMillis(2200)).until(() -> other.attempts.get() == 0);
            // Only the other node can deliver this one, and it finds set 1 ahead of it.
            slow.node.collector("x").storage().stopDelivering();
            slow.send(3);
            other.send(4);

            await().until(() ->
                    Sql.count(slow.url, "collect_closed") == 2 && slow.written().equals(List.of(3, 4)));
        } finally {
            goOn.complete(null);
        }
        awaitWritten(slow, 1, 2, 3, 4);
        assertThat(slow.attempts.get() + other.attempts.get()).isEqualTo(4);
    }

    @Test
    void aLongTransactionWithASnapshotGetsThroughThoughItsLeaseIsRenewed() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        ((HikariDataSource) app.pool).setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        app.node.start(routes -> routes.from(PAIRS + "&lease=1s")
                .transacted()
                .process(app::write)
                .delay(700)
                .syncDelayed());

        app.send(1, 2);

        awaitWritten(app, 1, 2);
    }

    @Test
    void ofTheCalledRoutesOnlyTheLastTakesTheSetAlong() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> {
            routes.from(PAIRS)
                    .setHeader("last")
                    .constant(false)
                    .to("direct:write")
                    .setHeader("last")
                    .constant(true)
                    .to("direct:write");
            routes.from("direct:write")
                    .transacted()
                    .filter(routes.header("last"))
                    .process(app::write)
                    .process(loseLeaseOnce(app));
        });
        assertThat(app.guarantee()).startsWith("exactly once: its route ends with direct:write");

        app.send(1, 2);

        awaitWritten(app, 1, 2);
        assertThat(app.attempts).hasValue(2);
    }

    @Test
    void anInnerTransactionThatRequiresANewOneLeavesTheSetAlone() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        SpringTransactionPolicy anew = new SpringTransactionPolicy(new DataSourceTransactionManager(app.pool));
        anew.setPropagationBehaviorName("PROPAGATION_REQUIRES_NEW");
        app.use(anew);
        app.node.start(routes -> {
            routes.from(PAIRS)
                    .transacted()
                    .to("direct:audit")
                    .process(app::write)
                    .process(loseLeaseOnce(app));
            routes.from("collect:y?mode=count&count=2").to("direct:audit");
            routes.from("direct:audit").transacted().process(app.node.out);
        });

        app.send(1, 2);

        awaitWritten(app, 1, 2);
        assertThat(app.attempts).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCollectorMayHaveAProxyOfThePoolOrAPoolOfItsOwn(boolean proxy) throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        ((HikariDataSource) app.pool).setMaximumPoolSize(proxy ? 2 : 1);
        app.node
                .component()
                .getConfiguration()
                .setDataSource(proxy ? new LazyConnectionDataSourceProxy(app.pool) : app.newPool(app.url));
        app.node.start(
                routes -> routes.from(PAIRS).transacted().process(app::write).process(loseLeaseOnce(app)));
        assertThat(app.guarantee()).isEqualTo(EXACTLY_ONCE);

        app.send(1, 2);

        awaitWritten(app, 1, 2);
        assertThat(app.attempts).hasValue(2);
    }

    @ParameterizedTest
    @CsvSource({
        "JDBC, POSTGRESQL, false, on another database",
        "JDBC, POSTGRESQL, true,  on another database",
        "JDBC, MARIADB,    false, on another database",
        "JDBC, H2,         false, H2",
        "JTA,  POSTGRESQL, false, did not use the collector's dataSource"
    })
    void anotherDatabaseStaysAtLeastOnce(Manager manager, Db sets, boolean hasOurTables, String reason)
            throws Exception {
        TransactedApplication app = application(manager, Db.POSTGRESQL.create());
        if (hasOurTables) {
            application(manager, app.url)
                    .node
                    .start(routes -> routes.from("collect:y?mode=count&count=2").stop());
        }
        DataSource elsewhere = app.newPool(sets.create());
        app.node.component().getConfiguration().setDataSource(elsewhere);
        app.node.start(routes -> routes.from(PAIRS).transacted().process(app::write));

        app.send(1, 2);

        await().until(() -> new JdbcTemplate(elsewhere)
                .queryForList("SELECT id FROM collect_closed")
                .isEmpty());
        assertThat(app.written()).containsExactly(1, 2);
        assertThat(app.guarantee()).startsWith("at least once").contains(reason);
    }

    /** Camel keeps its model locked while it adds a route, so the search for the guarantee must not need that. */
    @Test
    void theGuaranteeOfARouteThatIsAddedLaterIsKnownWhenItStarts() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> routes.from("collect:y?mode=count&count=2").stop());
        List<String> atStart = new ArrayList<>();

        RouteBuilder.addRoutes(
                app.node.context,
                routes -> routes.from(PAIRS)
                        .routePolicy(new RoutePolicySupport() {
                            @Override
                            public void onStart(Route route) {
                                atStart.add(app.guarantee());
                            }
                        })
                        .transacted()
                        .process(app::write));

        assertThat(atStart).containsExactly(EXACTLY_ONCE);
    }

    @Test
    void aRouteThatStartsWithoutAConnectionCommitsNothingUntilItsGuaranteeIsKnown() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        AtomicBoolean isDown = new AtomicBoolean(true);
        app.use(new SpringTransactionPolicy(new DataSourceTransactionManager(app.pool) {
            @Override
            protected void doBegin(Object transaction, TransactionDefinition definition) {
                if (isDown.get()) {
                    throw new TransactionSystemException("no connection");
                }
                super.doBegin(transaction, definition);
            }
        }));
        app.node.start(routes -> routes.from(PAIRS).transacted().process(app::write));
        app.send(1, 2);
        assertThat(app.guarantee()).startsWith("unknown").contains("no connection");

        isDown.set(false);

        awaitWritten(app, 1, 2);
        assertThat(app.guarantee()).isEqualTo(EXACTLY_ONCE);
    }

    @Test
    void aSetWhoseNodeDiedJustAfterTheCommitIsDeletedUndelivered() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> routes.from(PAIRS).transacted().process(app::write));
        JdbcStore store = app.node.collector("x").storage();
        app.send(1);
        store.stopDelivering();
        app.send(2);
        Sql.run(app.url, "UPDATE collect_closed SET claim = " + ClosedRow.DELIVERED);

        store.startDelivering();

        awaitNothingStored(app);
        assertThat(app.attempts).hasValue(0);
    }

    @Test
    void aStoredCollectorFurtherOnHasEachMessageOnceAndBeforeTheCommit() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        ((HikariDataSource) app.pool).setMaximumPoolSize(2);
        List<Long> storedAtCommit = new ArrayList<>();
        commitBy(app, commit -> {
            storedAtCommit.add((long)
                    Operations.of(app.node.context).openSets("y", 0, 9).items().size());
            commit.run();
        });
        app.node.start(routes -> {
            routes.from(PAIRS)
                    .transacted()
                    .process(app::write)
                    .process(loseLeaseOnce(app))
                    .split(routes.body())
                    .to("collect:y");
            routes.from("collect:y?mode=count&count=3").process(app.node.out);
        });
        assertThat(app.guarantee()).isEqualTo(EXACTLY_ONCE);

        app.send(1, 2);
        await().until(() -> Sql.count(app.url, "collect_closed") == 0);
        app.node.send("collect:y", 3);

        awaitWritten(app, 1, 2);
        assertThat(app.node.out.nextBody()).isEqualTo(List.of(1, 2, 3));
        assertThat(storedAtCommit).containsExactly(1L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "log:done     | is not transacted()",
                "direct:queue | until it has gone through seda:on",
                "direct:tap   | until collect:y has its messages safe"
            })
    void theOperatorIsToldWhyItIsAtLeastOnce(String last, String reason) throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.start(routes -> {
            routes.from(PAIRS).to("direct:write").to(last);
            routes.from("direct:write").transacted().process(app::write);
            routes.from("direct:queue").transacted().to("seda:on");
            routes.from("direct:tap").transacted().wireTap("collect:y");
            routes.from("seda:on").to("collect:y");
            routes.from("collect:y?mode=count&count=3").stop();
        });

        assertThat(app.guarantee()).startsWith("at least once").contains(reason);
    }

    @ParameterizedTest
    @CsvSource({"parallel, at least once", "queue, at least once", "tap, at least once", "afterwards, exactly once"})
    void aWriteOnAnotherThreadIsNotCalledExactlyOnce(String way, String guarantee) throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.context.getRegistry().bind("db", app.pool);
        String sql = "sql:SELECT 1?dataSource=#db";
        app.node.start(routes -> {
            routes.from(PAIRS).transacted().to("direct:" + way);
            routes.from("direct:parallel")
                    .split(routes.body())
                    .parallelProcessing()
                    .to("direct:write");
            routes.from("direct:queue").to("seda:write");
            routes.from("direct:tap").wireTap(sql);
            routes.from("direct:afterwards")
                    .multicast()
                    .parallelProcessing()
                    .to("log:a", "log:b")
                    .end()
                    .to(sql);
            routes.from("direct:write").to(sql);
            routes.from("seda:write").to(sql);
        });

        assertThat(app.guarantee()).startsWith(guarantee);
    }

    @Test
    void aSetStaysUntilACollectorInMemoryIsDoneWithIt() throws Exception {
        TransactedApplication app = application(Manager.JDBC, Db.POSTGRESQL.create());
        app.node.component().getConfiguration().setDataSource(null);
        app.node.context.getRegistry().bind("db", app.pool);
        app.node.start(routes -> {
            routes.from(PAIRS + "&dataSource=#db")
                    .transacted()
                    .process(app::write)
                    .to("collect:y");
            routes.from("collect:y?mode=count&count=2").stop();
        });
        assertThat(app.guarantee()).startsWith("at least once").contains("collect:y");

        app.send(1, 2);
        assertThat(Sql.column(app.url, "SELECT id FROM collect_closed WHERE claim > 0"))
                .hasSize(1);
        app.send(3, 4);

        awaitWritten(app, 1, 2, 3, 4);
    }

    private TransactedApplication application(Manager manager, String url) throws Exception {
        TransactedApplication app = new TransactedApplication(manager, url);
        applications.add(app);
        return app;
    }

    /** Lets a test do something around each commit. */
    private static void commitBy(TransactedApplication app, Consumer<Runnable> around) {
        app.use(new SpringTransactionPolicy(new DataSourceTransactionManager(app.pool) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                around.accept(() -> super.doCommit(status));
            }
        }));
    }

    /** Leaves the set's row as a node would that took it over and then died. */
    private static Processor loseLeaseOnce(TransactedApplication app) {
        return once(exchange -> Sql.run(app.url, "UPDATE collect_closed SET claim = 5, available_at = 1"));
    }

    private static Processor once(Consumer<Exchange> action) {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        return exchange -> {
            if (isFirst.getAndSet(false)) {
                action.accept(exchange);
            }
        };
    }

    private static void awaitWritten(TransactedApplication app, int... numbers) {
        awaitNothingStored(app);
        assertThat(app.written()).isEqualTo(IntStream.of(numbers).boxed().toList());
    }

    private static void awaitNothingStored(TransactedApplication app) {
        await().until(() -> Sql.count(app.url, "collect_closed") + Sql.count(app.url, "collect_entry") == 0);
    }
}
