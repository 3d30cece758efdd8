package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branch;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.TryDefinition;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random routes, run with random conditions, against a model that just walks through them. */
class RandomRoutesTest {
    private static final int GRAPHS_PER_CONTEXT = 6;
    private static final int RUNS_PER_GRAPH = 15;

    @RegisterExtension
    final Routes routes = new Routes();

    enum Kind {
        WIRE,
        THROW,
        STOP,
        /** A dynamic step that could lead anywhere, and leads to no wire. */
        UNRELATED,
        FILTER,
        CHOICE,
        TRY,
        DIRECT,
        SEDA,
        WIRE_TAP,
        MULTICAST,
        PARALLEL,
        /** Its first block feeds a new collector, whose route is the second. */
        LENIENT_JOIN,
        STRICT_JOIN
    }

    /** A step. A wire sends to the collector of the join with the id {@code join}. */
    record Node(Kind kind, int id, int join, List<List<Node>> blocks) {
        boolean isJoin() {
            return kind == Kind.LENIENT_JOIN || kind == Kind.STRICT_JOIN;
        }

        Stream<Node> wires() {
            return kind == Kind.WIRE
                    ? Stream.of(this)
                    : blocks.stream().flatMap(List::stream).flatMap(Node::wires);
        }

        /** Whether its condition holds in a run. */
        boolean holds(int run) {
            return new SplittableRandom(run * 1_000_003L + id)
                            .nextInt(kind == Kind.FILTER || kind == Kind.CHOICE ? 2 : 4)
                    == 0;
        }

        @Override
        public String toString() {
            return kind.name() + id + (kind == Kind.WIRE ? ">" + join : blocks);
        }
    }

    static final class Generator {
        private final Random random;
        private int ids;

        Generator(long seed) {
            random = new Random(seed);
        }

        Node join(Kind kind, int depth, int outer) {
            int id = ++ids;
            List<Node> feed = block(depth, id);
            feed.add(random.nextInt(feed.size() + 1), new Node(Kind.WIRE, ++ids, id, List.of()));
            return new Node(kind, id, id, List.of(feed, outer == 0 ? List.of() : block(depth, outer)));
        }

        private List<Node> block(int depth, int join) {
            return Stream.generate(() -> node(depth, join))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.toList());
        }

