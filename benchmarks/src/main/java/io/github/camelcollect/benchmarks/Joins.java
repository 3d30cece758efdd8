package io.github.camelcollect.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ObjIntConsumer;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.processor.aggregate.OptimisticLockRetryPolicy;
import org.apache.camel.processor.aggregate.jdbc.JdbcAggregationRepository;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.integration.aggregator.AggregatingMessageHandler;
import org.springframework.integration.aggregator.DefaultAggregatingMessageGroupProcessor;
import org.springframework.integration.aggregator.HeaderAttributeCorrelationStrategy;
import org.springframework.integration.aggregator.MessageCountReleaseStrategy;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.integration.expression.ValueExpression;
import org.springframework.integration.jdbc.store.JdbcMessageStore;
import org.springframework.integration.store.SimpleMessageStore;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A keyed join or a batch, as each contender does it.
 *
 * @param out takes the number of messages in each set that leaves, and the set's key
 */
record Joins(Rig rig, Contender contender, @Nullable DataSource database, ObjIntConsumer<String> out) {

    interface Inlet {
        void send(int wire, String key, Object body);
    }

    Joins(Rig rig, Contender contender, @Nullable DataSource database) {
        this(rig, contender, database, (key, size) -> rig.cameOut(size));
    }

    Inlet keyed(List<String> wires, Duration timeout) throws Exception {
        return join(
                wires, wires.size(), timeout, "correlate=header.id&onTimeout=partial&timeout=" + timeout.toMillis());
    }

    Inlet batch(int size) throws Exception {
        return join(List.of("in"), size, Duration.ZERO, "mode=count&count=" + size);
    }

    /** Camel's aggregator with its own strategy for a list of bodies. */
    static AggregateDefinition aggregate(ProcessorDefinition<?> route, Expression key, Contender contender) {
        AggregateDefinition aggregate = route.aggregate(key, new GroupedBodyAggregationStrategy());
        if (contender != Contender.AGGREGATE) {
            aggregate.executorService(new SynchronousExecutorService());
        }
        return aggregate;
    }

    private Inlet join(List<String> wires, int size, Duration timeout, String options) throws Exception {
        if (contender == Contender.INTEGRATION) {
            return integration(size, timeout);
        }
        Processor sink = exchange -> out.accept(
                (String) exchange.getMessage().getHeader("id"),
                exchange.getMessage().getBody() instanceof List<?> items ? items.size() : 1);
        // An aggregator needs no route for each wire, so it gets none.
        boolean oneRoute = contender != Contender.COLLECT && contender != Contender.LEAN;
        rig.routes(r -> {
            if (contender == Contender.COLLECT) {
                wires.forEach(wire -> r.from("direct:" + wire).routeId(wire).to("collect:x"));
                r.from("collect:x?" + options + stored()).process(sink);
            } else if (contender == Contender.LEAN) {
                Endpoint lean = new LeanJoin(rig.context, wires.size() > 1 ? "id" : null, size, timeout);
                Processor insert = database == null ? null : inserting(database);
                for (String wire : wires) {
                    RouteDefinition route = r.from("direct:" + wire);
                    (insert == null ? route : route.process(insert)).to(lean);
                }
                r.from(lean).process(sink);
            } else if (contender == Contender.FLOOR) {
                r.from("direct:one").process(sink);
            } else {
                aggregator(r.from("direct:one"), r.header("id"), size, timeout).process(sink);
            }
        });
        List<Endpoint> endpoints = wires.stream()
                .map(wire -> rig.context.getEndpoint("direct:" + (oneRoute ? "one" : wire)))
                .toList();
        ProducerTemplate template = rig.template();
        return (wire, key, body) -> template.sendBodyAndHeader(endpoints.get(wire), body, "id", key);
    }

