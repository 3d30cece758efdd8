package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.quiet;
import static io.github.camelcollect.runs.Failing.throwIfAsked;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.SetState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** In a keyed set, a failure is final only if nobody will deliver its message again. */
class KeyedFailureTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void start(String options) throws Exception {
        routes.frozen().start(r -> {
            r.errorHandler(quiet(r));
            for (String wire : List.of("order", "payment")) {
                r.from("direct:" + wire)
                        .routeId(wire)
                        .process(exchange -> throwIfAsked(exchange, wire))
                        .setBody(r.constant(wire))
                        .to("collect:x");
            }
            collector(r, routes, "correlate=header.id&" + options);
        });
    }

    @Test
    void theSetWaitsForTheMessageToComeAgain() throws Exception {
        start("timeout=1h");
        routes.send("direct:order", "", "id", 7);
        routes.trySend("direct:payment", "", "id", 7, "payment", "throw");

        assertThat(routes.errors.size()).isZero();
        routes.send("direct:payment", "", "id", 7);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("order", "payment"));
        assertNothingMore(routes);
    }

    @Test
    void operatorsSeeTheFailureAndTheTimeoutNamesItHoweverOftenItIsRetried() throws Exception {
        start("timeout=1h");
        routes.send("direct:order", "", "id", 7);
        routes.advance(Duration.ofMinutes(59));
        routes.trySend("direct:payment", "", "id", 7, "payment", "throw");

        SetState shown = Operations.of(routes.context).openSet("x", "7").orElseThrow();
        assertThat(shown.missing()).containsExactly("payment");
        assertThat(shown.failures()).isEqualTo(Map.of("payment", "payment is down"));

        routes.advance(Duration.ofMinutes(1));
        Exchange timedOut = routes.errors.next();
        assertThat(Sink.caughtBy(timedOut))
                .isInstanceOf(CollectTimeoutException.class)
                .hasMessageContaining("payment is down");
        assertThat(Sink.statusesOf(timedOut)).containsExactly("ok", "missing");
    }

    @Test
    void aPartWaitsToo() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:in")
                    .process(exchange -> throwIfAsked(exchange, "part"))
                    .to("collect:x");
            collector(r, routes, "mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n");
        });
        routes.send("direct:in", "a", "id", 1, "i", 0, "n", 2);
        routes.trySend("direct:in", "b", "id", 1, "i", 1, "n", 2, "part", "throw");
        routes.send("direct:in", "b", "id", 1, "i", 1, "n", 2);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void aPartThatABeanSendsAfterACatchIsAPart() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .doTry()
                    .throwException(new IllegalStateException())
                    .doCatch(Exception.class)
                    .log("caught")
                    .end()
                    .process(exchange -> routes.template().send("collect:x", exchange));
            collector(r, routes, "mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n");
        });

        routes.send("direct:in", "a", "id", 1, "i", 0, "n", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a"));
    }
}
