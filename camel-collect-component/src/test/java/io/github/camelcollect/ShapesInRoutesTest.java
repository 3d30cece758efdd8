package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.JoinVectors.Message;
import io.github.camelcollect.internal.data.Json;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.MulticastDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes, through the endpoint and through the strategies. */
class ShapesInRoutesTest {
    private static final Map<String, String> SHAPES = Map.of(
            "combine=array&parseJson=true", "[{\"id\":1,\"a\":2},{\"id\":1,\"b\":3}]",
            "combine=object&keyBy=header.i&parseJson=true", "{\"0\":{\"id\":1,\"a\":2},\"1\":{\"id\":1,\"b\":3}}",
            "combine=merged", "{\"id\":1,\"a\":2,\"b\":3}",
            "combine=string&source=body.id&joiner=+", "\"1+1\"",
            "combine=bytes&source=header.text&target=body&joinerBytes=66", "\"QUJB\"",
            "reduce=$A + payload.id&initial=0", "2",
            "combine=concat", "[{\"id\":1,\"a\":2},{\"id\":1,\"b\":3}]",
            "combine=zip", "[{\"id\":1,\"a\":2,\"b\":3}]",
            "combine=keyMatch&matchOn=id", "[{\"id\":1,\"a\":2,\"b\":3}]",
            "combine=first&parseJson=true", "{\"id\":1,\"a\":2}");

    @RegisterExtension
    final Routes routes = new Routes();

    public record Left(int id, int a) {}

    public record Right(int id, int b) {}

    static Stream<JoinVectors.Case> vectors() {
        return JoinVectors.all().stream();
    }

    private static void become(Exchange exchange, Message message) {
        exchange.getMessage().setBody(message.body());
        exchange.getMessage().getHeaders().putAll(message.headers());
    }

    /** Wires a and b, which send these bodies to {@code collect:x} for each message to {@code direct:in}. */
    private void wires(RouteBuilder r, Object a, String optionsOfA, Object b, String optionsOfB) {
        r.from("direct:in").multicast().to("direct:a", "direct:b");
        r.from("direct:a").routeId("a").setBody(exchange -> a).to("collect:x" + optionsOfA);
        r.from("direct:b").routeId("b").setBody(exchange -> b).to("collect:x" + optionsOfB);
    }

    private String joined() throws Exception {
        routes.send("direct:in", "go");
        return Json.write(routes.out.nextBody());
    }

