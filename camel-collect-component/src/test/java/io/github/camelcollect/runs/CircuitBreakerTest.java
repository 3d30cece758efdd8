package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static io.github.camelcollect.runs.Failing.throwIfAsked;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.Exchange;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A breaker that gives up ends without an exception, and its branch has failed all the same. */
class CircuitBreakerTest {
    @RegisterExtension
    final Routes routes = new Routes();

    /** The first failure opens it. */
    private static CircuitBreakerDefinition breaker(ProcessorDefinition<?> route) {
        CircuitBreakerDefinition breaker = route.circuitBreaker();
        breaker.resilience4jConfiguration()
                .slidingWindowSize(1)
                .minimumNumberOfCalls(1)
                .waitDurationInOpenState(600);
        return breaker;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "before the wire",
                "around the wire",
                "in a route that is called",
                "in a route that a toD calls",
                "before a queue"
            })
    void aCallThatAnOpenBreakerRejectsIsNoAnswer(String place) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").to("direct:b").to("direct:a");
            branches(r, "direct:a");
            RouteDefinition b = r.from("direct:b");
            CircuitBreakerDefinition breaker = breaker(place.startsWith("in a route") ? r.from("direct:call") : b);
            breaker.process(exchange -> throwIfAsked(exchange, "b"));
            switch (place) {
                case "around the wire" -> breaker.to("collect:x");
                case "in a route that is called" -> b.to("direct:call").to("collect:x");
                case "in a route that a toD calls" ->
                    b.toD("direct:call${header.version}").to("collect:x");
                case "before a queue" -> {
                    b.to("seda:last?pollTimeout=10");
                    r.from("seda:last?pollTimeout=10").to("collect:x");
                }
                default -> b.to("collect:x");
            }
            collector(r, routes, "");
        });
        routes.trySend("direct:start", "request", "b", "throw");
        assertThat(next(routes.errors)).isEqualTo("failed failed");

        routes.send("direct:start", "request");

        Exchange raised = routes.errors.next();
        assertThat(Sink.statusesOf(raised)).containsExactly("ok", "failed");
        assertThat(Sink.caughtBy(raised)).hasMessageContaining("circuit breaker is open");
    }

    @Test
    void norIsItUnderAStrategy() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast(Collect.array()).to("direct:a", "direct:b");
            r.from("direct:a").setBody(r.constant("a"));
            breaker(r.from("direct:b")).process(exchange -> throwIfAsked(exchange, "b"));
        });
        routes.trySend("direct:start", "request", "b", "throw");

        assertThat(routes.trySend("direct:start", "request").getException())
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("'b'", "circuit breaker is open");
    }

    @Test
    void theAnswerOfAFallbackIsAnAnswer() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a");
            RouteDefinition b = r.from("direct:b");
            breaker(b).throwException(new IllegalStateException()).onFallback().setBody(r.constant("cached"));
            b.to("collect:x");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");
        routes.send("direct:start", "");

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsOnly(List.of("a", "cached"));
    }

    @Test
    void aWireInsideABreakerThatTimesOutIsNotSkipped() throws Exception {
        CountDownLatch over = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a");
            r.from("direct:b")
                    .circuitBreaker()
                    .resilience4jConfiguration()
                    .timeoutEnabled(true)
                    .timeoutDuration(30)
                    .end()
                    .process(exchange -> Failing.await(over))
                    .to("collect:x")
                    .onFallback()
                    .log("too slow");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");

        assertThat(next(routes.errors)).isEqualTo("ok failed");
        over.countDown();
        assertThat(Failing.nextDiscard(routes)).first().isEqualTo("late");
    }
}