        private Node node(int depth, int join) {
            Kind kind =
                    List.of(Kind.values()).get(Math.max(0, random.nextInt(-2, depth == 0 ? 4 : Kind.values().length)));
            int blocks = switch (kind) {
                case WIRE, THROW, STOP, UNRELATED, LENIENT_JOIN, STRICT_JOIN -> 0;
                case CHOICE, TRY, MULTICAST, PARALLEL -> 2;
                default -> 1;
            };
            return kind == Kind.LENIENT_JOIN || kind == Kind.STRICT_JOIN
                    ? join(kind, depth - 1, join)
                    : new Node(
                            kind,
                            ++ids,
                            join,
                            Stream.generate(() -> block(depth - 1, join))
                                    .limit(blocks)
                                    .toList());
        }
    }

    /** One exchange in the model. */
    static final class Walker {
        final int run;
        final Map<Node, String> statuses;
        final Set<Node> owed = new HashSet<>();
        boolean failed;
        boolean stopped;

        Walker(int run, Map<Node, String> statuses) {
            this.run = run;
            this.statuses = statuses;
        }

        /** Walks a copy through a block. What it does not deliver or hand on is failed or skipped, as it ends. */
        Walker branch(List<Node> block) {
            Walker copy = new Walker(run, statuses);
            block.forEach(node -> owedBy(node).forEach(copy.owed::add));
            owed.removeAll(copy.owed);
            copy.walk(block);
            copy.owed.forEach(wire -> statuses.put(wire, copy.failed ? "failed" : "skipped"));
            return copy;
        }

        private static Stream<Node> owedBy(Node node) {
            return node.kind == Kind.WIRE
                    ? Stream.of(node)
                    : node.blocks.stream()
                            .limit(node.isJoin() ? 1 : 2)
                            .flatMap(List::stream)
                            .flatMap(Walker::owedBy);
        }

        private void walk(List<Node> block) {
            for (int i = 0; i < block.size() && !failed && !stopped; i++) {
                step(block.get(i));
            }
        }

        private void step(Node node) {
            List<List<Node>> blocks = node.blocks;
            switch (node.kind) {
                case WIRE -> {
                    owed.remove(node);
                    statuses.put(node, "ok");
                }
                case THROW -> failed = node.holds(run);
                case STOP -> stopped = node.holds(run);
                case UNRELATED -> {}
                case FILTER -> walk(node.holds(run) ? blocks.get(0) : List.of());
                case CHOICE -> walk(blocks.get(node.holds(run) ? 0 : 1));
                case TRY -> {
                    walk(blocks.get(0));
                    if (failed && !stopped) {
                        failed = false;
                        walk(blocks.get(1));
                    }
                }
                case SEDA, WIRE_TAP -> branch(blocks.get(0));
                case MULTICAST, PARALLEL ->
                    blocks.forEach(arm -> {
                        Walker copy = branch(arm);
                        failed |= copy.failed;
                        stopped = copy.stopped;
                    });
                default -> walk(blocks.get(0));
            }
        }

        /** Adds the sets that the joins in a node send, each once its own wires are accounted for. */
        void sets(Node node, List<String> sets) {
            if (!node.isJoin()) {
                node.blocks.forEach(block -> block.forEach(child -> sets(child, sets)));
                return;
            }
            node.blocks.get(0).forEach(child -> sets(child, sets));
            Map<String, String> set = new TreeMap<>();
            node.wires()
                    .filter(wire -> wire.join == node.id)
                    .forEach(wire -> set.put("w" + wire.id, statuses.get(wire)));
            boolean strict = node.kind == Kind.STRICT_JOIN;
            boolean raised = strict && set.containsValue("failed");
            boolean sent = strict
                    ? set.values().stream().allMatch("ok"::equals)
                    : !set.values().stream().allMatch("skipped"::equals);
            List<Node> onward = node.blocks.get(1);
            if (sent) {
                sets.add(node.id + " in run " + run + ": " + set);
                branch(onward);
            } else {
                onward.stream()
                        .flatMap(Walker::owedBy)
                        .forEach(wire -> statuses.put(wire, raised ? "failed" : "skipped"));
            }
            onward.forEach(child -> sets(child, sets));
        }
    }

    @ParameterizedTest
    @CsvSource({"1,default", "2,none", "3,default", "4,none", "5,default", "6,none", "7,default", "8,none"})
    void everySetIsAsTheModelSays(long seed, String handler) throws Exception {
        Generator generator = new Generator(seed);
        List<Node> graphs = Stream.generate(() -> generator.join(Kind.LENIENT_JOIN, 3, 0))
                .limit(GRAPHS_PER_CONTEXT)
                .toList();
        routes.start(r -> {
            r.errorHandler(handler.equals("none") ? r.noErrorHandler() : quiet(r));
            graphs.forEach(graph -> add(r, r.from("direct:start" + graph.id), graph));
        });

        for (Node graph : graphs) {
            List<String> expected = new ArrayList<>();
            for (int run = 0; run < RUNS_PER_GRAPH; run++) {
                Walker model = new Walker(run, new HashMap<>());
                model.branch(List.of(graph));
                model.sets(graph, expected);
                routes.trySend("direct:start" + graph.id, "", "run", run, "audit", "log:audit?level=OFF");
            }
            List<String> actual = new ArrayList<>();
            while (actual.size() < expected.size()) {
                actual.add(describe(routes.out.next()));
            }
            assertThat(actual).as("%s", graph).containsExactlyInAnyOrderElementsOf(expected);
        }
        assertNothingMore(routes);
    }

    private static String describe(Exchange exchange) {
        CollectedSet set = Sink.setOf(exchange);
        Map<String, String> statuses = new TreeMap<>();
        set.getResults().forEach(result -> statuses.put(result.getSource(), result.getStatus()));
        return set.getCollector() + " in run " + exchange.getMessage().getHeader("run") + ": " + statuses;
    }

    private void add(RouteBuilder r, ProcessorDefinition<?> parent, Node node) {
        Predicate holds = exchange -> node.holds(exchange.getMessage().getHeader("run", Integer.class));
        Consumer<ProcessorDefinition<?>> first = to -> node.blocks.get(0).forEach(child -> add(r, to, child));
        Consumer<ProcessorDefinition<?>> second = to -> node.blocks.get(1).forEach(child -> add(r, to, child));
        switch (node.kind) {
            case WIRE -> parent.to("collect:" + node.join + "?wire=w" + node.id);
            case THROW -> parent.filter(holds).throwException(IllegalStateException.class, "thrown");
            case STOP -> parent.filter(holds).stop();
            case UNRELATED -> parent.toD("${header.audit}");
            case FILTER -> first.accept(parent.filter(holds));
            case CHOICE -> {
                ChoiceDefinition choice = parent.choice();
                first.accept(choice.when(holds));
                second.accept(choice.otherwise());
            }
            case TRY -> {
                TryDefinition attempt = parent.doTry();
                first.accept(attempt);
                second.accept(attempt.doCatch(Exception.class));
            }
            case DIRECT, SEDA, WIRE_TAP -> {
                String uri = node.kind == Kind.SEDA ? "seda:" + node.id + "?pollTimeout=20" : "direct:" + node.id;
                if (node.kind == Kind.WIRE_TAP) {
                    parent.wireTap(uri);
                } else {
                    parent.to(uri);
                }
                first.accept(r.from(uri));
            }
            case MULTICAST, PARALLEL -> {
                MulticastDefinition multicast = parent.multicast().parallelProcessing(node.kind == Kind.PARALLEL);
                first.accept(multicast.pipeline());
                second.accept(multicast.pipeline());
            }
            default -> {
                first.accept(parent);
                // correlate=run lets required wires stand in different arms of a choice.
                second.accept(
                        r.from("collect:" + node.id + "?" + (node.kind == Kind.STRICT_JOIN ? "correlate=run" : LENIENT))
                                .process(routes.out));
            }
        }
    }
}
