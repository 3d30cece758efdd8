package io.github.camelcollect.ops;

import io.github.camelcollect.Routes;
import org.apache.camel.builder.RouteBuilder;

/** An order goes out once it is paid and packed, which two separate triggers report. */
final class Orders {
    static final String BODY = "a-secret-body";

    private Orders() {}

    static void start(Routes routes, String options) throws Exception {
        routes.frozen().start(builder -> define(builder, routes, options));
    }

    static void define(RouteBuilder builder, Routes routes, String options) {
        builder.from("direct:paid").routeId("payments").to("collect:order?wire=paid");
        builder.from("direct:packed").routeId("warehouse").to("collect:order?wire=packed");
        builder.from("collect:order?correlate=header.id" + options)
                .routeId("ship")
                .process(routes.out);
    }

    static void pay(Routes routes, Object id) {
        routes.send("direct:paid", BODY, "id", id);
    }

    static void pack(Routes routes, Object id) {
        routes.send("direct:packed", BODY, "id", id);
    }
}
