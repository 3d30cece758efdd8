package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each Node-RED row in migrating.md. One with no mode gets batches of two. */
class FromNodeRedTest {
    /**
     * By how a row begins: the input, and the bodies that come out. {@code a=1} is the payload 1 on the wire and topic
     * {@code a}, and a list with no topic is split.
     */
    private static final List<String[]> CASES =
            """
            Automatic                  | [1,2,3]                   | [1, 2, 3]
            Use existing               | b=2 a=1                   | [1, 2]
            Combine each (             | a=1 b=2                   | [a, b]
            Combine each complete      | a=1 b=2                   | [{body=1, headers={topic=a}}, {body=2, headers={topic=b}}]
            To create an Array         | a=1 a=2                   | [1, 2]
            A String                   | a=1 a=2                   | 1\\n2
            A Buffer                   | a="x" a="y"               | x\\r\\ny
            A key/value                | a=1 b=2                   | {a=1, b=2}
            A merged                   | a={"x":1} a={"y":2}       | {x=1, y=2}
            After a number             | a=1 a=2 a=3 a=4           | [1, 2]; [3, 4]
            The same                   | a=1 a=2 b=3               | {a=2, b=3}
            And every                  | a=1 b=2 a=3               | {a=1, b=2}; {a=3, b=2}
            After a timeout            | a=1 wait a=2 wait a=3     | [1, 2]
            `msg.restartTimeout`       | a=1 wait a=2 wait a=3 wait wait | [1, 2, 3]
            `msg.complete`             | a=1 a=2 a=9               | [1, 2, 9]
            `msg.reset`                | a=1 reset a=2 a=3         | [2, 3]
            Reduce sequence            | a=1 a=3                   | 4
            Fix-up                     | a=1 a=3                   | 2
            Evaluate in reverse        | a=1 a=3                   | 31
            Group by number            | a=1 a=2 a=3 a=4           | [1, 2, 3]
            Overlap                    | a=1 a=2 a=3 a=4           | [1, 2, 3]; [2, 3, 4]
            Also end                   | [1,2,3,4]                 | [1, 2, 3]; [4]
            Group by time              | a=1 wait a=2 wait         | [1, 2]
            Send an empty              | wait wait                 | []
            Concatenate                | b=[3] b=[5] a=[1,2] a=[4] | [1, 2, 3]; [4, 5]
            """.lines().map(line -> line.split(" *\\| ")).toList();

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    static List<Row> rows() throws IOException {
        return Row.under("Node-RED");
    }

    @ParameterizedTest
    @MethodSource("rows")
    void aRowDoesWhatItsOptionDoesInNodeRed(Row row) throws Exception {
        String[] inputAndResult = CASES.stream()
                .filter(cells -> row.theirs().startsWith(cells[0]))
                .findFirst()
                .orElseThrow();
        boolean onSend = row.ours().startsWith("action=");
        routes.start(r -> {
            if (inputAndResult[1].startsWith("[")) {
                r.from("direct:split").split(r.body()).to("collect:x");
            } else {
                r.from("direct:a").routeId("a").to("collect:x");
                r.from("direct:b").routeId("b").to("collect:x");
            }
            String options = onSend ? "" : row.ours();
            r.from("collect:x?" + (row.hasMode() ? options : "mode=count&count=2" + (onSend ? "" : "&" + options)))
                    .process(routes.out);
        });

        for (String step : inputAndResult[1].split(" ", -1)) {
            take(step, row);
        }

        for (String expected : inputAndResult[2].split("; ", -1)) {
            Object body = routes.out.nextBody();
            assertThat(body instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : body)
                    .as("%s", row)
                    .hasToString(expected.translateEscapes());
        }
        assertThat(routes.out.size()).as("further bodies").isZero();
    }

    private void take(String step, Row row) throws IOException {
        if (step.equals("wait")) {
            routes.advance(Duration.ofMillis(250));
        } else if (step.equals("reset")) {
            routes.send("collect:x?" + row.ours(), null);
        } else if (step.startsWith("[")) {
            routes.send("direct:split", Cue.JSON.readValue(step, Object.class));
        } else {
            String topic = step.substring(0, 1);
            Object payload = Cue.JSON.readValue(step.substring(2), Object.class);
            if (row.ours().contains("header.parts")) {
                routes.send(
                        "direct:" + topic, payload, "parts", Map.of("id", "s", "index", (int) payload - 1, "count", 2));
            } else if (payload.equals(9)) {
                routes.send("direct:" + topic, payload, "complete", true);
            } else {
                routes.send("direct:" + topic, payload, "topic", topic);
            }
        }
    }
}
