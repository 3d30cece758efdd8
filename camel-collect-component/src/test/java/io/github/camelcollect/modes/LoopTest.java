package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.Sink.statusesOf;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.rejoining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.processor.LoopProcessor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopTest {
    private static final String PASS = "${exchangeProperty.CamelLoopIndex}";

    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource({"false,direct,a0 a01 a012", "true,direct,a0 a1 a2", "false,seda,a0 a01 a012", "true,seda,a0 a1 a2"})
    void eachPassIsAPart(boolean copy, String hop, String passes) throws Exception {
        rejoining(routes.pooled(true), "mode=auto", r -> {
            var loop = r.from("direct:in").loop(r.header("n"));
            (copy ? loop.copy() : loop).setBody(r.simple("${body}" + PASS)).to(hop + ":part");
            r.from(hop.equals("seda") ? "seda:part?pollTimeout=20" : "direct:part")
                    .to("collect:x");
        });
        routes.send("direct:in", "a", "n", 3);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(passes.split(" ", -1)));
        routes.send("direct:in", "a", "n", 0);
        nextIs(routes.out, "[]", "parts");
    }

    @Test
    void aWhileLoopEndsItsSetWhenItEnds() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .loop(5)
                        .log("An earlier loop leaves its size behind")
                        .end()
                        .loopDoWhile(r.simple("${body.length()} < 4"))
                        .setBody(r.simple("${body}x"))
                        .filter(r.body().isNotEqualTo("axx"))
                        .to("collect:x"));
        routes.send("direct:in", "a");
        assertThat(statusesOf(nextIs(routes.out, "['ax', 'axxx']", "parts"))).containsExactly("ok", "skipped", "ok");
        routes.send("direct:in", "long");
        nextIs(routes.out, "[]", "parts");
    }

    @Test
    void aFailedPassBreaksTheLoopOff() throws Exception {
        rejoining(
                routes,
                "mode=auto&onFail=omit",
                r -> r.from("direct:in")
                        .loop(4)
                        .setBody(r.simple(PASS))
                        .process(failOn(1))
                        .to("collect:x"));
        routes.trySend("direct:in", "");
        Exchange failed = routes.errors.next();
        assertThat(caughtBy(failed)).hasMessageContainingAll("broke off", "bad 1");
        assertThat(statusesOf(failed)).containsExactly("ok", "failed", "missing", "missing");
    }

    @Test
    void stopEndsALoopOnPurposeAndPassesStillOnTheirWayAreAwaited() throws Exception {
        rejoining(routes, "mode=auto", r -> {
            r.from("direct:in")
                    .loop(5)
                    .setBody(r.simple(PASS))
                    .filter(r.body().isEqualTo(2))
                    .stop()
                    .end()
                    .to("seda:part");
            r.from("seda:part?pollTimeout=20")
                    .routeId("slow")
                    .autoStartup(false)
                    .to("collect:x");
        });
        routes.send("direct:in", "");
        routes.context.getRouteController().startRoute("slow");
        Exchange joined = nextIs(routes.out, "[0, 1]", "parts");
        assertThat(statusesOf(joined)).containsExactly("ok", "ok", "skipped");
        assertThat(setOf(joined).isComplete()).isTrue();
    }

    @Test
    void aLoopThatAShutdownCutsShortIsAFailedSet() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .loop(9)
                        .breakOnShutdown()
                        .id("passes")
                        .to("collect:x")
                        .process(exchange -> routes.context
                                .getProcessor("passes", LoopProcessor.class)
                                .prepareShutdown(false, false)));
        routes.send("direct:in", "");
        assertThat(caughtBy(routes.errors.next())).hasMessageContaining("stopped before its last pass");
        // Camel goes on counting the passes that it left out as pending.
        routes.context.getShutdownStrategy().setTimeUnit(TimeUnit.MILLISECONDS);
    }
}
