package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Where the windows that go by arrival begin and end. */
class WindowBoundsTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    private void start(String options) throws Exception {
        routes.start(r -> r.from("collect:x?" + options).process(routes.out));
    }

    private String nextWindow() throws InterruptedException {
        CollectedSet set = routes.out.nextSet();
        return set.getWindowStart() + " " + set.getWindowEnd();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            window=1m                               | 2026-01-01T00:00:07Z | 2026-01-01T00:00:07Z 2026-01-01T00:01:07Z
            window=1m&alignWindow=true              | 2026-01-01T00:00:07Z | 2026-01-01T00:00:00Z 2026-01-01T00:01:00Z
            window=1m&slide=10s&alignWindow=true    | 2026-01-01T00:01:07Z | 2026-01-01T00:00:10Z 2026-01-01T00:01:10Z
            window=1h&timeZone=asia/kolkata         | 2026-01-01T00:00:07Z | 2025-12-31T23:30:00Z 2026-01-01T00:30:00Z
            window=1d&timeZone=+02:00               | 2026-01-01T00:00:07Z | 2025-12-31T22:00:00Z 2026-01-01T22:00:00Z
            window=1d&timeZone=Europe/Oslo          | 2026-03-29T12:00:00Z | 2026-03-28T23:00:00Z 2026-03-29T22:00:00Z
            window=1d&timeZone=Europe/Oslo          | 2026-10-24T22:00:00Z | 2026-10-24T22:00:00Z 2026-10-25T23:00:00Z
            window=1h&timeZone=Europe/Oslo          | 2026-10-25T00:30:00Z | 2026-10-25T00:00:00Z 2026-10-25T01:00:00Z
            window=1h&timeZone=Europe/Oslo          | 2026-10-25T01:30:00Z | 2026-10-25T01:00:00Z 2026-10-25T02:00:00Z
            window=2h&timeZone=Europe/Oslo          | 2026-10-25T01:30:00Z | 2026-10-25T00:00:00Z 2026-10-25T03:00:00Z
            window=2h&timeZone=Europe/Oslo          | 2026-03-29T01:00:00Z | 2026-03-29T01:00:00Z 2026-03-29T02:00:00Z
            window=2d&slide=1d&timeZone=Europe/Oslo | 2026-03-30T12:00:00Z | 2026-03-28T23:00:00Z 2026-03-30T22:00:00Z
            window=1d&timeZone=America/Havana       | 2026-11-01T05:30:00Z | 2026-11-01T04:00:00Z 2026-11-02T05:00:00Z
            window=1d&timeZone=America/Havana       | 2026-03-08T12:00:00Z | 2026-03-08T05:00:00Z 2026-03-09T04:00:00Z
            count=1                                 | 2026-01-01T00:00:07Z | null null
            """)
    void aSetKnowsItsWindow(String options, Instant now, String window) throws Exception {
        routes.frozenAt(now);
        start(options);
        routes.send("collect:x", "a");
        routes.advance(Duration.ofDays(2));
        assertThat(nextWindow()).isEqualTo(window);
    }

    @Test
    void aSessionRunsFromItsFirstMessageToItsLast() throws Exception {
        routes.frozen();
        start("mode=manual&timeout=1m");
        routes.send("collect:x", "a");
        routes.advance(Duration.ofSeconds(20));
        routes.send("collect:x", "b");
        routes.advance(Duration.ofHours(1));
        assertThat(nextWindow()).isEqualTo("2026-01-01T00:00:00Z 2026-01-01T00:00:20Z");
    }

    @Test
    void theBoundsAreIsoTextInJsonAndCanBeReadByPathsAndSimple() throws Exception {
        routes.frozen().start(r -> {
            r.from("collect:x?window=1m")
                    .process(routes.out)
                    .setBody(r.simple("${variable.collect.windowEnd}"))
                    .to("collect:y");
            r.from("collect:y?count=1&combine=object&keyBy=variable.collect.windowStart")
                    .process(routes.out);
        });
        routes.send("collect:x", "a");
        routes.advance(Duration.ofMinutes(1));
        CollectedSet set = routes.out.nextSet();
        String bounds = "\"windowStart\":\"2026-01-01T00:00:00Z\",\"windowEnd\":\"2026-01-01T00:01:00Z\"";
        assertThat(new ObjectMapper().writeValueAsString(set)).contains(bounds);
        assertThat(new JsonMapper().writeValueAsString(set)).contains(bounds);
        assertThat(routes.out.nextBody()).hasToString("{2026-01-01T00:00:00Z=2026-01-01T00:01:00Z}");
    }

    @Test
    void nodesThatStartApartCutTheSameWindows() throws Exception {
        String options = "window=300ms&dataSource=#db";
        start(options);
        try (Routes other = new Routes()) {
            other.context.getRegistry().bind("db", routes.context.getRegistry().lookupByName("db"));
            other.start(r -> r.from("collect:x?" + options).process(routes.out));
            for (Routes node : List.of(routes, other, routes)) {
                node.send("collect:x", "a");
                CollectedSet set = routes.out.nextSet();
                assertThat(set.getWindowStart().toEpochMilli() % 300).isZero();
                assertThat(set.getWindowEnd()).isEqualTo(set.getWindowStart().plusMillis(300));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "window=1M, ambiguous",
        "window=1d&slide=1M, ambiguous",
        "window=1d&timeZone=Oslo, Europe/Oslo",
        "count=2&timeZone=UTC, not used"
    })
    void whatIsUnclearIsRefused(String options, String why) {
        assertThatThrownBy(() -> start(options)).hasStackTraceContaining(why);
    }

    /** Each piece would have the same start, so a table that goes by that would keep only the last. */
    @Test
    void theComponentsTimeoutDoesNotCutAWindow() throws Exception {
        routes.frozen().component().getConfiguration().setTimeout("1s");
        start("window=1m");

        routes.send("collect:x", 1);
        routes.advance(Duration.ofSeconds(5));
        routes.send("collect:x", 2);
        routes.advance(Duration.ofMinutes(1));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
    }
}
