package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fixed wire delivers first, when the collector has yet to learn whether a dynamic step will feed the other. */
class FixedAndDynamicWiresTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(strings = {"${header.to}", "${header.later}", "seda:${header.name}", "seda:${body[name]}", "code"})
    void theyMeetInTheSetOfTheirRun(String uri) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start")
                    .to("direct:a")
                    .setBody(r.constant(Map.of("name", "b")))
                    .setHeader("name", r.constant("b"))
                    .setHeader("later", r.header("to"));
            if (uri.equals("code")) {
                start.recipientList().exchange(exchange -> "seda:b");
            } else {
                start.toD(uri);
            }
            branches(r, "direct:a", "seda:b");
            collector(r, routes, "");
        });

        Exchange run = routes.send("direct:start", "", "to", "seda:b");

        Exchange set = routes.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of("a", "b"));
        assertThat(Sink.setOf(set).getKey()).isEqualTo(run.getExchangeId());
    }

    @ParameterizedTest
    @ValueSource(strings = {"seda:${header.name}", "direct:audit,seda:${header.name}"})
    void aListThatIsHalfSetCannotBeReadYet(String uris) throws Exception {
        routes.start(r -> {
            r.from("direct:start").to("direct:a").to("direct:name").recipientList(r.simple(uris));
            r.from("direct:name").setHeader("name", r.constant("b"));
            r.from("direct:audit").setHeader("audited", r.constant(true));
            branches(r, "direct:a", "seda:b");
            collector(r, routes, "");
        });

        Exchange run = routes.send("direct:start", "");

        assertThat(routes.out.nextSet().getKey()).isEqualTo(run.getExchangeId());
    }

    @ParameterizedTest
    @CsvSource({"?optional=true,''", "'',requireAll=false"})
    void aRunThatTheStepSentElsewhereGoesWithoutAWireThatItDoesNotNeed(String wire, String options) throws Exception {
        routes.start(r -> {
            r.from("direct:start").toD("direct:${header.name}").to("direct:a");
            r.from("direct:audit").setHeader("audited", r.constant(true));
            branches(r, "direct:a");
            Failing.branch(r, "direct:b", "collect:x" + wire);
            collector(r, routes, options);
        });

        routes.send("direct:start", "", "name", "audit");
        routes.send("direct:start", "", "name", "b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }

    @Test
    void aHeaderThatIsSetAgainJustBeforeTheStepCannotBeReadYet() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("direct:a")
                    .setHeader("to", r.constant("seda:b"))
                    .routingSlip(r.header("to"));
            branches(r, "direct:a", "seda:b");
            collector(r, routes, "");
        });

        Exchange run = routes.send("direct:start", "", "to", "log:earlier");

        assertThat(routes.out.nextSet().getKey()).isEqualTo(run.getExchangeId());
    }

    @Test
    void aStepThatGoesElsewhereSkipsTheWireAndAnotherRunCannotFillIt() throws Exception {
        routes.start(r -> {
            r.from("direct:start").to("direct:a").toD("direct:${header.name}");
            r.from("direct:audit").setHeader("audited", r.constant(true));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "requireAll=false");
        });

        routes.send("direct:start", "", "name", "audit");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a"));
        assertThat(routes.trySend("direct:b", "").getException()).hasMessageContainingAll("no run", "correlate=none");
        assertNothingMore(routes);
    }

    @Test
    void aWireThatIsFedFromOutsideNeedsASharedRound() throws Exception {
        routes.start(r -> {
            r.from("direct:start").to("direct:a").recipientList().exchange(exchange -> "log:audit?level=OFF");
            r.from("timer:once?repeatCount=1&delay=0").to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "correlate=none");
        });

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }
}
