package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel goes on while something that it has handed to another thread is yet to begin. */
class EarlyReturnTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aParallelStreamThatEndsInNullKeepsAllItsParts(int threads) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().maximumRedeliveries(1));
            r.from("direct:start")
                    .split(r.body())
                    .streaming()
                    .executorService(pool)
                    .to("collect:x");
            r.from("collect:x?mode=auto").process(routes.out);
        });

        for (int round = 0; round < 500; round++) {
            routes.send("direct:start", Arrays.asList(1, 2, 3, null).iterator());
            assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
        }
        pool.shutdown();
    }

    @Test
    void aSetThatWaitsForAThreadWhileItsRouteStopsIsHeld() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        pool.execute(stopped::join);
        routes.context.getRegistry().bind("pool", pool);
        routes.start(r -> r.from("collect:x?mode=count&count=1&executorService=#pool")
                .routeId("join")
                .process(routes.out));
        routes.send("collect:x", 1);

        routes.context.getRouteController().stopRoute("join");
        stopped.complete(null);
        pool.submit(() -> {}).get();
        routes.context.getRouteController().startRoute("join");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
        pool.shutdown();
    }
}
