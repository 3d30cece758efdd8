package io.github.camelcollect.examples.quarkus;

import org.apache.camel.builder.RouteBuilder;

/** Asks for one quote at the start. The reviews fail, which the join notices at once and goes on without. */
public class QuoteRoutes extends RouteBuilder {
    @Override
    public void configure() {
        errorHandler(deadLetterChannel("log:failed?level=WARN"));

        from("timer:once?repeatCount=1&delay=0").to("direct:quote");
        from("direct:quote").multicast().parallelProcessing().to("direct:price", "direct:stock", "direct:reviews");
        from("direct:price").routeId("price").setBody(constant(12)).to("collect:quote");
        from("direct:stock").routeId("stock").setBody(constant(3)).to("collect:quote");
        from("direct:reviews")
                .routeId("reviews")
                .throwException(new IllegalStateException("down"))
                .to("collect:quote?optional=true");

        from("collect:quote?combine=object")
                .setVariable("global:lastQuote", body())
                .log("Quote: ${body}");
    }
}
