package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.catalog.DefaultCamelCatalog;
import org.apache.camel.processor.aggregate.AggregateController;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.spi.Registry;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs both sides of each {@code aggregate()} row in migrating.md, as they are written there, on the same input. */
class FromAggregateTest {

    /**
     * By the last option that a row names: the input, and what both sides must make of it. {@code a1} is a message with
     * the key {@code a}, one that ends in 9 is marked as the last, and {@code 1} has no key.
     */
    private static final Map<String, String[]> CASES =
            """
            completionSize                     | a1 b1 a2 a3 b2       | [a1, a2] [b1, b2]
            completionSizeExpression           | a1 a2 a3 a4          | [a1, a2, a3]
            completionTimeout                  | a1 b1 a2 wait        | [a1, a2] [b1]
            completionTimeoutExpression        | a1 b1 a2 wait        | [a1, a2] [b1]
            completionInterval                 | a1 wait a2 a3 wait   | [a1] [a2, a3]
            completionPredicate                | a1 b1 a2 a3          | [a1, a2]
            eagerCheckCompletion               | a1 b1 a2 a9 a3       | [a1, a2, a9]
            completionFromBatchConsumer        | poll                 | [a1, a2] [b1]
            completionOnNewCorrelationGroup    | a1 a2 b1 a3          | [a1, a2] [b1]
            discardOnCompletionTimeout         | a1 wait a2 complete  | [a2]
            completionTimeoutCheckerInterval   | a1 a2 wait           | [a1, a2]
            timeoutCheckerExecutorService      | a1 a2 wait           | [a1, a2]
            completeAllOnStop                  | a1 a2 stop           | [a1, a2]
            correlationExpression              | a1 b1 1 a2           | [a1, a2] refused:1
            ignoreInvalidCorrelationKeys       | a1 1 a2              | [a1, a2]
            closeCorrelationKeyOnCompletion    | a1 a2 a3 b1 b2       | [a1, a2] [b1, b2] refused:a3
            aggregationStrategy                | a1 a2                | a1+a2
            aggregationStrategyMethodName      | a1 a2                | a1+a2
            aggregationStrategyMethodAllowNull | a1 a2                | null+a1+a2
            discardOnAggregationFailure        | a1 a9 a2 a3          | a2+a3
            forceCompletionOnStop              | a1 a2 a3 stop        | [a1, a2] [a3]
            parallelProcessing                 | a1 b1 a2 b2          | [a1, a2] [b1, b2]
            executorService                    | a1 b1 a2 b2          | [a1, a2] [b1, b2]
            aggregationRepository              | a1 b1 a2             | [a1, a2]
            optimisticLockingSyncRetry         | a1 b1 a2             | [a1, a2]
            optimisticLockRetryPolicy          | a1 b1 a2             | [a1, a2]
            aggregateController                | a1 b1 complete       | [a1]
            """.lines().map(line -> line.split(" *\\| ")).collect(Collectors.toMap(cells -> cells[0], cells -> cells));

    private static JavaBlocks compiled;

    private final Routes routes = new Routes().frozen();
    private final Map<String, List<String>> results =
            Map.of("theirs", new CopyOnWriteArrayList<>(), "ours", new CopyOnWriteArrayList<>());
    private final ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
    private final JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");

    @TempDir
    Path folder;

    public static class Pojo {
        public String join(String soFar, String next) {
            if (next.endsWith("9")) {
                throw new IllegalStateException("cannot join " + next);
            }
            return soFar + "+" + next;
        }

        public String other(String soFar, String next) {
            return next;
        }
    }

    static List<Row> rows() throws IOException {
        return Row.under("`aggregate()`");
    }

    /** The options of the newest Camel that is supported. */
    static List<String> optionsOfAggregate() {
        return new DefaultCamelCatalog()
                .eipModel("aggregate").getOptions().stream()
                        .map(BaseOptionModel::getName)
                        .filter(name -> !List.of("id", "note", "description", "disabled", "outputs")
                                .contains(name))
                        .toList();
    }

    @BeforeAll
    static void compileTheRows(@TempDir Path classes) throws IOException {
        compiled =
                new JavaBlocks(rows().stream().map(FromAggregateTest::bothSides).toList(), classes);
    }

    @AfterEach
    void stop() {
        routes.close();
        pool.shutdown();
        database.dispose();
    }

