package io.github.camelcollect.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectedSet;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.h2.jdbcx.JdbcConnectionPool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Times every mode, shape and interface at three sizes of set, to show that a message costs the same in each. */
final class Wide {
    private static final List<Integer> SIZES = List.of(3, 1000, 100_000);
    private static final String COUNT = "mode=count&count=SIZE";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Sets a rig up so that each step sends one set of this size, if the row has sets of that size. */
    private interface Cell {
        @Nullable
        Rig rig(int size) throws Exception;
    }

    /** What the message at each position of a set is. */
    private record Input(int headers, IntFunction<Object> body) {
        static final Input MAPS = new Input(2, Input::record);
        static final Input LISTS = new Input(2, i -> List.of(record(i), record(i + 1)));
        static final Input TEXT = new Input(2, i -> "line " + i);

        static Object record(int i) {
            return Map.of("id", i, "amount", i % 97, "f" + i % 1000, "text " + i);
        }

        Input changeable() {
            return new Input(headers, i -> new HashMap<>((Map<?, ?>) body.apply(i)));
        }

        Input asJson() {
            return new Input(headers, i -> JSON.valueToTree(body.apply(i)).toString());
        }
    }

    /** By name, since Boot 4 has neither class here. */
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
                "org.springframework.boot.autoconfigure.integration.IntegrationAutoConfiguration"
            })
    static class Application {}

    private Wide() {}

    /** Times the rows whose names have this text in them. */
    static void run(String only) throws Exception {
        System.out.println("| ns a message, in sets of | 3 | 1,000 | 100,000 |\n|---|--:|--:|--:|");
        Map<String, Cell> rows = rows();
        rows.keySet().removeIf(name -> !name.contains(only));
        // All first, or the earlier rows would have the compiler to themselves.
        for (Cell row : rows.values()) {
            try (Rig warmUp = Objects.requireNonNull(row.rig(SIZES.get(0)))) {
                warmUp.nanosPerMessage();
            }
        }
        for (Map.Entry<String, Cell> row : rows.entrySet()) {
            StringBuilder line = new StringBuilder("| " + row.getKey() + " |");
            for (int size : SIZES) {
                try (Rig rig = row.getValue().rig(size)) {
                    line.append(rig == null ? " |" : String.format(Locale.ROOT, " %,.0f |", rig.nanosPerMessage()));
                }
            }
            System.out.println(line);
        }
    }

    private static Map<String, Cell> rows() {
        Map<String, Cell> rows = new LinkedHashMap<>();
        Input manyHeaders = new Input(30, Input::record);
        String megabyte = "x".repeat(1 << 20);
        rows.put("count", uri(COUNT, Input.MAPS));
        rows.put("route alone", floor(Input.MAPS));
        rows.put("mixed", uri("mode=mixed&window=1h&count=SIZE", Input.MAPS));
        rows.put(
                "time, ended by a predicate",
                uri("mode=time&window=10000d&completionPredicate=header.last", Input.MAPS));
        rows.put(
                "manual, with a Simple quorum",
                uri("mode=manual&completionPredicate=${variable.collect.size} == SIZE", Input.MAPS));
        rows.put("propertyChange", uri("mode=propertyChange&changeOn=header.set&maxSetSize=SIZE", Input.MAPS));
        rows.put(
                "auto, parts from elsewhere",
                uri("mode=auto&correlate=header.set&partIndex=header.index&partCount=header.size", Input.MAPS));
        rows.put("slots, keyed, 3 wires in as many open sets", Wide::slots);
        rows.put("auto, Camel's split", size -> split(size, "collect:x"));
        rows.put("auto, with every other part filtered out", Wide::halfSkipped);
        rows.put("count, 30 headers", uri(COUNT, manyHeaders));
        rows.put("route alone, 30 headers", floor(manyHeaders));
        rows.put("count, 1 MB of text", few(COUNT, new Input(2, i -> megabyte)));
        Map<String, Object> large = new HashMap<>();
        IntStream.range(0, 10_000).forEach(i -> large.put("field " + i, "x".repeat(100)));
        rows.put("count, 1 MB of bytes, copied", few(COUNT, new Input(2, i -> new byte[1 << 20])));
        rows.put("count, 1 MB in a map of 10,000, copied", few(COUNT, new Input(2, i -> large)));
        rows.put("count, changeable maps, copied", uri(COUNT, Input.MAPS.changeable()));
        rows.put("count, changeable maps, copy=false", uri(COUNT + "&copy=false", Input.MAPS.changeable()));
        for (String rule : List.of("last", "none")) {
            rows.put("count, 30 headers, headers=" + rule, uri(COUNT + "&headers=" + rule, manyHeaders));
        }
        rows.put("count from a header", uri("mode=count&count=header.size", Input.MAPS));
        rows.put("count, key of two fields", uri(COUNT + "&correlate=header.set,header.size", Input.MAPS));
        rows.put("count, distinctBy", uri(COUNT + "&distinctBy=body.id", Input.MAPS));
        rows.put("count, sliding by half", Wide::sliding);
        rows.put("count, with each", size -> listed(COUNT, "collect:x?each=body", size));
        rows.put("manual, ended by its split", size -> listed("mode=manual&endWithSource=true", null, size));
        rows.put("latest, 3 wires of as many keys", Wide::latest);
        rows.put("string, keep=none", uri(COUNT + "&combine=string&keep=none", Input.TEXT));
        rows.put("reduce, keep=none", uri(COUNT + "&reduce=$A + payload.amount&initial=0&keep=none", Input.MAPS));
        rows.put("count, sortBy", uri(COUNT + "&sortBy=body.amount", Input.MAPS));
        rows.put("string", uri(COUNT + "&combine=string&joiner=\\n", Input.TEXT));
        rows.put("bytes", uri(COUNT + "&combine=bytes", Input.TEXT));
        for (String shape : List.of("first", "summary")) {
            rows.put(shape, uri(COUNT + "&combine=" + shape, Input.MAPS));
        }
        for (String shape : List.of(
                "object&keyBy=body.id",
                "groups&keyBy=body.amount",
                "merged",
                "concat",
                "zip",
                "keyMatch&matchOn=id",
                "reduce&reduce=$A + payload.amount&initial=0")) {
            String name = shape.replaceFirst("&.*", "");
            Input input = List.of("concat", "zip", "keyMatch").contains(name) ? Input.LISTS : Input.MAPS;
            rows.put(name + ", maps", uri(COUNT + "&combine=" + shape, input));
            rows.put(name + ", JSON text", uri(COUNT + "&combine=" + shape, input.asJson()));
        }
        rows.put("count, in YAML", size -> sending(new Rig().yaml("""
                - from: {uri: "direct:in", steps: [{to: "collect:x"}]}
                - from: {uri: "collect:x", parameters: {mode: count, count: %d}, steps: [{process: {ref: sink}}]}
                """.formatted(size)), size, Input.MAPS));
        rows.put("count, by the builder", size -> {
            Rig rig = new Rig();
            return sending(
                    rig.routes(r -> {
                        r.from("direct:in").to(Collect.to("x"));
                        r.from(Collect.from("x").count(size)).process(rig.sink);
                    }),
                    size,
                    Input.MAPS);
        });
        rows.put("count, in Spring Boot with meters", size -> collecting(boot(), COUNT, size, Input.MAPS));
        rows.put("array strategy, in a split", size -> split(size, null));
        rows.put("array strategy, in aggregate()", size -> aggregating(Collect.array(), size));
        rows.put(
                "grouped-body strategy, in aggregate()",
                size -> aggregating(new GroupedBodyAggregationStrategy(), size));
        rows.put("count, stored in H2", Wide::stored);
        return rows;
    }

    private static Cell uri(String options, Input input) {
        return size -> collecting(new Rig(), options, size, input);
    }

    /** For bodies so large that the memory budget would end a longer set early. */
    private static Cell few(String options, Input input) {
        return size -> size > SIZES.get(0) ? null : collecting(new Rig(), options, size, input);
    }

    private static Cell floor(Input input) {
        return size -> {
            Rig rig = new Rig();
            return sending(rig.routes(r -> r.from("direct:in").process(rig.sink)), size, input);
        };
    }

    private static Rig collecting(Rig rig, String options, int size, Input input) throws Exception {
        rig.routes(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?" + options.replace("SIZE", Integer.toString(size)))
                    .process(exchange -> rig.cameOut(exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class)
                            .getSize()));
        });
        return sending(rig, size, input, options.contains("header."));
    }

    private static Rig sending(Rig rig, int size, Input input) {
        return sending(rig, size, input, false);
    }

    private static Rig sending(Rig rig, int size, Input input, boolean numbered) {
        Endpoint in = rig.context.getEndpoint("direct:in");
        List<Object> bodies = IntStream.range(0, size).mapToObj(input.body()).toList();
        Map<String, Object> headers = new HashMap<>();
        IntStream.range(0, numbered ? 0 : input.headers()).forEach(i -> headers.put("header-" + i, "value " + i));
        return rig.steps(size, (thread, round) -> {
            for (int i = 0; i < size; i++) {
                Map<String, Object> own =
                        numbered ? Map.of("set", round, "index", i, "size", size, "last", i == size - 1) : headers;
                rig.template().sendBodyAndHeaders(in, bodies.get(i), own);
            }
        });
    }

    private static Rig slots(int openSets) throws Exception {
        Rig rig = new Rig();
        Joins.Inlet inlet = new Joins(rig, Contender.COLLECT, null).keyed(List.of("a", "b", "c"), Duration.ofHours(1));
        List<String> keys =
                IntStream.range(0, openSets).mapToObj(i -> "order-" + i).toList();
        return rig.steps(
                3 * openSets,
                (thread, round) ->
                        IntStream.range(0, 3).forEach(wire -> keys.forEach(key -> inlet.send(wire, key, "value"))));
    }

    /** Each message leaves in two windows, and is counted in the first. */
    private static Rig sliding(int size) throws Exception {
        Rig rig = new Rig();
        int slide = Math.max(1, size / 2);
        rig.routes(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?mode=count&count=" + size + "&slide=" + slide).process(window -> rig.cameOut(slide));
        });
        for (int i = slide; i < size; i++) {
            rig.template().sendBody("direct:in", Input.record(i));
        }
        return sending(rig, slide, Input.MAPS);
    }

    /** Every wire of every key has a value already, so each message sends a set. */
    private static Rig latest(int keys) throws Exception {
        Rig rig = new Rig();
        List<Endpoint> wires = Stream.of("a", "b", "c")
                .map(wire -> rig.context.getEndpoint("direct:" + wire))
                .toList();
        rig.routes(r -> {
            wires.forEach(wire -> r.from(wire).to("collect:x"));
            r.from("collect:x?mode=latest&correlate=header.id").process(set -> rig.cameOut(1));
        });
        Consumer<Endpoint> toEachKey = wire ->
                IntStream.range(0, keys).forEach(key -> rig.template().sendBodyAndHeader(wire, "value", "id", key));
        wires.subList(1, 3).forEach(toEachKey);
        return rig.steps(3 * keys, (thread, round) -> wires.forEach(toEachKey));
    }

    /** A list that is sent whole to this endpoint, or without one is split. */
    private static Rig listed(String options, @Nullable String whole, int size) throws Exception {
        Rig rig = new Rig();
        rig.routes(r -> {
            if (whole == null) {
                r.from("direct:in").split(r.body()).to("collect:x");
            } else {
                r.from("direct:in").to(whole);
            }
            r.from("collect:x?" + options.replace("SIZE", Integer.toString(size)))
                    .process(rig.sink);
        });
        return sendingList(rig, size);
    }

    private static Rig sendingList(Rig rig, int size) {
        Endpoint in = rig.context.getEndpoint("direct:in");
        List<Object> parts = IntStream.range(0, size).mapToObj(Input::record).toList();
        return rig.steps(size, (thread, round) -> rig.template().sendBody(in, parts));
    }

    /** A split that is rejoined by an endpoint, or without one by the strategy. */
    private static Rig split(int size, @Nullable String endpoint) throws Exception {
        Rig rig = new Rig();
        rig.routes(r -> {
            if (endpoint == null) {
                r.from("direct:in")
                        .split(r.body(), Collect.array())
                        .process(exchange -> {})
                        .end()
                        .process(rig.sink);
            } else {
                r.from("direct:in").split(r.body()).streaming().to(endpoint);
                r.from(endpoint + "?mode=auto").process(rig.sink);
            }
        });
        return sendingList(rig, size);
    }

    private static Rig halfSkipped(int size) throws Exception {
        Rig rig = new Rig();
        rig.routes(r -> {
            r.from("direct:in")
                    .split(r.body())
                    .filter(part -> part.getMessage().getBody(Integer.class) % 2 == 0)
                    .to("collect:x");
            r.from("collect:x?mode=auto")
                    .process(set -> rig.cameOut(set.getVariable(CollectedSet.VARIABLE, CollectedSet.class)
                            .getResults()
                            .size()));
        });
        Endpoint in = rig.context.getEndpoint("direct:in");
        List<Integer> parts = IntStream.range(0, size).boxed().toList();
        return rig.steps(size, (thread, round) -> rig.template().sendBody(in, parts));
    }

    private static Rig aggregating(AggregationStrategy strategy, int size) throws Exception {
        Rig rig = new Rig();
        rig.routes(r -> r.from("direct:in")
                .aggregate(r.constant(true), strategy)
                .completionSize(size)
                .executorService(new SynchronousExecutorService())
                .process(rig.sink));
        return sending(rig, size, Input.MAPS);
    }

    private static Rig stored(int size) throws Exception {
        Rig rig = new Rig();
        JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:wide", "", "");
        rig.closing(database::dispose);
        rig.context.getRegistry().bind("database", database);
        return collecting(rig, COUNT + "&dataSource=#database", size, Input.MAPS);
    }

    private static Rig boot() {
        ConfigurableApplicationContext application = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .run();
        Rig rig = new Rig(application.getBean(CamelContext.class));
        rig.closing(application);
        return rig;
    }
}
