package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdvisedStrategyTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void armsThatATestReplacesKeepTheirNames() throws Exception {
        RouteBuilder.addRoutes(
                routes.context,
                r -> r.from("direct:quote")
                        .routeId("quote")
                        .multicast(Collect.object().optional("reviews"))
                        .to("direct:price", "direct:reviews"));
        AdviceWith.adviceWith(routes.context, "quote", route -> {
            route.weaveByToUri("direct:price").replace().setBody().constant(12);
            route.weaveByToUri("direct:reviews").replace().throwException(new IllegalStateException("down"));
        });
        routes.context.start();

        assertThat(routes.send("direct:quote", "").getMessage().getBody()).isEqualTo(Map.of("price", 12));
    }
}