    @Test
    void everyOptionHasARow() throws IOException {
        assertThat(rows().stream().flatMap(row -> optionsOf(row).stream())).containsAll(optionsOfAggregate());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void bothSidesOfARowGiveTheSame(Row row) throws Exception {
        List<String> options = optionsOf(row);
        String[] inputAndResult = CASES.get(options.get(options.size() - 1));
        start(row);

        for (String step : inputAndResult[1].split(" ", -1)) {
            take(step);
        }

        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> results.forEach(
                        (side, result) -> assertThat(result.stream().sorted().collect(Collectors.joining(" ")))
                                .as("%s, %s", row, side)
                                .isEqualTo(inputAndResult[2])));
    }

    /** The option in which each piece of code ends. */
    private static List<String> optionsOf(Row row) {
        return row.theirCode().stream()
                .map(code -> code.replaceAll("\\(.*?\\)+", "").replaceFirst(".*\\.", ""))
                .toList();
    }

    private static Block bothSides(Row row) {
        String theirs = row.theirCode().get(0);
        boolean isFilter = row.ours().startsWith("filter(");
        String options = (row.ours().contains("header.id") ? "" : "correlate=header.id&")
                + (row.hasMode() ? "" : "mode=count&count=2&")
                + (isFilter ? "" : row.ours());
        String code = """
                from("direct:theirs").aggregate(header("id")).id("aggregate").aggregationStrategy("list")%s%s.to("direct:theirsOut");
                from("direct:ours")%s.to("collect:x");
                from("collect:x?%s").to("direct:oursOut");
                """.formatted(
                        row.hasMode() ? "" : ".completionSize(2)",
                        theirs.startsWith("aggregate(") ? "" : "." + theirs,
                        isFilter ? "." + row.ours() : "",
                        options.replaceFirst("&$", ""));
        return new Block("migrating", row.line(), "java", code, null, List.of());
    }

    private void start(Row row) throws Exception {
        Registry beans = routes.context.getRegistry();
        beans.bind("list", AggregationStrategies.groupedBody());
        beans.bind("pojo", new Pojo());
        beans.bind("adapted", AggregationStrategies.bean(new Pojo(), "join"));
        beans.bind("mine", AggregationStrategies.bean(new Pojo(), "join"));
        beans.bind("allowingNull", AggregationStrategies.beanAllowNull(new Pojo(), "join"));
        beans.bind("pool", pool);
        beans.bind("timer", pool);
        beans.bind("repository", new MemoryAggregationRepository());
        beans.bind("controller", new DefaultAggregateController());
        beans.bind("db", database);
        routes.start(r -> results.forEach((side, result) -> r.from("direct:" + side + "Out")
                .process(out -> result.add(shown(out.getMessage().getBody())))));
        routes.context.addRoutes(compiled.routesOf(bothSides(row)));
    }

    /** Camel's list of grouped bodies does not print its items. */
    private static String shown(Object body) {
        return String.valueOf(body instanceof List<?> list ? List.copyOf(list) : body);
    }

    private void take(String step) throws Exception {
        AggregateProcessor aggregate = routes.context.getProcessor("aggregate", AggregateProcessor.class);
        switch (step) {
            case "wait" -> {
                routes.advance(Duration.ofMillis(500));
                await().until(() ->
                        aggregate.getAggregationRepository().getKeys().isEmpty());
            }
            case "complete" -> {
                AggregateController controller = aggregate.getAggregateController();
                controller.forceCompletionOfGroup("a");
                Operations.of(routes.context).complete("x", "a");
            }
            case "poll" -> {
                for (String side : results.keySet()) {
                    pollThreeFiles(side);
                }
            }
            case "stop" -> routes.close();
            default ->
                results.forEach((side, result) -> {
                    String key = step.length() == 1 ? null : step.substring(0, 1);
                    if (routes.trySend(
                                    "direct:" + side, step, "id", key, "n", 3, "wait", 500, "last", step.endsWith("9"))
                            .isFailed()) {
                        result.add("refused:" + step);
                    }
                });
        }
    }

    private void pollThreeFiles(String side) throws Exception {
        Path inbox = Files.createDirectory(folder.resolve(side));
        for (String name : List.of("a1", "a2", "b1")) {
            Files.writeString(inbox.resolve(name), name);
        }
        routes.start(r -> r.from("file:" + inbox + "?initialDelay=0&sortBy=file:name")
                .convertBodyTo(String.class)
                .setHeader("id", r.simple("${body.substring(0, 1)}"))
                .to("direct:" + side));
    }
}