    @ParameterizedTest
    @ValueSource(strings = {"parseJson=true", "reduce=$append($A, payload)&initial=[]"})
    void theBodyOfAWholeMessageIsReadAsJsonToo(String options) throws Exception {
        routes.start(r -> {
            wires(r, "{\"n\":1}", "", options.startsWith("parseJson") ? "\"text\"" : "text", "");
            r.from("collect:x?source=message&" + options).process(routes.out);
        });

        assertThat(joined()).contains("\"body\":{\"n\":1}", "\"body\":\"text\"");
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void theEndpointGivesTheRecordedAnswer(JoinVectors.Case vector) throws Exception {
        vector.check(() -> {
            CollectFrom from = Collect.from("x");
            for (Map.Entry<String, Object> option : vector.options().entrySet()) {
                from = from.option(option.getKey(), option.getValue().toString());
            }
            CollectFrom collector = from;
            routes.start(r -> {
                r.onException(CombineException.class).handled(true).process(routes.out);
                MulticastDefinition fanOut = r.from("direct:in").multicast();
                vector.messages()
                        .forEach(message -> fanOut.pipeline()
                                .process(e -> become(e, message))
                                .to("collect:x"));
                r.from(collector).process(routes.out);
            });
            routes.template().sendBody("direct:in", "go");
            Exchange out = routes.out.next();
            if (Sink.caughtBy(out) != null) {
                throw Sink.caughtBy(out);
            }
            return out.getMessage().getBody();
        });
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void theStrategiesGiveTheRecordedAnswer(JoinVectors.Case vector) throws Exception {
        CollectStrategy options = new CollectStrategy(new LinkedHashMap<>(vector.options()));
        vector.check(() -> {
            routes.start(r -> {
                MulticastDefinition fanOut = r.from("direct:in")
                        .multicast(options)
                        .parallelProcessing()
                        .streaming();
                vector.messages().forEach(message -> fanOut.process(e -> become(e, message)));
                r.from("direct:split")
                        .split(r.body(), options)
                        .process(e -> become(e, e.getMessage().getBody(Message.class)));
                r.from("direct:each")
                        .aggregate(r.constant(1), options)
                        .completionSize(vector.messages().size())
                        .process(routes.out);
            });
            return routes.template().requestBody("direct:in", "go");
        });
        if (!vector.expectError()) {
            vector.assertResult(routes.template().requestBody("direct:split", vector.messages()));
            vector.messages().forEach(message -> routes.template().send("direct:each", e -> become(e, message)));
            vector.assertResult(routes.out.nextBody());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "correlate=none&wires=0,1",
                "mode=auto&correlate=header.text&partIndex=header.i&partCount=header.n",
                "mode=count&count=2",
                "mode=time&window=1s",
                "mode=mixed&count=9&window=1s",
                "mode=propertyChange&changeOn=header.text&window=1s",
                "mode=manual&timeout=1s"
            })
    void everyShapeTakesEveryFormOfDataInEveryMode(String mode) throws Exception {
        List<String> shapes = Stream.concat(SHAPES.keySet().stream(), Stream.of("combine=summary&parseJson=true"))
                .toList();
        routes.frozen()
                .start(r -> IntStream.range(0, shapes.size())
                        .forEach(n -> r.from("collect:s" + n + "?" + mode + "&" + shapes.get(n)
                                        + (mode.contains("auto") ? "&rememberFor=0" : ""))
                                .process(routes.out)));
        for (int n = 0; n < shapes.size(); n++) {
            List<Object> lefts = formsOf(new Left(1, 2));
            List<Object> rights = formsOf(new Right(1, 3));
            for (int form = 0; form < lefts.size(); form++) {
                routes.send("collect:s" + n + "?wire=0", lefts.get(form), "i", 0, "n", 2, "text", "A");
                routes.send("collect:s" + n + "?wire=1", rights.get(form), "i", 1, "n", 2, "text", "A");
                routes.advance(Duration.ofSeconds(1));
                assertThat(Json.write(routes.out.nextBody()))
                        .as("%s on form %d", shapes.get(n), form)
                        .contains(SHAPES.getOrDefault(
                                shapes.get(n), "\"index\":1,\"status\":\"ok\",\"record\":{\"id\":1,\"b\":3}"));
            }
        }
    }

    private static List<Object> formsOf(Record value) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        String json = mapper.writeValueAsString(value);
        return List.of(
                value,
                json,
                "\uFEFF" + json,
                json.getBytes(StandardCharsets.UTF_8),
                json.getBytes(StandardCharsets.UTF_16),
                new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)),
                mapper.readValue(json, Map.class),
                mapper.readTree(json),
                new tools.jackson.databind.ObjectMapper().readTree(json));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parseJson=true | {"id":"p1"} | {"eligible":true} | [{"id":"p1"},{"eligible":true}]
            reduce=$merge([$A, payload])&initial={} | {"id":"p1"} | {"eligible":true} | {"id":"p1","eligible":true}
            reduce=$A + payload.n&initial=0&fixup=$A / $N | {"n":2} | {"n":5} | 3.5
            combine=keyMatch&matchOn=lineNum | [{"lineNum":1,"text":"Hello"}] | [{"lineNum":1,"confidence":0.95}] | [{"lineNum":1,"text":"Hello","confidence":0.95}]
            combine=concat | [{"line":1},{"line":2}] | [{"line":3}] | [{"line":1},{"line":2},{"line":3}]
            combine=zip | [{"page":1},{"page":2}] | [{"text":"Hi"},{"text":"Bye"}] | [{"page":1,"text":"Hi"},{"page":2,"text":"Bye"}]
            combine=keyMatch&match[0].lists=a.lines,b.rows&match[0].on=n | {"lines":[{"n":1,"x":2}]} | {"rows":[{"n":1,"y":3}]} | {"lines":[{"n":1,"x":2,"y":3}]}
            """)
    void workedExamples(String options, String a, String b, String expected) throws Exception {
        routes.start(r -> {
            wires(r, a, "", b, "");
            r.from("collect:x?" + options).process(routes.out);
        });
        assertThat(joined()).isEqualTo(expected);
    }

    @Test
    void twoReadsKeepTheirOwnVariablesAndHaveAMean() throws Exception {
        routes.start(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            r.from("direct:a")
                    .routeId("a")
                    .setBody(r.constant(2))
                    .setVariable("read", r.constant("p1"))
                    .to("collect:x", "collect:mean");
            r.from("direct:b").routeId("b").setBody(r.constant(5)).to("collect:x", "collect:mean");
            r.from("collect:x").process(routes.out);
            r.from("collect:mean?reduce=$A + payload&initial=0&fixup=$A / $N").process(routes.out);
        });
        routes.send("direct:in", "go");
        Exchange both = routes.out.next();
        assertThat(both.getMessage().getBody()).isEqualTo(List.of(2, 5));
        assertThat(Sink.setOf(both).getResults())
                .map(CollectedSet.Result::getVariables)
                .containsExactly(Map.of("read", "p1"), null);
        assertThat(routes.out.nextBody()).hasToString("3.5");
    }

    @Test
    void numberedMatchesInYamlParameters() throws Exception {
        routes.context.getRegistry().bind("out", routes.out);
        RouteBuilder.addRoutes(
                routes.context, r -> wires(r, "{\"l\":[{\"n\":1,\"x\":2}]}", "", "{\"l\":[{\"n\":1,\"y\":3}]}", ""));
        routes.startYaml("""
                - from:
                    uri: collect:x
                    parameters:
                      combine: keyMatch
                      match[0].lists: a.l,b.l
                      match[0].on: n
                      match[0].target: rows
                    steps:
                      - process:
                          ref: out
                """);
        assertThat(joined()).isEqualTo("{\"rows\":[{\"n\":1,\"x\":2,\"y\":3}]}");
    }

    @Test
    void numberedMatchesInTheBuilder() throws Exception {
        routes.start(r -> {
            wires(r, "{\"l\":[{\"n\":1,\"x\":2}]}", "", "{\"l\":[{\"n\":1,\"y\":3}]}", "");
            r.from(Collect.from("x").match("one", List.of("a.l", "b.l"), "n").match("two", List.of("b.l", "a.l"), "n"))
                    .process(routes.out);
        });
        assertThat(joined()).isEqualTo("{\"one\":[{\"n\":1,\"x\":2,\"y\":3}],\"two\":[{\"n\":1,\"y\":3,\"x\":2}]}");
    }

    @Test
    void aMatchWithNoFieldsIsRefusedAtStartUp() {
        assertThatThrownBy(() -> routes.start(r -> {
                    wires(r, "", "", "", "");
                    r.from("collect:x?combine=keyMatch&match[0].lists=a.l,b.l").process(routes.out);
                }))
                .hasStackTraceContaining("match[n].on");
    }

    @Test
    void eachWireHasItsOwnSourceAndKey() throws Exception {
        routes.start(r -> {
            wires(
                    r,
                    "{\"rows\":[{\"no\":1}]}",
                    "?source=body.rows&matchOn=no",
                    "[{\"id\":\"1\",\"y\":3}]",
                    "?matchOn=id");
            r.from("collect:x?combine=keyMatch").process(routes.out);
        });
        assertThat(joined()).isEqualTo("[{\"no\":1,\"id\":\"1\",\"y\":3}]");
    }

    @Test
    void aBeanIsFedInWireOrder() throws Exception {
        routes.context.getRegistry().bind("mine", AggregationStrategies.string("/"));
        routes.start(r -> {
            wires(r, "A", "", "B", "");
            r.from("collect:x?combine=#mine&wires=b,a").process(routes.out);
        });
        assertThat(joined()).isEqualTo("\"B/A\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"combine=zip", "combine=keyMatch&matchOn=id"})
    void aMisfitIsNamedByWireIndexAndType(String options) throws Exception {
        routes.start(r -> {
            r.onException(BranchFailedException.class).handled(true).process(routes.errors);
            wires(r, "[{}]", "", "[{}, {}, true]", "");
            r.from("collect:x?" + options).process(routes.out);
        });
        routes.trySend("direct:in", "go");
        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("wire 'b'", "index 2", "boolean");
    }
}
