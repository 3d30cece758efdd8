package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatsTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> r.from("collect:x?combine=stats&" + options).process(routes.out));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db", "&keep=none"})
    void numbersInAnyFormAddUpExactly(String store) throws Exception {
        start("count=8" + store);
        List.of(0.1, 0.2f, "\uFEFF 0.30\r\n", "1e2".getBytes(StandardCharsets.UTF_8), -7, Long.MAX_VALUE)
                .forEach(value -> routes.send("collect:x", value));
        routes.send("collect:x", new BigDecimal("6.400"));
        routes.send("collect:x", 0.000001);
        assertThat(routes.out.nextBody())
                .hasToString("{count=8, sum=9223372036854775907.000001, min=-7, max=9223372036854775807,"
                        + " avg=1152921504606846988.375000125}");
    }

    @InBothStores
    void aValueThatIsNoNumberFailsItsOwnSend(String store) throws Exception {
        start("count=3" + store);
        routes.send("collect:x", 10);
        for (Object bad : Arrays.asList("1,5", "", null, Double.NaN, true, Map.of("a", 1), List.of(1), "1e999999")) {
            assertThat(routes.trySend("collect:x", bad).getException()).hasMessageContaining("needs a finite number");
        }
        routes.send("collect:x?each=body", "[0, \"0.0\"]");
        assertThat(routes.out.nextBody())
                .hasToString("{count=3, sum=10, min=0, max=10, avg=3.333333333333333333333333333333333}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&keep=none"})
    void anEmptyWindowHasNoMean(String keep) throws Exception {
        start("window=1s&sendEmpty=true" + keep);
        routes.advance(Duration.ofSeconds(1));
        assertThat(routes.out.nextBody()).hasToString("{count=0, sum=0, min=null, max=null, avg=null}");
    }

    @Test
    void itIsAStrategyToo() throws Exception {
        routes.start(r -> {
            r.from("direct:split")
                    .split(r.body(), Collect.stats())
                    .log("a part")
                    .end()
                    .process(routes.out);
            r.from("direct:one")
                    .aggregate(r.constant(1), Collect.stats())
                    .completionSize(2)
                    .process(routes.out);
        });
        routes.send("direct:split", "0.1,0.2");
        routes.send("direct:one", 0.1);
        routes.send("direct:one", "0.2");
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .extracting(Object::toString)
                .containsOnly("{count=2, sum=0.3, min=0.1, max=0.2, avg=0.15}");
    }
}
