package io.github.camelcollect.internal.store.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The Camel contexts of one test, each with a pool of its own that is its collectors' default {@code dataSource}. */
public final class TestNodes implements AfterEachCallback {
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

    @Override
    public void afterEach(ExtensionContext test) {
        toStop.forEach(Runnable::run);
    }
}
