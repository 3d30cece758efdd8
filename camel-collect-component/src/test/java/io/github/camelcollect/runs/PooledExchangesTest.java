package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import java.util.List;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel's pool of exchanges can wipe the copies of a parallel step while they run. */
class PooledExchangesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(strings = {"multicast", "recipientList", "split", "split around a fan-out"})
    void aParallelStepThatARunIsFollowedThroughIsRefused(String step) {
        assertThatThrownBy(() -> routes.pooled(true).start(r -> {
                    RouteDefinition start = r.from("direct:start").routeId("start");
                    switch (step) {
                        case "multicast" ->
                            start.multicast().parallelProcessing().to("direct:a", "direct:b");
                        case "recipientList" ->
                            start.recipientList(r.header("to")).parallelProcessing();
                        case "split" ->
                            start.split(r.body()).parallelProcessing().to("direct:a");
                        default -> start.split(r.body()).parallelProcessing().to("direct:a", "direct:b");
                    }
                    branches(r, "direct:a", "direct:b");
                    collector(r, routes, step.equals("split") ? "mode=auto" : "");
                }))
                .hasMessageContainingAll("'start'", "pools exchanges", "exchange-factory=prototype");
    }

    @Test
    void aParallelStepMayFeedABatch() throws Exception {
        routes.pooled(true).start(r -> {
            r.from("direct:start").split(r.body()).parallelProcessing().to("collect:x");
            collector(r, routes, "mode=count&count=1");
        });

        routes.send("direct:start", List.of(1));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }
}
