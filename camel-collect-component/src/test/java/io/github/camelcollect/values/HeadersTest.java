package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The headers and properties of the outgoing message. */
class HeadersTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private static void assertHas(Exchange out, String expected) {
        assertThat(new TreeMap<>(out.getMessage().getHeaders())).hasToString(expected);
        Map<String, Object> properties = new TreeMap<>(out.getProperties());
        properties.keySet().removeIf(name -> name.startsWith("Camel"));
        assertThat(properties).hasToString(expected);
    }

    private static void set(Exchange exchange, String name, Object value) {
        exchange.getMessage().setHeader(name, value);
        exchange.setProperty(name, value);
    }

    /** Two branches, of which a comes back last. */
    private void branches(RouteBuilder r, String onward) {
        CountDownLatch bIsBack = new CountDownLatch(1);
        r.from("direct:in").process(exchange -> set(exchange, "user", "ada")).to("direct:fan");
        r.from("direct:a")
                .routeId("a")
                .process(exchange -> {
                    assertThat(bIsBack.await(10, TimeUnit.SECONDS)).isTrue();
                    set(exchange, "by", "a");
                    set(exchange, "n", 7);
                    set(exchange, "onlyA", 1);
                })
                .to(onward);
        r.from("direct:b")
                .routeId("b")
                .process(exchange -> {
                    set(exchange, "by", "b");
                    set(exchange, "n", "7");
                })
                .to(onward)
                .process(exchange -> bIsBack.countDown());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last   | {by=b, n=7, user=ada}
            first  | {by=a, n=7, onlyA=1, user=ada}
            common | {n=7, user=ada}
            merged | {by=b, n=7, onlyA=1, user=ada}
            none   | {}
            wire:a | {by=a, n=7, onlyA=1, user=ada}
            """)
    void theRuleDecidesAndNeverTheTiming(String rule, String expected) throws Exception {
        for (boolean strategy : List.of(true, false)) {
            try (Routes own = new Routes()) {
                own.start(r -> {
                    branches(r, strategy ? "log:back?level=OFF" : "collect:x");
                    if (strategy) {
                        r.from("direct:fan")
                                .multicast(Collect.array().option("headers", rule))
                                .parallelProcessing()
                                .streaming()
                                .to("direct:a", "direct:b")
                                .end()
                                .process(own.out);
                    } else {
                        r.from("direct:fan").multicast().parallelProcessing().to("direct:a", "direct:b");
                        r.from("collect:x?headers=" + rule).process(own.out);
                    }
                });
                own.send("direct:in", 1);
                assertHas(own.out.next(), expected);
            }
        }
    }

    @Test
    void aRunHasItsLastWiresHeaders() throws Exception {
        routes.start(r -> {
            branches(r, "collect:x");
            r.from("direct:fan").multicast().parallelProcessing().to("direct:a", "direct:b");
            r.from("collect:x").process(routes.out);
        });
        routes.send("direct:in", 1);

        assertHas(routes.out.next(), "{by=b, n=7, user=ada}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=count&count=2",
                "mode=count&count=2&dataSource=#db",
                "wires=a,b",
                "wires=a,b&correlate=header.tenant",
                "aggregate"
            })
    void aSetOfTwoCallersHasOnlyWhatTheyShare(String options) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:headers;DB_CLOSE_DELAY=5");
        routes.context.getRegistry().bind("db", database);
        routes.start(r -> {
            var in = r.from("direct:in").process(exchange -> {
                set(exchange, "tenant", "acme");
                for (String name : List.of("Authorization", "Cookie", "JMSReplyTo")) {
                    set(exchange, name, exchange.getMessage().getBody());
                }
            });
            if (options.equals("aggregate")) {
                in.aggregate(r.constant(1), Collect.array()).completionSize(2).process(routes.out);
            } else {
                in.toD("collect:x?wire=${body}");
                r.from("collect:x?" + options + (options.equals("wires=a,b") ? "&correlate=none" : ""))
                        .process(routes.out);
            }
        });
        routes.send("direct:in", "a");
        routes.send("direct:in", "b");

        assertHas(routes.out.next(), "{tenant=acme}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"multicast", "recipientList", "split", "enrich"})
    void aReplyHasTheCallersHeadersAndNoneOfABackends(String step) throws Exception {
        routes.start(r -> {
            var in = r.from("direct:in").process(exchange -> set(exchange, "user", "ada"));
            switch (step) {
                case "multicast" ->
                    in.multicast(Collect.merged().optional("reviews")).to("direct:price", "direct:reviews");
                case "recipientList" ->
                    in.recipientList(r.constant("direct:price,direct:reviews")).aggregationStrategy(Collect.merged());
                case "split" ->
                    in.split(r.constant("price,reviews"), Collect.merged()).toD("direct:${body}");
                default -> in.to("direct:price").enrich("direct:reviews", Collect.merged());
            }
            r.from("direct:price").setBody(r.constant("{\"price\": 1}"));
            r.from("direct:reviews").setBody(r.constant("")).process(exchange -> {
                set(exchange, Exchange.HTTP_RESPONSE_CODE, 204);
                set(exchange, "Set-Cookie", "backend");
                set(exchange, "user", "service");
            });
        });
        Exchange reply = routes.send("direct:in", null);

        assertThat(reply.getMessage().getBody()).isEqualTo(Map.of("price", 1));
        assertHas(reply, "{user=ada}");
    }

    @Test
    void firstKeepsTheHeadersOfTheMessageThatItPicks() throws Exception {
        routes.start(r -> {
            r.from("collect:x?mode=count&count=3&combine=first&sortBy=body.rate")
                    .process(routes.out);
            r.from("direct:in")
                    .split(r.body(), Collect.first().sortBy("body.rate"))
                    .setHeader("bank", r.simple("bank${body[rate]}"))
                    .to("collect:x")
                    .end()
                    .process(routes.out);
        });
        routes.send("direct:in", List.of(Map.of("rate", 3), Map.of("rate", 1), Map.of("rate", 2)));

        assertThat(routes.out.next().getMessage().getHeader("bank")).isEqualTo("bank1");
        assertThat(routes.out.next().getMessage().getHeader("bank")).isEqualTo("bank1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            headers=all                | Use one of last, first, common
            headers=wire:              | write wire: and its name
            headers=caller             | Only a strategy that replies
            wires=a,b&headers=wire:c   | Name one of the wires [a, b]
            """)
    void aRuleThatCannotApplyIsRefused(String options, String fix) {
        assertThatThrownBy(
                        () -> routes.start(r -> r.from("collect:x?" + options).process(routes.out)))
                .hasMessageContaining(fix);
    }

    @Test
    void aWireThatNoRouteHasIsRefused() {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:in").routeId("price").to("collect:x");
                    r.from("collect:x?headers=wire:prize").process(routes.out);
                }))
                .hasMessageContaining("Name one of the wires [price]");
    }

    @Test
    void anEmptySplitKeepsTheCallersHeadersForWantOfOthers() throws Exception {
        routes.start(r -> {
            r.from("direct:last")
                    .split(r.body(), Collect.array().headers(Collect.Headers.LAST))
                    .log("${exchangeId}");
            r.from("direct:first").split(r.body(), Collect.first()).log("${exchangeId}");
        });

        for (String uri : List.of("direct:last", "direct:first")) {
            assertThat(routes.send(uri, List.of(), "user", "ada").getMessage().getHeaders())
                    .containsOnlyKeys("user");
        }
    }

    @Test
    void aRuleThatCannotApplyIsRefusedInAStrategy() {
        assertThatThrownBy(() -> routes.start(r -> r.from("direct:in")
                        .multicast(Collect.array().headersOf("c"))
                        .to("direct:a", "direct:b")))
                .hasStackTraceContaining("Name one of the wires [a, b]");
        try (Routes other = new Routes()) {
            assertThatThrownBy(() -> other.start(r -> r.from("direct:in")
                            .aggregate(r.constant(1), Collect.array().headers(Collect.Headers.CALLER))
                            .completionSize(2)
                            .to("log:x")))
                    .hasStackTraceContaining("headers=caller is not used in aggregate()");
        }
    }
}
