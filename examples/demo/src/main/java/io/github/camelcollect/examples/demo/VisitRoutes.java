package io.github.camelcollect.examples.demo;

import org.apache.camel.Endpoint;
import org.apache.camel.builder.RouteBuilder;

/** Sends each visit to two lookups at once, and joins their answers with it. */
final class VisitRoutes extends RouteBuilder {
    private final Endpoint visits;
    private final Endpoint joined;
    private final Report report;

    VisitRoutes(Endpoint visits, Endpoint joined, Report report) {
        this.visits = visits;
        this.joined = joined;
        this.report = report;
    }

    @Override
    public void configure() {
        // The collector learns of failures by itself. This only keeps their stack traces off the screen.
        onException(Exception.class).handled(true);

        from(visits)
                .bean(VisitJson.class, "read")
                .multicast()
                .parallelProcessing()
                .to("collect:visit?wire=visit", "direct:patient", "direct:cover");
        from("direct:patient").bean(Lookups.class, "patient").to("collect:visit?wire=patient");
        from("direct:cover").bean(Lookups.class, "cover").to("collect:visit?wire=cover");

        from("collect:visit?combine=object&keyBy=wire")
                .onException(Exception.class)
                .handled(true)
                .process(report::failed)
                .end()
                .bean(VisitJson.class, "write")
                .to(joined)
                .process(report::joined);
    }
}
