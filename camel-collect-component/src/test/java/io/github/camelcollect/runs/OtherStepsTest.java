package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.await;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.model.ClaimCheckOperation;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs through the rest of Camel's steps: followed where that is possible, and waited for where it is not. */
class OtherStepsTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    /** Runs its steps on a copy and another thread and takes the result back, as a circuit breaker does. */
    private static final class Breaker implements Policy {
        @Override
        public void beforeWrap(Route route, NamedNode definition) {}

        @Override
        public Processor wrap(Route route, Processor steps) {
            return exchange -> {
                Exchange copy = ExchangeHelper.createCorrelatedCopy(exchange, false);
                Thread guarded = new Thread(() -> {
                    try {
                        steps.process(copy);
                    } catch (Exception e) {
                        copy.setException(e);
                    }
                });
                guarded.start();
                guarded.join();
                ExchangeHelper.copyResults(exchange, copy);
            };
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enrich",
                "breaker",
                "threads",
                "delay",
                "throttle",
                "failover",
                "roundRobin",
                "idempotent",
                "step",
                "intercept",
                "doFinally",
                "claimCheck",
                "removeProperties"
            })
    void aRunIsFollowedThrough(String step) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            if (step.equals("intercept")) {
                r.intercept().setHeader("intercepted", r.constant(true));
                r.interceptSendToEndpoint("seda:*").setHeader("intercepted", r.constant(true));
            }
            r.from("direct:start").multicast().to("direct:a", "direct:through");
            RouteDefinition through = r.from("direct:through");
            switch (step) {
                case "enrich" -> through.enrich("direct:b");
                case "breaker" -> through.policy(new Breaker()).to("seda:b");
                case "threads" -> through.threads(1).to("seda:b");
                case "delay" -> through.delay(1).asyncDelayed().to("seda:b");
                case "throttle" -> through.throttle(100).to("seda:b");
                case "failover" ->
                    through.loadBalance()
                            .failover()
                            .throwException(new IllegalStateException())
                            .to("seda:b");
                case "roundRobin" ->
                    through.loadBalance().roundRobin().to("seda:b").to("seda:b");
                case "idempotent" ->
                    through.idempotentConsumer(r.simple("${exchangeId}"), new MemoryIdempotentRepository())
                            .to("seda:b");
                case "step" -> through.step().to("seda:b");
                case "doFinally" ->
                    through.doTry().setBody(r.constant(1)).doFinally().to("seda:b");
                case "claimCheck" ->
                    through.claimCheck(ClaimCheckOperation.Push)
                            .claimCheck(ClaimCheckOperation.Pop)
                            .to("seda:b");
                case "removeProperties" -> through.removeProperties("*").to("seda:b");
                default -> through.to("seda:b");
            }
            branches(r, "direct:a", step.equals("enrich") ? "direct:b" : "seda:b");
            collector(r, routes, LENIENT);
        });

        for (String fate : List.of("ok", "skip", "throw")) {
            routes.trySend("direct:start", "", "b", fate);
            assertThat(next(routes.out))
                    .isEqualTo(Map.of("ok", "ok ok", "skip", "ok skipped", "throw", "ok failed")
                            .get(fate));
        }
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"aggregate", "resequence", "resequence stream"})
    void aMessageThatIsHeldBackIsNotSkipped(String step) throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:held");
            RouteDefinition held = r.from("direct:held").setProperty("number", r.body());
            switch (step) {
                case "aggregate" ->
                    held.aggregate(r.body(), AggregationStrategies.useLatest())
                            .completionTimeout(20)
                            .completionTimeoutCheckerInterval(10)
                            .to("direct:b");
                case "resequence" ->
                    held.resequence(r.body()).batch().timeout(20).to("direct:b");
                default ->
                    held.resequence(r.exchangeProperty("number")).stream()
                            .timeout(20)
                            .deliveryAttemptInterval(10)
                            .to("direct:b");
            }
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });
        routes.send("direct:start", 1L);
        routes.send("direct:start", 2L);
        assertThat(List.of(next(routes.out), next(routes.out))).containsOnly("ok ok");

        routes.send("direct:start", 3L, "b", "skip");
        assertThat(next(routes.out)).isEqualTo("ok skipped");
        routes.send("direct:start", 4L, "b", "throw");
        assertThat(next(routes.out)).isEqualTo("ok failed");
    }

    @Test
    void withCorrelateRunABeanThatSendsLaterIsWaitedFor() throws Exception {
        Sink kept = new Sink();
        routes.start(r -> {
            r.from("direct:start").to("direct:a").process(kept);
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "correlate=run");
        });

        routes.send("direct:start", "");
        routes.template().send("direct:b", kept.next());

        assertThat(next(routes.out)).isEqualTo("ok ok");
        assertNothingMore(routes);
    }

    @Test
    void aMessagePolledFromAnotherRunDoesNotBringItsRunAlong() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .to("collect:x")
                    .to("seda:mailbox")
                    .filter(r.body().isEqualTo(2))
                    .pollEnrich("seda:mailbox", 1000)
                    .to("collect:x");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", 1);
        routes.send("direct:start", 2);

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly(List.of(1), List.of(2, 1));
        assertNothingMore(routes);
    }

    @Test
    void anOnCompletionMayBeAWire() throws Exception {
        routes.start(r -> {
            r.from("direct:start").onCompletion().to("direct:b").end().to("direct:a");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");

        assertThat(next(routes.out)).isEqualTo("ok ok");
    }

    @Test
    void eachPassOfALoopIsARun() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .loop(3)
                    .setHeader("b", r.simple("${body[${exchangeProperty.CamelLoopIndex}]}"))
                    .to("seda:a")
                    .to("seda:b");
            branches(r, "seda:a", "seda:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", List.of("ok", "skip", "throw"));

        assertThat(List.of(next(routes.out), next(routes.out), next(routes.out)))
                .containsExactlyInAnyOrder("ok ok", "ok skipped", "ok failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stopOnException", "timeout"})
    void anArmThatOutlivesItsMulticastStillSettlesItsSlot(String option) throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch returned = new CountDownLatch(1);
        routes.start(r -> {
            r.errorHandler(quiet(r));
            MulticastDefinition multicast = r.from("direct:start").multicast().parallelProcessing();
            (option.equals("timeout") ? multicast.timeout(200) : multicast.stopOnException())
                    .to("direct:slow", "direct:quick");
            r.from("direct:slow")
                    .process(exchange -> {
                        begun.countDown();
                        await(returned);
                    })
                    .to("direct:a");
            r.from("direct:quick").process(exchange -> await(begun)).to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.trySend("direct:start", "", "b", "throw");
        returned.countDown();

        assertThat(next(routes.out)).isEqualTo("ok failed");
    }

    @Test
    void anArmThatStopsTheMulticastSkipsTheRest() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .multicast()
                    .stopOnException()
                    .to("direct:a")
                    .stop()
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
    }
}
