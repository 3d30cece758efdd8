package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.time.Duration;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HealthTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void downNearTheLimitAndUpAgainBelowIt() throws Exception {
        Orders.start(routes, "&maxOpenSets=10");
        for (int id = 1; id < 9; id++) {
            Orders.pay(routes, id);
        }
        assertUp();
        Orders.pay(routes, 9);
        assertDown("collect:order", "9 sets", "maxOpenSets=10");
        Orders.pack(routes, 9);
        assertUp();
    }

    @Test
    void downWithoutWires() throws Exception {
        routes.start(builder -> builder.from("collect:x").process(routes.out));

        assertDown("collect:x", "no wires");
    }

    @Test
    void downWhileARouteSendsToANameThatNoneConsumes() throws Exception {
        routes.start(builder -> builder.from("direct:a").routeId("a").to("collect:x"));
        assertDown("collect:x", "no route consumes it");

        routes.start(builder -> builder.from("collect:x").routeId("x").process(routes.out));
        assertUp();
    }

    @Test
    void upAgainOnceTheRoutesOfACollectorAreGone() throws Exception {
        Orders.start(routes, "");
        for (String route : new String[] {"payments", "warehouse", "ship"}) {
            routes.context.getRouteController().stopRoute(route);
            routes.context.removeRoute(route);
        }

        await().untilAsserted(() ->
                assertThat(Operations.of(routes.context).collectors()).isEmpty());
        assertUp();
    }

    @Test
    void oneMistypedSendDoesNotKeepItDownForEver() throws Exception {
        Orders.start(routes, "");
        routes.trySend("collect:ordre", 1);
        assertDown("collect:ordre", "no route consumes it");

        routes.advance(Duration.ofMinutes(1));
        assertUp();
    }

    private void assertUp() {
        assertThat(check().getState()).isEqualTo(HealthCheck.State.UP);
    }

    private void assertDown(String... words) {
        assertThat(check().getState()).isEqualTo(HealthCheck.State.DOWN);
        assertThat(check().getMessage().orElseThrow()).contains(words);
        assertThat(check().getCheck().isLiveness()).isFalse();
    }

    private HealthCheck.Result check() {
        return HealthCheckRegistry.get(routes.context)
                .getCheck("collect")
                .orElseThrow()
                .call();
    }
}
