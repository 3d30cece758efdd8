package io.github.camelcollect.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.engine.DefaultInflightRepository;
import org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What the tests of failures and skips share: branches that go wrong on request. */
public final class Failing {

    /** Options with which every set that holds anything comes through the route, whatever became of its wires. */
    public static final String LENIENT = "onFail=collect&requireAll=false";

    private Failing() {}

    /**
     * Adds a route for each endpoint, named by its path, that sends this name to {@code collect:x}. It throws instead if
     * the header of that name is {@code throw}, and is filtered out if it is {@code skip}.
     */
    public static void branches(RouteBuilder r, String... endpoints) {
        for (String endpoint : endpoints) {
            branch(r, endpoint, "collect:x");
        }
    }

    public static void branch(RouteBuilder r, String endpoint, String collector) {
        String name = endpoint.replaceAll(".*:|\\?.*", "");
        r.from(endpoint.startsWith("seda:") && !endpoint.contains("?") ? endpoint + "?pollTimeout=10" : endpoint)
                .routeId(name)
                .process(exchange -> throwIfAsked(exchange, name))
                .filter(r.header(name).isNotEqualTo("skip"))
                .setBody(r.constant(name))
                .to(collector);
    }

    /** Adds {@code collect:x}, with its sets, errors and discards going to the sinks. */
    public static void collector(RouteBuilder r, Routes routes, String options) {
        r.from("collect:x?discardUri=direct:discards" + (options.isEmpty() ? "" : "&" + options))
                .onException(CollectException.class)
                .handled(true)
                .process(routes.errors)
                .end()
                .process(routes.out);
        r.from("direct:discards").process(routes.discards);
    }

    public static void throwIfAsked(Exchange exchange, String name) {
        if ("throw".equals(exchange.getMessage().getHeader(name))) {
            throw new IllegalStateException(name + " is down");
        }
    }

    /** Camel's default error handler, without its log. */
    public static DefaultErrorHandlerDefinition quiet(RouteBuilder r) {
        return r.defaultErrorHandler()
                .logExhausted(false)
                .logRetryAttempted(false)
                .redeliveryDelay(0);
    }

    /** The statuses in the next set, as in {@code ok failed}. */
    public static String next(Sink sink) throws InterruptedException {
        return String.join(" ", Sink.statusesOf(sink.next()));
    }

    public static List<Object> nextDiscard(Routes routes) throws InterruptedException {
        Exchange discard = routes.discards.next();
        return List.of(
                discard.getMessage().getHeader("CamelCollectDiscardReason"),
                discard.getMessage().getBody());
    }

    /** Stops the routes, so that all has come that will, and checks that nothing came that the test has not taken. */
    public static void assertNothingMore(Routes routes) {
        routes.close();
        assertThat(List.of(routes.out.size(), routes.errors.size(), routes.discards.size()))
                .as("sets, errors and discards left over")
                .containsOnly(0);
    }

    public static void await(CountDownLatch latch) throws InterruptedException {
        assertThat(latch.await(10, TimeUnit.SECONDS)).as("the latch opened").isTrue();
    }

    /** Camel leaves some pooled copies counted as in flight for ever, and a stop would wait out its timeout for them. */
    public static Routes pooled(Routes routes, boolean pooled) {
        if (pooled) {
            routes.context.setInflightRepository(new DefaultInflightRepository() {
                @Override
                public int size() {
                    return 0;
                }

                @Override
                public int size(String routeId) {
                    return 0;
                }
            });
        }
        return routes.pooled(pooled);
    }

    /** Makes {@code transacted()} work. */
    public static void addTransactions(Routes routes) {
        routes.context
                .getRegistry()
                .bind(
                        "transactions",
                        new SpringTransactionPolicy(
                                new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"))));
    }
}
