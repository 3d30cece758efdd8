package io.github.camelcollect.internal.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.builder.Builder;
import org.apache.camel.component.seda.SedaConsumer;
import org.apache.camel.component.seda.SedaEndpoint;
import org.apache.camel.model.ExpressionNodeHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.ReactiveExecutor;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One test for each thing that we assume of Camel's internals, so that a new version says which has changed. */
class CamelAssumptionsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    final List<Object> seen = new CopyOnWriteArrayList<>();

    private Hook.Around noting(String what) {
        return (exchange, callback, next) -> {
            seen.add(what);
            return next.process(exchange, callback);
        };
    }

    @Test
    void thisCamelIsAmongTheTestedOnes() {
        assertThat(CamelVersion.isTested(routes.context.getVersion())).isTrue();
        assertThat(List.of("4.19.0", "4.2.0", "4.180.1", "5.0.0")).noneMatch(CamelVersion::isTested);
    }

    @Test
    void anErrorHandlerStandsBetweenAStepsChannelAndItsProcessor() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler()
                    .maximumRedeliveries(1)
                    .redeliveryDelay(0)
                    .logExhausted(false));
            r.from("direct:in")
                    .routeId("in")
                    .throwException(new IllegalStateException())
                    .id("step");
        });
        RouteHooks hooks = new RouteHooks();
        hooks.aroundRoute(noting("route"));
        hooks.aroundStep("step", noting("step"));
        hooks.aroundAttempt("step", noting("attempt"));
        new HookedRoute(routes.context.getRoute("in")).install(hooks);

        routes.trySend("direct:in", "");

        assertThat(seen).containsExactly("route", "step", "attempt", "attempt");
    }

    @Test
    void anExchangeKnowsTheStepThatItIsAt() throws Exception {
        routes.start(r -> r.from("direct:in")
                .log("before")
                .process(exchange -> seen.add(exchange.getExchangeExtension().getHistoryNodeId()))
                .id("step"));

        routes.send("direct:in", "");

        assertThat(seen).containsExactly("step");
    }

    record Counting(PartCounter parts) implements SafeCopyProperty {
        @Override
        public SafeCopyProperty safeCopy() {
            return new Counting(parts == null ? null : parts.forCopy());
        }
    }

    @Test
    void aRecipientListShowsEveryCopyAndItsEndpointBeforeItStartsOne() throws Exception {
        routes.start(r -> {
            r.from("direct:list")
                    .routeId("list")
                    .recipientList(r.constant("direct:to,log:other?level=OFF"))
                    .id("step");
            r.from("direct:to").process(exchange -> seen.add("started"));
        });
        new HookedRoute(routes.context.getRoute("list"))
                .prepareCopies("step", copy -> seen.add(copy.getProperty(Exchange.TO_ENDPOINT, String.class)));

        routes.send("direct:list", "");

        assertThat(seen).containsExactly("direct://to", "log://other?level=OFF", "started");
    }

    @Test
    void aSplitCopiesEachPartFromOneMasterCopy() throws Exception {
        routes.start(r -> r.from("direct:in")
                .process(exchange -> exchange.getExchangeExtension()
                        .setSafeCopyProperty("count", new Counting(PartCounter.calling(() -> seen.add("part")))))
                .split(r.body())
                .streaming()
                .process(Exchange::copy));

        routes.send("direct:in", List.of(1, 2, 3).iterator());

        assertThat(seen).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"onException,true", "deadLetter,true", "doCatch,false", "continued,false"})
    void anExchangeShowsThatItIsInAnErrorHandler(String way, boolean inHandler) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("direct:look"));
            RouteDefinition in = r.from("direct:in");
            switch (way) {
                case "onException" ->
                    in.onException(Exception.class).handled(true).to("direct:look");
                case "continued" -> in.onException(Exception.class).continued(true);
                default -> {}
            }
            if (way.equals("doCatch")) {
                in.doTry()
                        .throwException(new IllegalStateException())
                        .doCatch(Exception.class)
                        .to("direct:look");
            } else {
                in.throwException(new IllegalStateException()).to("direct:look");
            }
            r.from("direct:look").process(exchange -> seen.add(Failures.isInErrorHandler(exchange)));
        });

        routes.send("direct:in", "");

        assertThat(seen).containsExactly(inHandler);
    }

    @ParameterizedTest
    @CsvSource({"none,true,true", "default,true,false", "deadLetter,false,false"})
    void anExchangeShowsHowFinallyItHasFailed(String handler, boolean unhandled, boolean mayBeRetried)
            throws Exception {
        routes.start(r -> r.from("direct:in")
                .errorHandler(
                        switch (handler) {
                            case "none" -> r.noErrorHandler();
                            case "default" -> r.defaultErrorHandler().logExhausted(false);
                            default -> r.deadLetterChannel("log:dead?level=OFF");
                        })
                .throwException(new IllegalStateException()));

        Exchange failed = routes.trySend("direct:in", "");

        assertThat(List.of(Failures.hasFailed(failed), Failures.isUnhandled(failed), Failures.mayBeRetried(failed)))
                .containsExactly(true, unhandled, mayBeRetried);
    }

    @Test
    void anOpenBreakerSaysSoOnlyInProperties() throws Exception {
        routes.start(r -> r.from("direct:in")
                .circuitBreaker()
                .resilience4jConfiguration()
                .slidingWindowSize(1)
                .minimumNumberOfCalls(1)
                .end()
                .throwException(new IllegalStateException()));
        routes.trySend("direct:in", "");

        assertThat(Failures.wasRejectedByBreaker(routes.send("direct:in", ""))).isTrue();
    }

    @Test
    void whatIsQueuedOnAThreadCanBeRunEarly() {
        routes.context.start();
        ReactiveExecutor executor = routes.context.getCamelContextExtension().getReactiveExecutor();

        executor.schedule(() -> {
            executor.schedule(() -> seen.add("queued"));
            routes.context.getCamelContextExtension().getReactiveExecutor().executeFromQueue();
            seen.add("after");
        });

        assertThat(seen).containsExactly("queued", "after");
    }

    @Test
    void aTaskBehindARouteRunsOnceTheRouteHasLeftTheThread() throws Exception {
        routes.start(r -> r.from("direct:in")
                .routeId("in")
                .process(exchange -> seen.add(1))
                .process(exchange -> seen.add(2)));
        AsyncProcessor route = (AsyncProcessor) routes.context.getRoute("in").getProcessor();

        new Timing.OnThisThread(routes.context.getCamelContextExtension().getReactiveExecutor()) {
            @Override
            protected void begin() {
                route.process(new DefaultExchange(routes.context), sync -> {});
            }

            @Override
            protected void left() {
                seen.add("left");
            }
        }.start();

        assertThat(seen).containsExactly(1, 2, "left");
    }

    @Test
    void aSendIsToldOfBeforeItsCopyIsQueuedAndAgainAfter() throws Exception {
        routes.start(r -> r.from("direct:in").toD("seda:${body}"));
        new SendEvents() {
            @Override
            protected void sending(Exchange exchange, Endpoint endpoint) {
                sent(exchange, endpoint);
            }

            @Override
            protected void sent(Exchange exchange, Endpoint endpoint) {
                if (endpoint instanceof SedaEndpoint queue) {
                    seen.add(queue.getCurrentQueueSize());
                }
            }

            @Override
            protected void ended(Exchange exchange) {}
        }.listenTo(routes.context);

        routes.send("direct:in", "queue");

        assertThat(seen).containsExactly(0, 1);
    }

    @Test
    void aPredicatesLabelShowsThatItReadsTheBody() {
        assertThat(Stream.of(
                                Builder.simple("${body.size} > 1"),
                                Builder.body().isEqualTo(1),
                                Builder.header("body").isEqualTo(1))
                        .map(predicate -> PredicateLabels.readsBody(
                                ExpressionNodeHelper.toExpressionDefinition((Predicate) predicate)
                                        .getLabel())))
                .containsExactly(true, true, false);
    }

    @Test
    void aRouteDefinitionKnowsWhenItWasDeclared() {
        assertThat(new RouteDefinition().getIndex()).isLessThan(new RouteDefinition().getIndex());
    }

    @Test
    void aStopAsksForPendingWorkAboutOnceASecond() throws Exception {
        List<Long> askedAt = new CopyOnWriteArrayList<>();
        routes.start(r -> r.from(
                        new SedaEndpoint("seda:in", routes.context.getComponent("seda"), new LinkedBlockingQueue<>()) {
                            @Override
                            protected SedaConsumer createNewConsumer(Processor processor) {
                                setPollTimeout(10);
                                return new SedaConsumer(this, processor) {
                                    @Override
                                    public int getPendingExchangesSize() {
                                        askedAt.add(System.nanoTime());
                                        return askedAt.size() == 1 ? 1 : 0;
                                    }
                                };
                            }
                        })
                .log("never"));

        routes.close();

        assertThat(askedAt.get(1) - askedAt.get(0))
                .isBetween(Timing.SHUTDOWN_POLL_NANOS / 2, Timing.SHUTDOWN_POLL_NANOS * 3 / 2);
    }
}
