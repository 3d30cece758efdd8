package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WiresTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private List<String> wires() {
        return routes.collector("x").layout().roster().names();
    }

    @Test
    void aWireIsNamedByItsOptionThenItsStepThenItsRoute() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .routeId("orders")
                    .setBody(r.constant(1))
                    .to("collect:x")
                    .setBody(r.constant(2))
                    .to("collect:x")
                    .id("step")
                    .setBody(r.constant(3))
                    .to("collect:x?wire=named")
                    .id("ignored")
                    .setBody(r.constant(4))
                    .to("collect:x")
                    .to("collect:x")
                    .disabled()
                    .to("collect:x?action=reset");
            r.from("collect:x?combine=object").process(routes.out);
        });

        routes.send("direct:start", 0);

        assertThat(wires()).containsExactly("orders", "step", "named", "orders-2");
        assertThat(routes.out.nextBody()).hasToString("{orders=1, step=2, named=3, orders-2=4}");
    }

    @Test
    void sendsWithOneNameShareASlot() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:x?wire=in")
                    .choice()
                    .when(r.body().isEqualTo(1))
                    .setBody(r.constant("one"))
                    .to("collect:x?wire=out")
                    .otherwise()
                    .setBody(r.constant("other"))
                    .to("collect:x?wire=out");
            r.from("collect:x").process(routes.out);
        });

        routes.send("direct:start", 1);
        routes.send("direct:start", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, "one"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(2, "other"));
    }

    @Test
    void theOptionWiresStatesTheOrder() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:x?wire=a")
                    .setBody(r.constant("b"))
                    .to("collect:x?wire=b");
            r.from("collect:x?wires=b, a").process(routes.out);
        });

        routes.send("direct:start", "a");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("b", "a"));
    }

    @Test
    void findsWiresInYaml() throws Exception {
        routes.context.getRegistry().bind("out", routes.out);
        routes.startYaml("""
                - from:
                    uri: direct:start
                    steps:
                      - multicast:
                          parallelProcessing: true
                          steps:
                            - to: direct:b
                            - to: direct:a
                - route:
                    id: a
                    from:
                      uri: direct:a
                      steps:
                        - doTry:
                            steps:
                              - throwException: {exceptionType: java.lang.Exception, message: no}
                              - to: collect:x?wire=a
                            doCatch:
                              - exception: [java.lang.Exception]
                                steps:
                                  - setBody: {constant: '{"a": 1}'}
                                  - to: {uri: collect, parameters: {name: x, wire: a}}
                - route:
                    id: b
                    from:
                      uri: direct:b
                      steps:
                        - setBody: {constant: '{"b": 2}'}
                        - to: collect:x
                - from:
                    uri: collect:x
                    parameters:
                      combine: MERGED
                      timeout: 5s
                    steps:
                      - process: {ref: out}
                """);

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).hasToString("{a=1, b=2}");
    }

    @Test
    void findsWiresInXml() throws Exception {
        routes.context.getRegistry().bind("out", routes.out);
        routes.context.build();
        PluginHelper.getRoutesLoader(routes.context).loadRoutes(ResourceHelper.fromString("routes.xml", """
                <routes xmlns="http://camel.apache.org/schema/xml-io">
                  <route id="both"><from uri="direct:start"/><to uri="collect:x"/><wireTap uri="collect:x"/></route>
                  <route><from uri="collect:x?combine=object&amp;timeout=5s"/><process ref="out"/></route>
                </routes>
                """));
        routes.context.start();

        routes.send("direct:start", 1);

        assertThat(routes.out.nextBody()).hasToString("{both=1, both-2=1}");
    }

    @Test
    void findsWiresInTemplatesAndBehindPlaceholders() throws Exception {
        Properties properties = new Properties();
        properties.put("join", "collect:x");
        routes.context.getPropertiesComponent().setInitialProperties(properties);
        RouteBuilder.addRoutes(routes.context, r -> {
            r.routeTemplate("lookup")
                    .templateParameter("name")
                    .templateParameter("to", "x")
                    .from("direct:{{name}}")
                    .setBody(r.constant("{{name}}"))
                    .to("collect:{{to}}");
            r.from("direct:start").multicast().to("direct:a", "direct:b").to("{{join}}?wire=own");
            r.from("{{join}}?combine=object").process(routes.out);
        });
        for (String name : List.of("a", "b")) {
            TemplatedRouteBuilder.builder(routes.context, "lookup")
                    .routeId(name)
                    .parameter("name", name)
                    .add();
        }
        routes.context.start();

        routes.send("direct:start", "start");

        assertThat(routes.out.nextBody()).hasToString("{own=start, a=a, b=b}");
    }

    @Test
    void findsWiresInKamelets() throws Exception {
        routes.start(r -> {
            r.routeTemplate("lookup")
                    .templateParameter("name")
                    .from("kamelet:source")
                    .filter(r.simple("${body} != '{{name}}'"))
                    .setBody(r.simple("{{name}}${body}"))
                    .to("collect:x?wire={{name}}");
            r.from("direct:start").multicast().to("kamelet:lookup?name=a", "kamelet:lookup?name=b");
            r.from("collect:x?requireAll=false").process(routes.out);
        });

        routes.send("direct:start", "1");
        routes.send("direct:start", "a");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("ba"));
    }

    @Test
    void knowsEachWireUnderInterceptorsAndMocks() throws Exception {
        RouteBuilder.addRoutes(routes.context, r -> {
            r.intercept().setHeader("seen", r.constant(true));
            r.interceptSendToEndpoint("collect:*").setHeader("sent", r.constant(true));
            r.from("direct:start")
                    .routeId("start")
                    .to("collect:x")
                    .setBody(r.constant(2))
                    .to("collect:x");
            r.from("collect:x?combine=object").process(routes.out);
        });
        AdviceWith.adviceWith(routes.context, "start", advice -> advice.mockEndpoints());
        routes.context.start();

        routes.send("direct:start", 1);

        assertThat(routes.out.nextBody()).hasToString("{start=1, start-2=2}");
    }

    @Test
    void leavesOutWhatAPreconditionDoes() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:x?wire=a")
                    .choice()
                    .precondition()
                    .when(r.simple("{{fast:true}}"))
                    .to("collect:x?wire=fast")
                    .otherwise()
                    .to("collect:x?wire=slow");
            r.from("direct:never").precondition("{{on:false}}").to("collect:x?wire=never");
            r.from("collect:x").process(routes.out);
        });

        routes.send("direct:start", 1);

        assertThat(wires()).containsExactly("a", "fast");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 1));
    }

    @Test
    void seesEveryWireUnderTheSupervisingController() throws Exception {
        routes.context.getRouteController().supervising().setInitialDelay(1);
        routes.start(r -> {
            for (String wire : List.of("a", "b", "c")) {
                r.from("timer:" + wire + "?delay=0&repeatCount=1")
                        .setBody(r.constant(wire))
                        .to("collect:x");
            }
            r.from("collect:x?correlate=none").process(routes.out);
        });

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b", "c"));
    }

    @Test
    void aRouteAddedLaterAddsItsWire() throws Exception {
        startSharedRound("a", "b");
        routes.send("direct:a", "a");

        routes.start(r -> r.from("direct:c").routeId("c").to("collect:x"));
        routes.send("direct:b", "b");
        assertThat(routes.out.size()).isZero();
        routes.send("direct:c", "c");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b", "c"));
    }

    @Test
    void aSetWaitsForARemovedRouteAndTheNextOneDoesNot() throws Exception {
        startSharedRound("a", "b", "c");
        routes.send("direct:a", "a1");

        remove("c");
        routes.send("direct:b", "b1");
        assertThat(routes.out.size()).isZero();
        routes.start(r -> r.from("direct:c").routeId("c").to("collect:x"));
        routes.send("direct:c", "c1");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1", "c1"));

        remove("c");
        routes.send("direct:a", "a2");
        routes.send("direct:b", "b2");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a2", "b2"));
    }

    @Test
    void aReloadedRouteKeepsItsPlaceAndItsSlot() throws Exception {
        startSharedRound("a", "b");
        routes.send("direct:b", "b");

        routes.start(
                r -> r.from("direct:a").routeId("a").setBody(r.constant("new")).to("collect:x"));
        routes.start(r -> r.from("collect:x?combine=object&correlate=none")
                .routeId("join")
                .process(routes.out));
        routes.send("direct:a", "a");

        assertThat(routes.out.nextBody()).hasToString("{a=new, b=b}");
    }

    @Test
    void aFanOutThatIsAlreadyRunningIsFollowedOnceItsCollectorIsAdded() throws Exception {
        routes.start(r -> r.from("direct:start").routeId("start").multicast().to("direct:a", "direct:b"));
        routes.start(r -> {
            r.from("direct:a").to("collect:x");
            r.from("direct:b").filter(r.body().isEqualTo(1)).to("collect:x");
            r.from("collect:x?requireAll=false").process(routes.out);
        });

        routes.send("direct:start", 1);
        routes.context.getRouteController().stopRoute("start");
        routes.context.getRouteController().startRoute("start");
        routes.send("direct:start", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 1));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(2));
    }

    @Test
    void aRouteThatIsRefusedLeavesTheOthersRunning() throws Exception {
        startSharedRound("a", "b");

        assertThatThrownBy(
                        () -> routes.start(r -> r.from("direct:c").routeId("c").to("collect:x?timeout=1s")))
                .hasStackTraceContaining("Route 'c' cannot use collect:x");
        routes.start(r -> r.from("direct:other").to("log:other"));
        routes.send("direct:a", "a");
        routes.send("direct:b", "b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void worksAgainAfterTheContextIsRestarted() throws Exception {
        routes.start(r -> {
            r.from("direct:start").to("collect:x").filter(r.constant(false)).to("collect:x");
            r.from("collect:x?requireAll=false").process(routes.out);
        });
        routes.context.stop();
        routes.context.start();

        routes.context.createProducerTemplate().sendBody("direct:start", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    private void startSharedRound(String... wires) throws Exception {
        routes.start(r -> {
            Stream.of(wires)
                    .forEach(wire -> r.from("direct:" + wire).routeId(wire).to("collect:x"));
            r.from("collect:x?correlate=none").routeId("join").process(routes.out);
        });
    }

    private void remove(String routeId) throws Exception {
        routes.context.getRouteController().stopRoute(routeId);
        assertThat(routes.context.removeRoute(routeId)).isTrue();
    }
}
