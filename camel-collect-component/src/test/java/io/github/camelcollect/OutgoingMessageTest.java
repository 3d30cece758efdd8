package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.route.plan.Correlation;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutgoingMessageTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private Exchange join(String options, Object first, Object last) throws Exception {
        routes.start(r -> {
            r.from("direct:a")
                    .routeId("a")
                    .setHeader("onlyA", r.constant(1))
                    .setHeader("h", r.body())
                    .to("collect:x");
            r.from("direct:b")
                    .routeId("b")
                    .setProperty("tenant", r.constant("t"))
                    .setVariable("v", r.constant(2))
                    .setHeader("h", r.body())
                    .to("collect:x");
            r.from("collect:x?correlate=none&" + options)
                    .onException(Exception.class)
                    .handled(true)
                    .process(routes.out)
                    .end()
                    .process(routes.out);
        });
        routes.send("direct:a", first, "topic", "first", "kafka.KEY", "k1");
        Exchange sender = routes.send("direct:b", last, "Content-Length", 4, "onlyB", 2, "kafka.KEY", "k2");
        assertThat(sender.getMessage().getBody()).isSameAs(last);
        assertThat(sender.getVariables()).containsOnlyKeys("v");
        return routes.out.next();
    }

    @Test
    void isAFreshExchange() throws Exception {
        Exchange joined = join("headers=last&keepHeaders=only*", "a", "b");

        assertThat(joined.getMessage().getHeaders()).containsOnlyKeys("onlyB", "h", "kafka.KEY");
        assertThat(joined.getProperty("tenant")).isEqualTo("t");
        assertThat(joined.getVariables()).containsOnlyKeys("collect");
        assertThat(Sink.setOf(joined).getResults())
                .extracting(CollectedSet.Result::getHeaders)
                .containsExactly(Map.of("onlyA", 1), Map.of("onlyB", 2));
        assertThat(Sink.setOf(joined).getId())
                .isNotBlank()
                .isEqualTo(Sink.setOf(joined).getId());
    }

    @Test
    void theResultTakesThePlaceOfItsSource() throws Exception {
        Exchange joined = join(
                "source=body.a.n", Map.of("a", Map.of("n", 1), "rest", true), "{\"a\": {\"n\": 2}, \"rest\": true}");

        assertThat(joined.getMessage().getBody()).isEqualTo(Map.of("a", Map.of("n", List.of(1, 2)), "rest", true));
    }

    @Test
    void aTargetElsewhereTakesTheSourceOut() throws Exception {
        Exchange joined = join(
                "source=body.n&target=header.all&countTarget=body.count",
                Map.of("n", 1, "rest", true, "other", 1),
                Map.of("n", 2, "rest", true));

        assertThat(joined.getMessage().getBody()).isEqualTo(Map.of("rest", true, "count", 2));
        assertThat(joined.getMessage().getHeader("all")).isEqualTo(List.of(1, 2));
    }

    @Test
    void aHeaderWithDotsInItsNameIsOnePath() throws Exception {
        Exchange joined = join("source=header.kafka.KEY", "b", "b");

        assertThat(joined.getMessage().getHeader("kafka.KEY")).isEqualTo(List.of("k1", "k2"));
        assertThat(joined.getMessage().getBody()).isEqualTo("b");
    }

    @Test
    void aPathStepsIntoAHeader() throws Exception {
        Exchange joined = join("source=header.h.n&target=variable.all", Map.of("n", 1), Map.of("n", 2));

        assertThat(joined.getVariable("all")).isEqualTo(List.of(1, 2));
    }

    @Test
    void theWholeMessageIsItsBodyAndHeaders() throws Exception {
        List<?> items = join("source=message", "a", "b").getMessage().getBody(List.class);

        Map<?, ?> first = (Map<?, ?>) items.get(0);
        assertThat(first.get("body")).isEqualTo("a");
        assertThat(((Map<?, ?>) first.get("headers")).get("topic")).isEqualTo("first");
    }

    @Test
    void anObjectIsKeyedByTopicOrElseByWire() throws Exception {
        assertThat(join("combine=object", 1, 2).getMessage().getBody()).hasToString("{first=1, b=2}");
    }

    @Test
    void keyByWireIgnoresTheTopic() throws Exception {
        assertThat(join("combine=object&keyBy=wire", 1, 2).getMessage().getBody())
                .hasToString("{a=1, b=2}");
    }

    @Test
    void keyByWireKeepsTheNewestOfEachWireInABatch() throws Exception {
        routes.start(r -> {
            r.from("direct:a").routeId("a").to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=object&keyBy=wire").process(routes.out);
        });

        routes.send("direct:a", 1);
        routes.send("direct:a", 2);

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 2));
    }

    @Test
    void aSummaryFollowsSortBy() throws Exception {
        Map<?, ?> result =
                join("combine=summary&sortBy=body", 9, 1).getMessage().getBody(Map.class);

        assertThat((List<?>) result.get("summary")).extracting("record").containsExactly(1, 9);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "countTarget=body.count",
                "target=body.items&countTarget=body.items.count",
                "target=header.items&countTarget=header.items.count"
            })
    void aResultThatCannotBeWrittenIsRaisedWithTheValues(String options) throws Exception {
        Exchange raised = join(options, 1, 2);

        assertThat(Sink.caughtBy(raised)).isInstanceOf(CombineException.class).hasMessageContaining("countTarget");
        assertThat(raised.getMessage().getBody()).isEqualTo(List.of(1, 2));
    }

    @Test
    void collectorsChainWithinARun() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:inner")
                    .to("collect:inner")
                    .setBody(r.constant("own"))
                    .to("collect:outer?wire=own");
            r.from("collect:inner").to("collect:outer?wire=inner");
            r.from("collect:outer?wires=inner,own")
                    .setHeader(
                            "innerSize", r.simple("${variable.collect.results[0].variables[collect].results.size()}"))
                    .process(routes.out);
        });

        routes.send("direct:start", 1);

        Message joined = routes.out.next().getMessage();
        assertThat(joined.getBody()).isEqualTo(List.of(List.of(1, 1), "own"));
        assertThat(joined.getHeader("innerSize")).isEqualTo(2);
        assertThat(routes.collector("outer").layout().correlation()).isEqualTo(Correlation.RUN);
    }
}