    /** The least that a stored join must do: commit one row for each message. */
    private static Processor inserting(DataSource database) {
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.execute("CREATE TABLE messages (id text, body text)");
        return exchange -> sql.update(
                "INSERT INTO messages VALUES (?, ?)",
                exchange.getMessage().getHeader("id"),
                exchange.getMessage().getBody());
    }

    String stored() {
        if (database == null) {
            return "";
        }
        rig.context.getRegistry().bind("database", database);
        return "&dataSource=#database";
    }

    AggregateDefinition aggregator(ProcessorDefinition<?> route, Expression key, int size, Duration timeout) {
        AggregateDefinition aggregate = aggregate(route, key, contender).completionSize(size);
        if (!timeout.isZero()) {
            aggregate.completionTimeout(timeout.toMillis());
        }
        if (contender == Contender.OPTIMISTIC) {
            aggregate
                    .optimisticLocking()
                    .optimisticLockRetryPolicy(new OptimisticLockRetryPolicy().retryDelay(0))
                    .aggregationRepository(new MemoryAggregationRepository(true));
        }
        if (database != null) {
            for (String table : List.of("groups", "groups_completed")) {
                new JdbcTemplate(database)
                        .execute("CREATE TABLE " + table
                                + " (id varchar(255) PRIMARY KEY, exchange bytea NOT NULL, version bigint NOT NULL)");
            }
            // Camel's grouping strategy keeps its list in a property, which the repository does not store.
            aggregate
                    .aggregationStrategy(Joins::listInBody)
                    .aggregationRepository(new JdbcAggregationRepository(
                            new DataSourceTransactionManager(database), "groups", database));
        }
        return aggregate;
    }

    private static Exchange listInBody(@Nullable Exchange group, Exchange next) {
        List<Object> items = new ArrayList<>(
                group == null ? List.of() : (List<?>) group.getMessage().getBody());
        items.add(next.getMessage().getBody());
        Exchange result = group == null ? next : group;
        result.getMessage().setBody(items);
        return result;
    }

    /** On its own channels, so it pays for no Camel route. */
    private Inlet integration(int size, Duration timeout) {
        if (database != null) {
            new ResourceDatabasePopulator(
                            true,
                            true,
                            null,
                            new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql"))
                    .execute(database);
        }
        AggregatingMessageHandler aggregator = new AggregatingMessageHandler(
                new DefaultAggregatingMessageGroupProcessor(),
                database == null ? new SimpleMessageStore() : new JdbcMessageStore(database),
                new HeaderAttributeCorrelationStrategy("key"),
                new MessageCountReleaseStrategy(size));
        DirectChannel sets = new DirectChannel();
        sets.subscribe(
                set -> out.accept((String) set.getHeaders().get("key"), ((Collection<?>) set.getPayload()).size()));
        aggregator.setOutputChannel(sets);
        aggregator.setExpireGroupsUponCompletion(true);
        if (!timeout.isZero()) {
            ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
            scheduler.setRemoveOnCancelPolicy(true);
            scheduler.initialize();
            rig.closing(scheduler::shutdown);
            aggregator.setTaskScheduler(scheduler);
            aggregator.setGroupTimeoutExpression(new ValueExpression<>(timeout.toMillis()));
            aggregator.setSendPartialResultOnExpiry(true);
        }
        GenericApplicationContext beans = rig.closing(new GenericApplicationContext());
        beans.registerBean(
                "integrationEvaluationContext", StandardEvaluationContext.class, () -> new StandardEvaluationContext());
        beans.refresh();
        aggregator.setBeanFactory(beans);
        aggregator.afterPropertiesSet();
        DirectChannel in = new DirectChannel();
        in.subscribe(aggregator);
        Inlet inlet = (wire, key, body) ->
                in.send(MessageBuilder.withPayload(body).setHeader("key", key).build());
        if (database == null) {
            return inlet;
        }
        TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(database));
        return (wire, key, body) -> transaction.executeWithoutResult(status -> inlet.send(wire, key, body));
    }
}
