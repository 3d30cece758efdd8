package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Processor;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.opentelemetry2.OpenTelemetryTracer;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts two runs, and notes the trace of each at its trigger and again in the collector's route. */
class TracingTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final Map<Object, String> atTrigger = new ConcurrentHashMap<>();
    private final Map<Object, String> atCollector = new ConcurrentHashMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"", "?dataSource=#db"})
    void aSetThatItsWiresComplete(String options) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:tracing;DB_CLOSE_DELAY=10");
        routes.context.getRegistry().bind("db", database);
        run("collect:x" + options, builder -> {
            builder.from("direct:run").multicast().parallelProcessing().to("direct:a", "seda:b");
            builder.from("direct:a").to("collect:x?wire=a");
            builder.from("seda:b?pollTimeout=20").to("collect:x?wire=b");
        });
        assertSameTraces();
    }

    @Test
    void aSetThatASkipCompletes() throws Exception {
        run("collect:x?requireAll=false", builder -> {
            builder.from("direct:run").multicast().to("direct:a", "seda:b");
            builder.from("direct:a").to("collect:x");
            builder.from("seda:b?pollTimeout=20")
                    .filter(builder.constant(false))
                    .to("collect:x");
        });
        assertSameTraces();
    }

    @Test
    void aSetThatTimesOut() throws Exception {
        run("collect:x?timeout=1s&onTimeout=partial", builder -> {
            builder.from("direct:run").multicast().to("direct:a", "seda:b");
            builder.from("direct:a").to("collect:x");
            builder.from("seda:b?pollTimeout=20").autoStartup(false).to("collect:x");
        });
        routes.advance(Duration.ofSeconds(1));
        assertSameTraces();
    }

    @Test
    void aSetThatNothingReachesBeforeItsDeadline() throws Exception {
        run("collect:x?deadline=1s", builder -> {
            builder.onException(CollectTimeoutException.class).handled(true).process(note(atCollector));
            builder.from("direct:run").multicast().to("seda:a", "seda:b");
            builder.from("seda:a?pollTimeout=20").autoStartup(false).to("collect:x");
            builder.from("seda:b?pollTimeout=20").autoStartup(false).to("collect:x");
        });
        routes.advance(Duration.ofSeconds(1));
        assertSameTraces();
    }

    @Test
    void anEmptySplit() throws Exception {
        run(
                "collect:x?mode=auto",
                builder -> builder.from("direct:run")
                        .split(builder.constant(List.of()))
                        .to("collect:x"));
        assertSameTraces();
    }

    private void run(String collector, LambdaRouteBuilder branches) throws Exception {
        routes.context
                .getRegistry()
                .bind("tracer", SdkTracerProvider.builder().build().get("test"));
        routes.context
                .getRegistry()
                .bind("propagators", ContextPropagators.create(W3CTraceContextPropagator.getInstance()));
        OpenTelemetryTracer tracer = new OpenTelemetryTracer();
        tracer.init(routes.context);
        routes.frozen().start(builder -> {
            branches.accept(builder);
            builder.from("direct:start").process(note(atTrigger)).to("direct:run");
            builder.from(collector).process(note(atCollector));
        });
        routes.send("direct:start", "x", "run", 1);
        routes.send("direct:start", "x", "run", 2);
    }

    private void assertSameTraces() {
        await().until(() -> atCollector.size() == 2);
        assertThat(atCollector).isEqualTo(atTrigger);
        assertThat(atTrigger.values()).doesNotHaveDuplicates();
    }

    private static Processor note(Map<Object, String> traces) {
        return exchange -> traces.put(
                exchange.getMessage().getHeader("run"),
                Span.current().getSpanContext().getTraceId());
    }
}
