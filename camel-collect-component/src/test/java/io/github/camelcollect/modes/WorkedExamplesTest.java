package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.modes.Cases.collecting;
import static io.github.camelcollect.modes.Cases.json;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.rejoining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whole messages in and out, as users of array joins in other products know them. */
class WorkedExamplesTest {
    private static final String STAMPED = "&target=body.data&addTimestamp=true";
    private static final List<String> TIMES =
            List.of("44:55.346562", "44:55.718941", "44:56.239120", "44:56.982301", "44:57.192845");
    private static final int[] TEMPS = {84, 82, 45, 74, 67};

    @RegisterExtension
    final Routes routes = new Routes();

    private Instant now = Instant.parse("2018-09-26T12:44:55Z");

    @BeforeEach
    void stopTheClock() {
        routes.frozenAt(now);
    }

    @Test
    void time() throws Exception {
        collecting(routes, "mode=time&window=1000" + STAMPED);
        sendTemps(4);
        moveTo("44:57");
        nextIs(routes.out, "{'data': [" + item(0, 84) + "," + item(1, 82) + "]}", "window");
        nextIs(routes.out, "{'data': [" + item(2, 45) + "," + item(3, 74) + "]}", "window");
    }

    @Test
    void count() throws Exception {
        collecting(routes, "mode=count&count=3" + STAMPED);
        sendTemps(5);
        nextIs(routes.out, "{'data': [" + item(0, 84) + "," + item(1, 82) + "," + item(2, 45) + "]}", "count");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void mixed() throws Exception {
        collecting(routes, "mode=mixed&count=4&window=2000&target=body.data");
        sendTemps(5);
        nextIs(routes.out, "{'data': [{'temp': 84}, {'temp': 82}, {'temp': 45}, {'temp': 74}]}", "count");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void auto() throws Exception {
        collecting(routes, "mode=auto&parts=body.array&window=2000" + STAMPED);
        for (int i = 0; i < TEMPS.length; i++) {
            sendAt(
                    i / 2,
                    "{'temp': %d, 'array': {'arrayId': 'a1', 'indexOfElement': %d, 'arrayLength': 5, 'includeInJoin': %b}}"
                            .formatted(TEMPS[i], i, i % 2 == 0));
        }
        nextIs(
                routes.out,
                "{'data': [" + item(0, 84) + "," + item(1, 45) + "," + item(2, 67)
                        + "], 'array': {'arrayId': 'a1', 'allElementsIncluded': false, 'arrayLength': 3}}",
                "parts");
    }

    @Test
    void propertyChange() throws Exception {
        collecting(
                routes,
                "mode=propertyChange&changeOn=body.status&includeChange=true&source=body.temp&window=2000" + STAMPED);
        for (int i = 0; i < 3; i++) {
            sendAt(i, "{'temp': " + TEMPS[i] + ", 'status': 'running'}");
        }
        sendAt(2, "{'status': 'stopped'}");
        sendAt(3, "{'temp': 67, 'status': 'stopped'}");
        sendAt(4, "{'temp': 55, 'status': 'error'}");
        nextIs(
                routes.out,
                "{'data': [" + item(0, 84) + "," + item(1, 82) + "," + item(2, 45) + "], 'status': 'stopped'}",
                "change");
        nextIs(routes.out, "{'data': [" + item(3, 67) + "," + item(4, 55) + "], 'status': 'error'}", "change");
    }

    @Test
    void summary() throws Exception {
        rejoining(
                routes,
                "mode=auto&combine=summary&target=body.data",
                r -> r.from("direct:in")
                        .split(r.body())
                        .filter(r.simple("${body[result]} == 'c'"))
                        .throwException(new IllegalStateException("no good"))
                        .end()
                        .to("collect:x"));
        routes.trySend("direct:in", json("[{'result': 'a'}, {'result': 'b'}, {'result': 'c'}]"));
        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody())
                .isEqualTo(json("""
                {'data': {
                  'summary': [
                    {'index': 0, 'status': 'ok', 'record': {'result': 'a'}, 'iterationPath': '0'},
                    {'index': 1, 'status': 'ok', 'record': {'result': 'b'}, 'iterationPath': '1'},
                    {'index': 2, 'status': 'error', 'record': {'error': 'no good'}, 'iterationPath': '2'}],
                  '_iterating': false,
                  'mergeInfo': {'level': 0, 'groupKey': '%s', 'totalItems': 3}}}
                """.formatted(setOf(joined).getId())));
    }

    private void sendTemps(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            sendAt(i, "{'temp': " + TEMPS[i] + "}");
        }
    }

    private void sendAt(int time, String body) throws Exception {
        moveTo(TIMES.get(time));
        routes.send("direct:in", json(body));
    }

    private void moveTo(String time) {
        Instant next = Instant.parse("2018-09-26T12:" + time + "Z");
        routes.advance(Duration.between(now, next));
        now = next;
    }

    private static String item(int time, int temp) {
        return "{'timestamp': '2018-09-26T12:" + TIMES.get(time) + "Z', 'temp': " + temp + "}";
    }
}
