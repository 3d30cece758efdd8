package io.github.camelcollect.examples.testing;

import io.github.camelcollect.CollectException;
import org.apache.camel.builder.RouteBuilder;
import org.springframework.stereotype.Component;

/** The routes under test: a join for each run, and a stored one by key. */
@Component
public class ShopRoutes extends RouteBuilder {
    @Override
    public void configure() {
        onException(CollectException.class).handled(true).to("log:problem");

        from("direct:quote").multicast().to("direct:price", "direct:stock");
        from("direct:price")
                .routeId("price")
                .setBody(constant(12))
                .id("lookUpPrice")
                .to("collect:quote");
        from("direct:stock")
                .routeId("stock")
                .setBody(constant(3))
                .id("lookUpStock")
                .to("collect:quote");
        from("collect:quote?combine=object").routeId("quoted").to("log:quoted");

        from("direct:order").routeId("order").to("collect:paid");
        from("direct:payment").routeId("payment").to("collect:paid");
        from("collect:paid?correlate=header.orderId&timeout=1h&dataSource={{paid.store:#db}}")
                .routeId("paid")
                .to("log:paid");
    }
}
