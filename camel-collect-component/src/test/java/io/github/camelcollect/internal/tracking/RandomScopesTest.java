package io.github.camelcollect.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Garbage;
import io.github.camelcollect.Routes;
import io.github.camelcollect.runs.Failing;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.Message;
import org.apache.camel.Predicate;
import org.apache.camel.builder.DeadLetterChannelBuilder;
import org.apache.camel.builder.DefaultErrorHandlerBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.component.seda.SedaEndpoint;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.StopDefinition;
import org.apache.camel.model.ToDefinition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random fan-outs, called in random ways by overlapping runs. Each message says which call of its fan-out sent it, so the
 * sets can be held against what was sent. {@code -Dcollect.seeds=n} tries more.
 */
class RandomScopesTest {
    private static final int GRAPHS_PER_CONTEXT = 4;
    private static final int RUNS_PER_GRAPH = 8;

    /** How a fan-out is called. */
    enum Call {
        TWICE,
        MULTICAST,
        SPLIT,
        PARALLEL_SPLIT,
        LOOP,
        QUEUE,
        FILTER,
        UNRELATED,
        DYNAMIC,
        DYNAMIC_TWICE,
        RETRIED
    }

    enum Kind {
        WIRE,
        THROW,
        STOP,
        UNRELATED,
        FILTER,
        DIRECT,
        TEMPLATE,
        SEDA,
        WIRE_TAP,
        TO_D,
        TO_D_QUEUE,
        RECIPIENT,
        SLIP,
        MULTICAST,
        PARALLEL
    }

    record Node(Kind kind, int id, List<List<Node>> blocks) {
        Stream<Node> all() {
            return Stream.concat(
                    Stream.of(this), blocks.stream().flatMap(List::stream).flatMap(Node::all));
        }

        @Override
        public String toString() {
            return kind.name() + id + (blocks.isEmpty() ? "" : blocks);
        }
    }

    record Graph(int id, List<Call> calls, List<Node> fanOut) {}

    private static boolean showsAllWires(List<Node> fanOut) {
        return fanOut.stream()
                .flatMap(Node::all)
                .noneMatch(node -> node.kind.compareTo(Kind.TO_D) >= 0 && node.kind.compareTo(Kind.SLIP) <= 0);
    }

    static final class Generator {
        private final Random random;
        private int ids;

        Generator(long seed) {
            random = new Random(seed);
        }

        Graph graph() {
            List<Node> fanOut = block(2);
            for (int wires = 0; wires < 2; wires++) {
                fanOut.add(
                        random.nextInt(fanOut.size() + 1),
                        new Node(Kind.DIRECT, ++ids, List.of(List.of(node(0), new Node(Kind.WIRE, ++ids, List.of())))));
            }
            int ways = Call.values().length;
            return new Graph(
                    ++ids,
                    Stream.generate(() -> List.of(Call.values()).get(random.nextInt(ways)))
                            .limit(random.nextInt(4))
                            .toList(),
                    fanOut);
        }

        private List<Node> block(int depth) {
            return Stream.generate(() -> node(depth))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.toList());
        }

