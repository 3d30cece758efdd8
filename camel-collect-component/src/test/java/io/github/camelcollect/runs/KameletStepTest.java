package io.github.camelcollect.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The steps after a kamelet step run where that kamelet sends to its sink. */
class KameletStepTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void start(LambdaRouteBuilder own) throws Exception {
        routes.start(r -> {
            r.routeTemplate("each").from("kamelet:source").split(r.body()).to("kamelet:sink");
            r.routeTemplate("positive")
                    .from("kamelet:source")
                    .filter(r.simple("${body} > 0"))
                    .to("kamelet:sink");
            r.routeTemplate("twice").from("kamelet:source").setBody(r.simple("${body}${body}"));
            own.accept(r);
        });
    }

    @Test
    void eachPartIsARunOfItsOwn() throws Exception {
        start(r -> {
            r.from("direct:in").kamelet("each").to("collect:x?wire=a").to("collect:x?wire=b");
            r.from("collect:x").process(routes.out);
        });
        routes.send("direct:in", List.of(1, 2));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 1));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(2, 2));
    }

    @Test
    void itsSplitIsTheNearest() throws Exception {
        start(r -> {
            r.from("direct:in").split(r.body()).kamelet("each").to("collect:inner");
            r.from("collect:inner?mode=auto").to("collect:outer");
            r.from("collect:outer?mode=auto").process(routes.out);
        });
        List<List<Integer>> rows = List.of(List.of(1, 2), List.of(), List.of(3, 4));
        routes.send("direct:in", rows);

        assertThat(routes.out.nextBody()).isEqualTo(rows);
    }

    @Test
    void itsFilterSkipsTheWire() throws Exception {
        start(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            r.from("direct:a").kamelet("positive").to("collect:x");
            r.from("direct:b").kamelet("twice").to("collect:x");
            r.from("collect:x?requireAll=false").process(routes.out);
        });
        routes.send("direct:in", 1);
        routes.send("direct:in", 0);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, "11"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("00"));
    }

    @Test
    void aRouteThatCallsKameletsCanBeAddedToARunningContext() throws Exception {
        start(r -> r.from("collect:x").process(routes.out));

        routes.start(r -> {
            r.routeTemplate("wire")
                    .templateParameter("say")
                    .from("kamelet:source")
                    .setBody(r.constant("{{say}}"))
                    .to("collect:x");
            r.from("direct:start").to("kamelet:twice").multicast().to("kamelet:wire?say=a", "kamelet:wire?say=b");
        });
        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void aWireInsideAKameletKeepsItsSlotOverAReload() throws Exception {
        LambdaRouteBuilder all = r -> {
            r.from("direct:a").to("collect:x");
            r.from("direct:b").to("kamelet:wire");
            r.from("collect:x?correlate=header.id").process(routes.out);
        };
        start(r -> {
            r.routeTemplate("wire").from("kamelet:source").to("collect:x");
            all.accept(r);
        });
        routes.send("direct:a", "a1", "id", 1);

        routes.context.getRouteController().removeAllRoutes();
        routes.context.getEndpointRegistry().clear();
        routes.start(all);
        routes.template().cleanUp();
        routes.send("direct:b", "b1", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
    }
}
