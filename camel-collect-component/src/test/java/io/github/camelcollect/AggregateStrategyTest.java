package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.Collect.OnTimeout;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.processor.aggregate.OptimisticLockRetryPolicy;
import org.apache.camel.processor.aggregate.jdbc.JdbcAggregationRepository;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

class AggregateStrategyTest {
    @RegisterExtension
    final Routes routes = new Routes();

    enum Repository {
        MEMORY,
        OPTIMISTIC,
        JDBC,
        OPTIMISTIC_JDBC
    }

    public record Order(String id, BigDecimal total) {}

    private static JdbcAggregationRepository database() {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        for (String table : List.of("held", "held_completed")) {
            new JdbcTemplate(h2)
                    .execute("create table " + table
                            + " (id varchar(255) primary key, exchange blob not null, version bigint not null)");
        }
        JdbcAggregationRepository repository =
                new JdbcAggregationRepository(new DataSourceTransactionManager(h2), "held", h2);
        repository.setRecoveryInterval(100);
        return repository;
    }

    private void start(Repository kind, CollectStrategy strategy, UnaryOperator<AggregateDefinition> more)
            throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class)
                    .onWhen(r.variable("collect").isNotNull())
                    .handled(true)
                    .process(routes.errors);
            AggregateDefinition aggregate = r.from("direct:in").aggregate(r.constant("k"), strategy);
            boolean optimistic = kind == Repository.OPTIMISTIC || kind == Repository.OPTIMISTIC_JDBC;
            boolean stored = kind == Repository.JDBC || kind == Repository.OPTIMISTIC_JDBC;
            aggregate.aggregationRepository(stored ? database() : new MemoryAggregationRepository(optimistic));
            if (optimistic) {
                aggregate.optimisticLocking().optimisticLockRetryPolicy(new OptimisticLockRetryPolicy().retryDelay(0));
            }
            more.apply(aggregate).process(routes.out);
        });
    }

    private void start(Repository kind, CollectStrategy strategy) throws Exception {
        start(kind, strategy, UnaryOperator.identity());
    }

    @ParameterizedTest
    @EnumSource
    void namedSlotsComeInWireOrder(Repository kind) throws Exception {
        start(kind, Collect.object().slots("header.from", "a", "b").storedTypes("io.github.camelcollect"));
        Order order = new Order("7", new BigDecimal("1.10"));
        routes.send("direct:in", "old", "from", "b", "first", true);
        routes.send("direct:in", order, "from", "b");
        assertThat(routes.trySend("direct:in", 0, "from", "c").getException())
                .hasStackTraceContaining("the wires are [a, b]");
        routes.send("direct:in", 1L, "from", "a");

        var out = routes.out.next();
        assertThat(out.getMessage().getBody()).isEqualTo(Map.of("a", 1L, "b", order));
        assertThat(out.getMessage().getHeaders()).isEmpty();
        assertThat(Sink.setOf(out).getKey()).isEqualTo("k");
        assertThat(Sink.setOf(out).getCompletedBy()).isEqualTo("wires");
    }

    @ParameterizedTest
    @EnumSource
    void partsComeInIndexOrder(Repository kind) throws Exception {
        start(
                kind,
                Collect.string("-")
                        .auto()
                        .partIndex("header.i")
                        .partCount("header.n")
                        .firstIndex(1));
        routes.send("direct:in", "c", "i", 3, "n", 3);
        routes.send("direct:in", "x", "i", 1);
        routes.send("direct:in", "a", "i", 1);
        routes.send("direct:in", "b", "i", 2);
        assertThat(routes.out.nextBody()).isEqualTo("a-b-c");
    }

    @ParameterizedTest
    @EnumSource
    void aPredicateSeesTheOpenSet(Repository kind) throws Exception {
        start(kind, Collect.reduce("$A + payload", 0).completionPredicate("${variable.collect.size} == 3"));
        IntStream.rangeClosed(1, 6).forEach(n -> routes.send("direct:in", n));
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .map(String::valueOf)
                .containsExactlyInAnyOrder("6", "15");
    }

    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "JDBC"})
    void aChangeEndsTheGroupAndABadMessageDoesNotLoseIt(Repository kind) throws Exception {
        start(kind, Collect.merged().propertyChange("header.s"));
        routes.send("direct:in", "{\"a\":1}", "s", "on");
        routes.send("direct:in", "{\"b\":2}", "s", "on");
        assertThat(routes.trySend("direct:in", "{\"c\":", "s", "off").getException())
                .isNotNull();
        routes.send("direct:in", "{\"c\":3}", "s", "off");
        var out = routes.out.next();
        assertThat(out.getMessage().getBody()).hasToString("{a=1, b=2}");
        assertThat(Sink.setOf(out).getCompletedBy()).isEqualTo("change");
    }

    @ParameterizedTest
    @EnumSource
    void concurrentSendersLoseAndRepeatNothing(Repository kind) throws Exception {
        start(kind, Collect.array().sortBy("body"), aggregate -> aggregate.completionSize(100));
        IntStream.range(0, 100).parallel().forEach(n -> routes.send("direct:in", n));
        assertThat(routes.out.nextBody())
                .isEqualTo(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void anAttemptThatLosesLeavesNoTrace() throws Exception {
        AtomicBoolean overtaken = new AtomicBoolean();
        CollectStrategy strategy = Collect.array().completionPredicate(exchange -> {
            Object body = exchange.getMessage().getBody();
            if (body.equals("slow") && !overtaken.getAndSet(true)) {
                routes.template().asyncSendBody("direct:in", "quick").join();
            }
            return body.equals("end");
        });
        start(Repository.OPTIMISTIC, strategy);
        List.of("first", "slow", "end").forEach(body -> routes.send("direct:in", body));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("first", "quick", "slow", "end"));
    }

    @Test
    void aRecoveredGroupIsWhole() throws Exception {
        AtomicBoolean failed = new AtomicBoolean();
        start(
                Repository.JDBC,
                Collect.array().slots("header.from", "a", "b"),
                aggregate -> aggregate.process(exchange -> {
                    if (!failed.getAndSet(true)) {
                        throw new IllegalStateException("once");
                    }
                }));
        routes.send("direct:in", 2, "from", "b");
        routes.send("direct:in", 1, "from", "a");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
    }

    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "JDBC"})
    void aSpooledStreamOutlivesItsSender(Repository kind) throws Exception {
        routes.context.getStreamCachingStrategy().setSpoolEnabled(true);
        routes.context.getStreamCachingStrategy().setSpoolThreshold(16);
        start(kind, Collect.bytes(), aggregate -> aggregate.completionSize(2));
        routes.send("direct:in", new BufferedInputStream(new ByteArrayInputStream(new byte[100])));
        routes.send("direct:in", new BufferedInputStream(new ByteArrayInputStream(new byte[50])));
        assertThat(routes.out.nextBody()).isEqualTo(new byte[150]);
    }

    @Test
    void aClassThatCannotBeStoredFailsItsSendByName() throws Exception {
        start(Repository.JDBC, Collect.array(), aggregate -> aggregate.completionSize(2));
        routes.send("direct:in", 1);
        assertThat(routes.trySend("direct:in", new Order("7", BigDecimal.ONE)).getException())
                .hasStackTraceContaining("storedTypes");
        routes.send("direct:in", 2);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
    }

    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "JDBC"})
    void aTimeoutReachesTheErrorHandlerAndNotTheRoute(Repository kind) throws Exception {
        start(kind, Collect.array().slots("header.from", "a", "b"), aggregate -> {
            timingOut(aggregate)
                    .doTry()
                    .process(routes.out)
                    .doCatch(Exception.class)
                    .process(routes.out);
            return aggregate;
        });
        routes.send("direct:in", 1, "from", "a");
        var failed = routes.errors.next();
        assertThat(Sink.caughtBy(failed))
                .isInstanceOf(CollectTimeoutException.class)
                .hasMessageContaining("(b)");
        assertThat(failed.getMessage().getBody()).isEqualTo(List.of(1));
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aPartialGroupMayGoOn() throws Exception {
        start(
                Repository.MEMORY,
                Collect.array().slots("header.from", "a", "b").onTimeout(OnTimeout.PARTIAL),
                AggregateStrategyTest::timingOut);
        routes.send("direct:in", 1, "from", "b");
        assertThat(routes.out.nextSet().getMissing()).containsExactly("a");
    }

    private static AggregateDefinition timingOut(AggregateDefinition aggregate) {
        return aggregate.completionTimeout(50).completionTimeoutCheckerInterval(20);
    }

    @Test
    void theFirstOfTwoMayBeKept() throws Exception {
        start(Repository.JDBC, Collect.array().slots("header.from", "a", "b").onDuplicate(OnDuplicate.KEEP_FIRST));
        routes.send("direct:in", 1, "from", "a");
        routes.send("direct:in", 2, "from", "a");
        routes.send("direct:in", 3, "from", "b");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 3));
    }

    @Test
    void rejoinsAStreamingSplitInsideAnother() throws Exception {
        start(Repository.MEMORY, Collect.array().auto());
        routes.start(r -> r.from("direct:split")
                .split(r.body())
                .split(r.body())
                .streaming()
                .to("direct:in"));
        routes.send("direct:split", List.of(List.of(1, 2, 3)));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
    }

    @Test
    void aGroupThatCouldNeverEndIsRefused() {
        assertThatThrownBy(() -> start(Repository.MEMORY, Collect.array()))
                .hasStackTraceContaining("Nothing would ever end");
    }

    @Test
    void aGroupThatCamelCouldLoseIsRefused() {
        assertThatThrownBy(() -> start(Repository.OPTIMISTIC, Collect.array().propertyChange("body")))
                .hasStackTraceContaining("With optimisticLocking");
    }
}
