package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImpliedModeTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    /** Sends a letter every three seconds from the fourth on, and lists each batch with what ended it. */
    private String batchesOf(String options) throws Exception {
        routes.start(r -> r.from("collect:x?combine=string&" + options).process(routes.out));
        routes.advance(Duration.ofSeconds(1));
        for (String letter : List.of("a", "b", "c", "d", "e")) {
            routes.advance(Duration.ofSeconds(3));
            routes.send("collect:x", letter);
        }
        routes.advance(Duration.ofMinutes(1));
        routes.context.stop();
        List<String> batches = new ArrayList<>();
        while (routes.out.size() > 0) {
            Exchange batch = routes.out.next();
            batches.add(batch.getMessage().getBody() + " " + Sink.setOf(batch).getCompletedBy());
        }
        return String.join(", ", batches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count=2                           | ab count, cd count, e stop
            count=3&slide=2                   | abc count, cde count
            window=10s                        | ab window, cde window
            window=20s&slide=10s              | ab window, abcde window, cde window
            count=3&window=10s                | abc count, de window
            window=10s&timeout=5s             | abcd window, e timeout
            mode=mixed&window=10s&timeout=5s  | abcd window, e timeout
            mode=manual&window=10s&timeout=5s | abcd window, e timeout
            mode=time&window=15s&count=3      | abc count, d window, e window
            """)
    void theOptionsSayWhatEndsABatch(String options, String batches) throws Exception {
        assertThat(batchesOf(options)).isEqualTo(batches);
    }

    @Test
    void aModeOnTheComponentStillApplies() throws Exception {
        routes.component().getConfiguration().setMode("mixed");
        routes.component().getConfiguration().setWindow("5s");
        assertThat(batchesOf("count=3")).isEqualTo("ab window, cd window, e window");
    }

    @ParameterizedTest
    @ValueSource(strings = {"window=10s", "window=10s&timeout=5s"})
    void aCountOnTheComponentCutsNoWindow(String options) throws Exception {
        routes.component().getConfiguration().setCount("1");
        assertThat(batchesOf(options)).startsWith("ab");
    }
}
