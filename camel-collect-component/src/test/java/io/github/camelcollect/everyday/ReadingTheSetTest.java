package io.github.camelcollect.everyday;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;

/** Reads sets through Simple, Jackson and mock endpoints, in a test written the way Camel's users write theirs. */
class ReadingTheSetTest extends CamelTestSupport {
    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                getContext().getStreamCachingStrategy().setSpoolEnabled(true);
                getContext().getStreamCachingStrategy().setSpoolThreshold(4);

                from("direct:lines")
                        .split(body())
                        .to("collect:lines")
                        .setBody(simple("${exchangeProperty.CamelCollectProgress.received}"
                                + "/${exchangeProperty.CamelCollectProgress[expected]}"
                                + " ${exchangeProperty.CamelCollectProgress.iterating}"))
                        .to("mock:progress");
                from("collect:lines?mode=auto").routeId("inner").to("collect:outer");
                from("collect:outer?correlate=none")
                        .setBody(simple("${variable.collect.collector} ${variable.collect.size}"
                                + " ${variable.collect.completedBy} ${variable.collect.complete}"
                                + " ${variable.collect.missing.size()} ${variable.collect.results.size()}"
                                + " ${variable.collect.results[0].source} ${variable.collect.results[last].status}"
                                + " ${variable.collect.results[0].variables[collect].results[1].payload}"
                                + " ${variable.collect.results[0].variables[collect].results.size}"))
                        .to("mock:text");

                from("direct:binary").to("collect:binary");
                from("collect:binary?mode=count&count=2").multicast().to("direct:variable", "direct:body");
                from("direct:variable")
                        .setBody(variable("collect"))
                        .marshal()
                        .json()
                        .convertBodyTo(byte[].class)
                        .to("mock:variable");
                from("direct:body").marshal().json().convertBodyTo(byte[].class).to("mock:body");
            }
        };
    }

    @Test
    void simpleReadsTheSetAndTheProgress() throws Exception {
        getMockEndpoint("mock:progress").expectedBodiesReceived("1/2 true", "2/2 false");
        getMockEndpoint("mock:text").expectedBodiesReceived("outer 1 wires true 0 1 inner ok b 2");

        template.sendBody("direct:lines", List.of("a", "b"));

        getMockEndpoint("mock:progress").assertIsSatisfied();
        getMockEndpoint("mock:text").assertIsSatisfied();
    }

    @Test
    void bytesAndSpooledStreamsAreWrittenAsJson() throws Exception {
        template.sendBody("direct:binary", "abc".getBytes(ISO_8859_1));
        template.sendBody(
                "direct:binary", new ByteArrayInputStream("abcabc".repeat(2000).getBytes(ISO_8859_1)));

        List<String> encoded = List.of("YWJj", "YWJj".repeat(4000));
        assertThat(json("mock:variable").findValuesAsText("payload")).isEqualTo(encoded);
        assertThat(json("mock:body")).map(JsonNode::asText).isEqualTo(encoded);
    }

    private JsonNode json(String mock) throws Exception {
        return new ObjectMapper()
                .readTree(
                        getMockEndpoint(mock).getExchanges().get(0).getMessage().getBody(byte[].class));
    }
}
