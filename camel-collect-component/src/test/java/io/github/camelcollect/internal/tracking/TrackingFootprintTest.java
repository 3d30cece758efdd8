package io.github.camelcollect.internal.tracking;

import static io.github.camelcollect.runs.Failing.branch;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.runs.Failing;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Channel;
import org.apache.camel.DelegateProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Navigate;
import org.apache.camel.impl.engine.DefaultChannel;
import org.apache.camel.processor.DefaultInternalProcessorFactory;
import org.apache.camel.spi.InternalProcessorFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tracking leaves no trace: not on an exchange, not in other routes, and not in memory. */
class TrackingFootprintTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(strings = {"default", "none", "retrying", "dead letter", "handled", "continued"})
    void anExchangeEndsAsItWouldWithoutTheCollector(String handler) throws Exception {
        assertThat(endings(handler, "collect:x")).isEqualTo(endings(handler, "log:x?level=OFF"));
    }

    private static List<String> endings(String handler, String wire) throws Exception {
        List<String> endings = new ArrayList<>();
        AtomicInteger attempts = new AtomicInteger();
        try (Routes routes = new Routes()) {
            routes.start(r -> {
                r.errorHandler(
                        switch (handler) {
                            case "none" -> r.noErrorHandler();
                            case "dead letter" ->
                                r.deadLetterChannel("log:dead?level=OFF")
                                        .maximumRedeliveries(1)
                                        .redeliveryDelay(0);
                            default -> quiet(r).maximumRedeliveries(handler.equals("retrying") ? 2 : 0);
                        });
                switch (handler) {
                    case "handled" ->
                        r.onException(IllegalStateException.class).handled(true).setBody(r.constant("sorry"));
                    case "continued" ->
                        r.onException(IllegalStateException.class).continued(true);
                    default -> {}
                }
                r.from("direct:multicast").routeId("multicast").multicast().to("direct:a", "direct:counted");
                r.from("direct:stopping")
                        .routeId("stopping")
                        .multicast()
                        .stopOnException()
                        .shareUnitOfWork()
                        .to("direct:a", "direct:counted");
                r.from("direct:list").routeId("list").recipientList(r.constant("direct:a,direct:counted"));
                r.from("direct:slip").routeId("slip").routingSlip(r.constant("direct:a,direct:counted"));
                r.from("direct:queue").routeId("queue").to("direct:a").to("seda:queued");
                r.from("seda:queued?pollTimeout=10").routeId("queued").to("direct:counted");
                r.from("direct:counted")
                        .routeId("counted")
                        .process(exchange -> {
                            attempts.incrementAndGet();
                            Failing.throwIfAsked(exchange, "b");
                        })
                        .to("direct:b");
                branch(r, "direct:a", wire);
                branch(r, "direct:b", wire);
                if (wire.startsWith("collect")) {
                    // A failure that nothing handles would fail the run too.
                    r.from("collect:x")
                            .errorHandler(r.deadLetterChannel("log:dead?level=OFF"))
                            .throwException(new IllegalArgumentException("the collector's route fails"));
                }
            });
            for (String start : List.of("multicast", "stopping", "list", "slip", "queue")) {
                for (String fate : List.of("ok", "skip", "throw")) {
                    Exchange ended = routes.template()
                            .request(
                                    "direct:" + start,
                                    exchange -> exchange.getMessage().setHeader("b", fate));
                    endings.add(start + " " + fate + ": " + attempts.getAndSet(0) + " attempts, " + describe(ended));
                }
            }
        }
        return endings;
    }

    private static String describe(Exchange ended) {
        Exception exception = ended.getException();
        return Stream.of(
                        exception == null ? null : exception.getClass(),
                        ended.getMessage().getBody(),
                        new TreeMap<>(ended.getMessage().getHeaders()),
                        new TreeMap<>(ended.getAllProperties()).keySet(),
                        ended.getVariables(),
                        ended.getExchangeExtension().getErrorHandlerHandled(),
                        ended.getExchangeExtension().isRedeliveryExhausted(),
                        Mark.on(ended))
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
    }

    @Test
    void routesThatReachNoCollectorHaveNoHooks() throws Exception {
        routes.start(r -> {
            r.from("direct:start").routeId("start").multicast().to("direct:a", "direct:audit");
            r.from("direct:audit")
                    .routeId("audit")
                    .multicast()
                    .to("seda:log")
                    .wireTap("log:tap")
                    .toD("log:${header.name}")
                    .split(r.body())
                    .to("log:part");
            r.from("direct:batched").routeId("batched").multicast().to("collect:batch");
            r.from("collect:batch?mode=count&count=2").to("log:batch");
            branches(r, "direct:a");
            collector(r, routes, "");
        });

        assertThat(Stream.of("start", "audit", "batched")
                        .filter(id -> hasHook(routes.context.getRoute(id).getProcessor())))
                .containsExactly("start");
        assertThat(routes.context.getManagementStrategy().getEventNotifiers()).noneMatch(QueueWatch.class::isInstance);
    }

    private static boolean hasHook(Object processor) {
        return processor instanceof Hook
                || (processor instanceof DelegateProcessor outer && outer.getProcessor() instanceof Hook)
                || (processor instanceof Navigate<?> parent
                        && parent.hasNext()
                        && parent.next().stream().anyMatch(TrackingFootprintTest::hasHook));
    }

    @Test
    void aFinishedRunHoldsNoMemory() throws Exception {
        List<WeakReference<Object>> held = new ArrayList<>();
        routes.frozen().start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start")
                    .process(exchange ->
                            held.add(new WeakReference<>(Mark.on(exchange).branch().run)))
                    .multicast()
                    .to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x?timeout=1h&deadline=2h").to("collect:y");
            r.from("collect:y?timeout=1h").to("log:y?level=OFF");
        });

        List<Exchange> callers = new ArrayList<>();
        for (String fate : List.of("ok", "skip", "throw")) {
            callers.add(routes.trySend("direct:start", "", "b", fate));
        }

        for (int attempt = 0; attempt < 10 && held.stream().anyMatch(run -> run.get() != null); attempt++) {
            System.gc();
        }
        assertThat(held).hasSameSizeAs(callers).allMatch(run -> run.get() == null);
    }

    @Test
    void startUpFailsIfTheRoutingEngineIsNotAsExpected() {
        routes.context.build();
        routes.context
                .getCamelContextExtension()
                .addContextPlugin(InternalProcessorFactory.class, new DefaultInternalProcessorFactory() {
                    @Override
                    public Channel createChannel(CamelContext context) {
                        return new DefaultChannel(context) {
                            @Override
                            public <T> T getAdvice(Class<T> type) {
                                return null;
                            }
                        };
                    }
                });

        assertThatThrownBy(() -> routes.start(r -> {
                    branches(r, "direct:a");
                    collector(r, routes, "");
                }))
                .rootCause()
                .hasMessageContainingAll("cannot follow the messages of route", "standard routing engine");
    }
}
