package io.github.camelcollect.examples.orders;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Splits a file into orders and each order into lines, prices the lines in parallel, and rejoins both levels. */
public final class Orders extends RouteBuilder {
    private static final Map<String, Integer> CENTS = Map.of("tea", 450, "cup", 300, "pot", 2200);

    @Override
    public void configure() {
        // A line that fails takes its place in the summary by itself. This only keeps its stack trace off the screen.
        onException(IllegalArgumentException.class).handled(true);

        from("direct:file")
                .unmarshal()
                .json()
                .split(body())
                .parallelProcessing()
                .to("direct:order");
        from("direct:order")
                .setHeader("order", simple("${body[id]}"))
                .split(simple("${body[lines]}"))
                .parallelProcessing()
                .bean(Orders.class, "price(${body[item]}, ${body[quantity]})")
                .to("collect:lines");

        from("collect:lines?mode=auto&combine=summary").to("collect:orders");
        from("collect:orders?mode=auto&combine=object&keyBy=header.order&source=body.summary&target=body")
                .marshal()
                .json(true)
                .convertBodyTo(String.class)
                .to("log:orders?plain=true");
    }

    public static Map<String, Object> price(String item, int quantity) {
        Integer cents = CENTS.get(item);
        if (cents == null) {
            throw new IllegalArgumentException("there is no price for " + item);
        }
        return Map.of(item, cents * quantity);
    }

    public static void main(String[] args) throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.addRoutes(new Orders());
            camel.start();
            camel.createProducerTemplate().sendBody("direct:file", Orders.class.getResourceAsStream("/orders.json"));
        }
    }
}