        private Node node(int depth) {
            Kind kind =
                    List.of(Kind.values()).get(Math.max(0, random.nextInt(-1, depth == 0 ? 4 : Kind.values().length)));
            int blocks = kind.compareTo(Kind.FILTER) < 0 ? 0 : kind.compareTo(Kind.MULTICAST) >= 0 ? 2 : 1;
            return new Node(
                    kind,
                    ++ids,
                    Stream.generate(() -> block(depth - 1)).limit(blocks).toList());
        }
    }

    /** One context with the graphs' routes. With {@code noise}, it has steps, ids and routes that must change nothing. */
    static final class World {
        final Routes routes = new Routes();
        final Map<String, Set<String>> sent = new ConcurrentHashMap<>();
        final Queue<WeakReference<Run>> runs = new ConcurrentLinkedQueue<>();
        final List<String> templates = new ArrayList<>();
        final Random noise;
        boolean splits;
        int ids;

        World(Random noise) {
            this.noise = noise;
        }

        void start(long seed, List<Graph> graphs) throws Exception {
            routes.context
                    .getRegistry()
                    .bind(
                            "handler",
                            seed % 2 == 0
                                    ? new DeadLetterChannelBuilder("direct:dead")
                                    : new DefaultErrorHandlerBuilder().logExhausted(false));
            RouteBuilder.addRoutes(routes.context, r -> {
                r.errorHandler("handler");
                if (seed % 3 == 0) {
                    r.interceptSendToEndpoint("*").setProperty("intercepted", r.constant(true));
                }
                r.from("direct:dead").setProperty("dead", r.constant(true));
                r.from("direct:discards").process(routes.discards);
                graphs.forEach(graph -> add(r, graph));
            });
            for (String template : templates) {
                TemplatedRouteBuilder.builder(routes.context, template)
                        .parameter("uri", "direct:" + template)
                        .add();
            }
            routes.context.start();
        }

        private void add(RouteBuilder r, Graph graph) {
            splits = showsAllWires(graph.fanOut);
            String next = "direct:fan" + graph.id + "-";
            RouteDefinition fan = from(r, next);
            fan.process(exchange -> {
                Message message = exchange.getMessage();
                message.setHeader("call", graph.id + " " + new TreeMap<>(message.getHeaders()).subMap("at", "au"));
                runs.add(new WeakReference<>(Mark.on(exchange).branch().run));
            });
            graph.fanOut.forEach(node -> add(r, fan, node, graph.id));
            for (int level = 0; level < graph.calls.size(); level++) {
                String uri = "direct:call" + graph.id + "-" + level + "-";
                call(r, from(r, uri), graph.calls.get(level), "at" + level, next);
                next = uri;
            }
            from(r, "direct:first" + graph.id).to(next);
            from(r, "direct:second" + graph.id).to(next);
            r.from("collect:" + graph.id + "?discardUri=direct:discards&" + Failing.LENIENT)
                    .process(routes.out);
        }

        private void call(RouteBuilder r, RouteDefinition route, Call call, String at, String uri) {
            switch (call) {
                case TWICE ->
                    route.setHeader(at, r.constant(0))
                            .to(uri)
                            .setHeader(at, r.constant(1))
                            .to(uri);
                case MULTICAST -> {
                    MulticastDefinition both = route.multicast().parallelProcessing();
                    Stream.of(0, 1)
                            .forEach(arm -> both.pipeline()
                                    .setHeader(at, r.constant(arm))
                                    .to(uri));
                }
                case SPLIT, PARALLEL_SPLIT ->
                    noisy(route.split(r.constant("0,1")).parallelProcessing(call != Call.SPLIT))
                            .setHeader(at, r.body())
                            .to(uri);
                case LOOP ->
                    noisy(route.loop(2))
                            .setHeader(at, r.exchangeProperty(Exchange.LOOP_INDEX))
                            .to(uri);
                case QUEUE -> {
                    String queue = uri.replace("direct:", "seda:") + "?pollTimeout=20&concurrentConsumers=2";
                    route.to(queue);
                    from(r, queue).to(uri);
                }
                case FILTER -> route.filter(r.header("at").isNotEqualTo(1)).to(uri);
                case UNRELATED -> route.toD("${header.audit}").to(uri);
                case RETRIED -> {
                    String flaky = uri.replace("direct:", "direct:flaky-");
                    route.errorHandler(Failing.quiet(r).maximumRedeliveries(1)).to(flaky);
                    r.from(flaky)
                            .errorHandler(r.noErrorHandler())
                            .process(exchange ->
                                    exchange.setProperty(at, exchange.getProperty(at, 0, Integer.class) + 1))
                            .setHeader(at, r.exchangeProperty(at))
                            .to(uri)
                            .validate(exchange -> exchange.getProperty(at, Integer.class) % 2 == 0);
                }
                case DYNAMIC -> route.toD(uri + "${header.nothing}");
                case DYNAMIC_TWICE ->
                    route.setHeader(at, r.constant(0))
                            .toD(uri + "${header.nothing}")
                            .setHeader(at, r.constant(1))
                            .routingSlip(r.simple(uri + "${header.nothing}"));
            }
        }

        private void add(RouteBuilder r, ProcessorDefinition<?> parent, Node node, int collector) {
            Predicate holds = exchange ->
                    new SplittableRandom(exchange.getMessage().getHeader("call").hashCode() * 1_000_003L + node.id)
                                    .nextInt(node.kind == Kind.FILTER ? 2 : 6)
                            == 0;
            BiConsumer<ProcessorDefinition<?>, Integer> block =
                    (to, index) -> node.blocks.get(index).forEach(child -> add(r, to, child, collector));
            boolean queued = node.kind == Kind.SEDA || node.kind == Kind.TO_D_QUEUE;
            String uri = (queued ? "seda:n" : "direct:n") + node.id + "-";
            String options = queued ? "?pollTimeout=20" : "";
            noisy(parent);
            switch (node.kind) {
                case WIRE ->
                    parent.pipeline()
                            .process(exchange -> {
                                String call = exchange.getMessage().getHeader("call", String.class);
                                sent.computeIfAbsent(call, unused -> ConcurrentHashMap.newKeySet())
                                        .add("w" + node.id);
                            })
                            .to("collect:" + collector + "?source=header.call&wire=w" + node.id);
                case THROW -> parent.filter(holds).throwException(IllegalStateException.class, "thrown");
                case STOP -> parent.filter(holds).stop();
                case UNRELATED -> parent.toD("${header.audit}");
                case FILTER -> block.accept(parent.filter(holds), 0);
                case DIRECT, TEMPLATE, SEDA -> parent.to(uri + options);
                case WIRE_TAP -> parent.wireTap(uri);
                case TO_D, TO_D_QUEUE -> parent.toD(uri + "${header.nothing}" + options);
                case RECIPIENT -> parent.recipientList(r.simple(uri + "${header.nothing}"));
                case SLIP -> parent.routingSlip(r.simple(uri + "${header.nothing}"));
                case MULTICAST, PARALLEL -> {
                    MulticastDefinition multicast = parent.multicast().parallelProcessing(node.kind == Kind.PARALLEL);
                    Stream.of(0, 1).forEach(arm -> block.accept(multicast.pipeline(), arm));
                }
            }
            if (node.kind == Kind.TEMPLATE) {
                templates.add("n" + node.id + "-");
                block.accept(
                        r.routeTemplate("n" + node.id + "-")
                                .templateParameter("uri")
                                .from("{{uri}}"),
                        0);
            } else if (node.blocks.size() == 1 && node.kind != Kind.FILTER) {
                block.accept(from(r, uri + options), 0);
            }
        }

        private RouteDefinition from(RouteBuilder r, String uri) {
            if (noise != null && noise.nextInt(3) == 0) {
                RouteDefinition uncalled = r.from("direct:uncalled" + ++ids);
                // A split is refused if it could be the way to a wire that only dynamic steps lead to.
                (splits && noise.nextBoolean() ? uncalled.split(r.body()) : uncalled).to(uri);
            }
            RouteDefinition route = r.from(uri);
            return noise != null && noise.nextBoolean() ? route.routeId("named" + ++ids) : route;
        }

        private <T extends ProcessorDefinition<?>> T noisy(T parent) {
            switch (noise == null ? -1 : noise.nextInt(5)) {
                case 0 -> parent.log(LoggingLevel.OFF, "noise");
                case 1 -> parent.addOutput(disabled(new ToDefinition("collect:nowhere")));
                case 2 -> parent.addOutput(disabled(new StopDefinition()));
                default -> {}
            }
            return parent;
        }

        private static ProcessorDefinition<?> disabled(ProcessorDefinition<?> step) {
            step.setDisabled("true");
            return step;
        }

        /** For each call that sent anything, what became of each wire. */
        Map<String, Map<String, String>> run(List<Graph> graphs) throws Exception {
            graphs.stream()
                    .flatMap(graph -> IntStream.range(0, RUNS_PER_GRAPH)
                            .mapToObj(run -> routes.template()
                                    .asyncSend(
                                            (run % 2 == 0 ? "direct:first" : "direct:second") + graph.id,
                                            exchange -> exchange.getMessage()
                                                    .setHeaders(new HashMap<>(
                                                            Map.of("at", run, "audit", "log:audit?level=OFF"))))))
                    .toList()
                    .forEach(CompletableFuture::join);
            await().alias("no set is left open in " + graphs)
                    .pollInterval(Duration.ofMillis(20))
                    .during(Duration.ofMillis(100))
                    .until(this::isQuiet);

            Map<String, Map<String, String>> sets = new TreeMap<>();
            while (routes.out.size() > 0) {
                List<CollectedSet.Result> results = routes.out.nextSet().getResults();
                Set<Object> calls = results.stream()
                        .filter(result -> result.getStatus().equals("ok"))
                        .map(CollectedSet.Result::getPayload)
                        .collect(Collectors.toSet());
                assertThat(calls).as("the calls in one set of %s", graphs).hasSizeLessThan(2);
                Map<String, String> statuses = results.stream()
                        .collect(Collectors.toMap(CollectedSet.Result::getSource, CollectedSet.Result::getStatus));
                calls.forEach(call -> assertThat(sets.put((String) call, statuses))
                        .as("another set for %s of %s", call, graphs)
                        .isNull());
            }
            return sets;
        }

        private boolean isQuiet() {
            return routes.context.getInflightRepository().size() == 0
                    && routes.context.getEndpoints().stream()
                            .noneMatch(endpoint ->
                                    endpoint instanceof SedaEndpoint queue && queue.getCurrentQueueSize() > 0)
                    && routes.collectors().all().stream().allMatch(collector -> collector.openSets() == 0);
        }
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("collect.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachCallHasOneSetOfItsOwnWhateverNoiseIsAdded(long seed) throws Exception {
        List<Graph> graphs = Stream.generate(new Generator(seed)::graph)
                .limit(GRAPHS_PER_CONTEXT)
                .toList();

        assertThat(setsOf(new World(new Random(seed)), seed, graphs))
                .as("%s", graphs)
                .isEqualTo(setsOf(new World(null), seed, graphs));
    }

    private static Map<String, Map<String, String>> setsOf(World world, long seed, List<Graph> graphs)
            throws Exception {
        try (Routes routes = world.routes) {
            world.start(seed, graphs);
            Map<String, Map<String, String>> sets = world.run(graphs);

            assertThat(routes.discards.size()).as("discards of %s", graphs).isZero();
            assertThat(sets.keySet()).isNotEmpty().isEqualTo(world.sent.keySet());
            sets.forEach((call, statuses) -> assertThat(statuses.keySet().stream()
                            .filter(wire -> statuses.get(wire).equals("ok")))
                    .as("%s of %s", call, graphs)
                    .containsExactlyInAnyOrderElementsOf(world.sent.get(call)));
            Garbage.collectUntil(() -> world.runs.stream().allMatch(run -> run.refersTo(null)));
            return sets;
        }
    }
}
