package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.CollectorRegistry;
import io.github.camelcollect.internal.monitoring.Monitoring;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.engine.PooledExchangeFactory;
import org.apache.camel.impl.engine.PooledProcessorExchangeFactory;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real Camel context for one test, with a clock that the test moves and places for messages to end up. */
public final class Routes implements AfterEachCallback, AutoCloseable {
    public final DefaultCamelContext context = new DefaultCamelContext();
    /** What went through a route, where the route ends in {@code process(routes.out)}. */
    public final Sink out = new Sink();
    /** The same, for an error handler. */
    public final Sink errors = new Sink();
    /** The same, for {@code discardUri}. */
    public final Sink discards = new Sink();

    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private ProducerTemplate template;

    public Routes() {
        context.getShutdownStrategy().setTimeout(10);
    }

    public Routes pooled(boolean pooled) {
        if (pooled) {
            context.getCamelContextExtension().setExchangeFactory(new PooledExchangeFactory());
            context.getCamelContextExtension().setProcessorExchangeFactory(new PooledProcessorExchangeFactory());
        }
        return this;
    }

    /** Stops the collectors' time at an instant, from where {@link #advance} moves it. */
    public Routes frozenAt(Instant start) {
        now = start;
        component().setClock(new Clock() {
            @Override
            public Instant instant() {
                return now;
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }
        });
        return this;
    }

    /** Binds an empty H2 database as {@code #db}. */
    public Routes withDatabase() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        context.getRegistry().bind("db", database);
        return this;
    }

    public Routes frozen() {
        return frozenAt(now);
    }

    public void advance(Duration time) {
        now = now.plus(time);
        if (context.isStarted()) {
            collectors().all().forEach(Collector::checkTime);
        }
    }

    /** Adds routes, and starts the context if it has not started. */
    public Routes start(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(context, routes);
        context.start();
        return this;
    }

    public Routes startYaml(String yaml) throws Exception {
        context.build();
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("routes.yaml", yaml));
        context.start();
        return this;
    }

    public CollectComponent component() {
        return (CollectComponent) context.getComponent("collect", true, false);
    }

    public CollectorRegistry collectors() {
        return context.hasService(Monitoring.class).collectors();
    }

    public Collector collector(String name) {
        return collectors().named(name);
    }

    public synchronized ProducerTemplate template() {
        if (template == null) {
            template = context.createProducerTemplate();
        }
        return template;
    }

    /** Sends a body with header names and values in turn, and returns the exchange, failed or not. */
    public Exchange trySend(String uri, Object body, Object... headers) {
        return template().send(uri, exchange -> {
            exchange.getMessage().setBody(body);
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getMessage().setHeader((String) headers[i], headers[i + 1]);
            }
        });
    }

    public Exchange send(String uri, Object body, Object... headers) {
        Exchange sent = trySend(uri, body, headers);
        assertThat(sent.getException()).isNull();
        return sent;
    }

    @Override
    public void afterEach(ExtensionContext test) {
        close();
    }

    @Override
    public void close() {
        context.stop();
    }
}
