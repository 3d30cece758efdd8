package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A time that a deployment adds also ends the sets that were open, and would have waited for ever. */
class AddedTimeoutTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            H2         | wires=a,b          | wires=a,b&timeout=1&onTimeout=partial  | timeout
            POSTGRESQL | wires=a,b          | wires=a,b&deadline=1&onTimeout=partial | timeout
            MARIADB    | mode=count&count=5 | mode=mixed&count=5&window=1            | window
            H2         | mode=manual        | mode=time&window=100                   | window
            """)
    void inADatabase(Db db, String before, String after, String completedBy) throws Exception {
        String url = db.create();
        Routes old = nodes.start(url, "collect:x?correlate=header.id&" + before);
        old.send(before.contains("wires") ? "collect:x?wire=a" : "collect:x", "order", "id", 1);
        old.close();

        Exchange sent =
                nodes.start(url, "collect:x?correlate=header.id&" + after).out.next();

        assertThat(sent.getMessage().getBody(String.class)).contains("order");
        assertThat(Sink.setOf(sent).getCompletedBy()).isEqualTo(completedBy);
    }

    @ParameterizedTest
    @CsvSource({"timeout", "deadline"})
    void inMemory(String option) throws Exception {
        String uri = "collect:x?wires=a,b&correlate=header.id";
        Routes node = nodes.create(null).frozen();
        node.start(routes -> routes.from(uri).routeId("x").process(node.out));
        node.send("collect:x?wire=a", "order", "id", 1);
        node.advance(Duration.ofMinutes(40));

        node.start(routes -> routes.from(uri + "&onTimeout=partial&" + option + "=1h")
                .routeId("x")
                .process(node.out));
        assertThat(node.collector("x").openSets()).isOne();
        node.advance(Duration.ofMinutes(20));

        assertThat(node.out.nextSet().getCompletedBy()).isEqualTo("timeout");
    }
}
