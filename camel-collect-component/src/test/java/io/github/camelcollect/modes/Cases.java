package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.setOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;

/** What the tests of the modes share. */
final class Cases {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Cases() {}

    /** Starts {@code collect:x}, fed by {@code direct:in}, with its sets, errors and discards going to the sinks. */
    static void collecting(Routes routes, String options) throws Exception {
        rejoining(routes, options, r -> r.from("direct:in").to("collect:x"));
    }

    /** The same, fed by the given routes. */
    static void rejoining(Routes routes, String options, LambdaRouteBuilder senders) throws Exception {
        RouteBuilder.addRoutes(routes.context, r -> {
            r.onException(Exception.class).handled(true).process(routes.errors);
            r.from("collect:x?" + options).routeId("collector").process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
        routes.start(senders);
    }

    /** Parses JSON, in which single quotes stand for double ones. */
    static Object json(String text) throws JsonProcessingException {
        return MAPPER.readValue(text.replace('\'', '"'), Object.class);
    }

    /** Takes the next exchange, and checks its body and what ended its set. */
    static Exchange nextIs(Sink sink, String body, String completedBy) throws Exception {
        Exchange next = sink.next();
        assertThat(next.getMessage().getBody()).isEqualTo(json(body));
        assertThat(setOf(next).getCompletedBy()).isEqualTo(completedBy);
        return next;
    }

    static Processor failOn(Object... bodies) {
        return exchange -> {
            Object body = exchange.getMessage().getBody();
            if (Arrays.asList(bodies).contains(body)) {
                throw new IllegalStateException("bad " + body);
            }
        };
    }

    /** The numbers from 1. */
    static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    static String reasonOf(Exchange discard) {
        return discard.getMessage().getHeader(CollectHeaders.DISCARD_REASON, String.class);
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(ofMillis(2)).atMost(ofSeconds(30)).until(condition);
    }
}
