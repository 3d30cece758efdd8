package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.ParkedSet;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The Camel contexts of one test, each with a pool of its own that is its collectors' default {@code dataSource}. */
public class TestNodes implements AfterEachCallback {
    private final Deque<Runnable> toStop = new ArrayDeque<>();

    /** Without a URL, the node keeps its sets in memory. */
    public Routes create(String url) {
        Routes node = new Routes();
        if (url != null) {
            HikariDataSource pool = Sql.pool(url);
            toStop.push(pool::close);
            node.context.getRegistry().bind("db", pool);
            node.component().getConfiguration().setDataSource(pool);
        }
        toStop.push(node::close);
        return node;
    }

    /** A node with one route, from a collector to {@code out}. */
    Routes start(String url, String from) throws Exception {
        Routes node = create(url);
        return node.start(routes -> routes.from(from).routeId("joined").process(node.out));
    }

    Routes start(String url, Function<Routes, LambdaRouteBuilder> routes) throws Exception {
        Routes node = create(url);
        return node.start(routes.apply(node));
    }

    /** The same as {@link #start(String, String)}, on a data source of the test's own. */
    Routes startOn(DataSource dataSource, String from) throws Exception {
        Routes node = create(null);
        node.component().getConfiguration().setDataSource(dataSource);
        return node.start(routes -> routes.from(from).routeId("joined").process(node.out));
    }

    static HealthCheck.Result health(Routes node) {
        return HealthCheckRegistry.get(node.context)
                .getCheck("collect")
                .orElseThrow()
                .call();
    }

    static void awaitHealth(Routes node, HealthCheck.State state, String... words) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            HealthCheck.Result health = health(node);
            assertThat(health.getState()).as("%s", health.getMessage()).isEqualTo(state);
            Stream.of(words)
                    .forEach(word -> assertThat(health.getMessage().orElse("")).contains(word));
        });
    }

    static List<ParkedSet> awaitParked(Routes node, String collector, int count) {
        return await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> Operations.of(node.context)
                                .parkedSets(collector, 0, 100)
                                .items(),
                        parked -> parked.size() == count);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        toStop.forEach(Runnable::run);
    }
}
