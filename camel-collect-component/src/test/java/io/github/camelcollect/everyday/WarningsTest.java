package io.github.camelcollect.everyday;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is logged, how often, and that no body is. */
class WarningsTest {
    private static final String BODY = "confidential";

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final PrintStream console = System.err;

    @BeforeEach
    void listen() {
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    void noBodyIsLogged() {
        System.setErr(console);
        assertThat(log.toString(UTF_8)).doesNotContain(BODY);
    }

    private List<String> warnings() {
        routes.context.stop();
        return log.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("WARN") && line.contains("collect:x"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "combine=object&keyBy=header.name, 1, keyBy",
        "combine=object&keyBy=header.topic, 1, keyBy",
        "combine=object, 0, ''",
        "reduce=$A + payload&initial=0, 3, wire 'a'",
        "reduce=$number(payload)&initial=0, 3, wire 'a'"
    })
    void threeRoundsOfText(String options, int times, String words) throws Exception {
        routes.start(
                r -> r.from("collect:x?correlate=none&wires=a,b&" + options).process(routes.out));
        for (int round = 0; round < 3; round++) {
            routes.send("collect:x?wire=a", BODY);
            routes.send("collect:x?wire=b", BODY);
        }

        assertThat(warnings()).hasSize(times).allMatch(line -> line.contains(words));
    }

    @ParameterizedTest
    @CsvSource({"direct:unhandled, 1", "direct:handled, 0", "direct:caught, 0"})
    void aStrategysErrorIsLoggedUnlessSomethingHandlesIt(String start, int times) throws Exception {
        routes.start(r -> {
            r.from("direct:unhandled").multicast(Collect.merged()).to("direct:page");
            r.from("direct:handled")
                    .onException(CollectException.class)
                    .handled(true)
                    .end()
                    .multicast(Collect.merged())
                    .to("direct:page");
            r.from("direct:caught").doTry().to("direct:unhandled").doCatch(CollectException.class);
            r.from("direct:page").setBody(r.constant("<html>" + BODY));
        });

        routes.trySend(start, null);

        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("wire 'page'")))
                .hasSize(times);
    }

    @Test
    void aValueThatIsLeftOutIsWarnedOf() throws Exception {
        routes.start(r -> r.from("collect:x?correlate=none&wires=a,b&combine=object&keyBy=header.k")
                .process(routes.out));
        routes.send("collect:x?wire=a", Map.of(), "k", 1);
        routes.send("collect:x?wire=b", List.of(BODY), "k", 1);

        assertThat(warnings()).singleElement().asString().contains("left out wire 'a'");
    }

    @Test
    void aRepeatThatDistinctByReplacesIsNoWarning() throws Exception {
        routes.start(r -> r.from("collect:x?count=2&distinctBy=body").process(routes.out));
        routes.send("collect:x?each=body", List.of("a", "a", "b"));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertThat(warnings()).isEmpty();
    }

    @Test
    void strayMessagesAreWarnedOfOnce() throws Exception {
        routes.start(r -> r.from("collect:x?correlate=none&wires=a").process(routes.out));
        for (int round = 0; round < 3; round++) {
            routes.send("collect:x", BODY);
            routes.send("collect:x?wire=a", BODY);
        }

        assertThat(warnings()).singleElement().asString().contains("no wire");
    }

    @Test
    void aPartialSetNamesWhatNeverCame() throws Exception {
        routes.start(r -> r.from("collect:x?correlate=none&wires=a,late&timeout=1s&onTimeout=partial")
                .process(routes.out));
        routes.send("collect:x?wire=a", BODY);
        routes.advance(Duration.ofSeconds(2));
        routes.out.next();

        assertThat(warnings()).singleElement().asString().contains("late");
    }

    @Test
    void eachFailureNamesItsWireOnce() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a")
                    .routeId("a")
                    .setVariable("errorInfo", r.constant("refused"))
                    .to("collect:x");
            r.from("direct:b")
                    .routeId("b")
                    .throwException(new IllegalStateException("down"))
                    .to("collect:x");
            r.from("collect:x?onFail=collect").process(routes.out);
        });
        routes.trySend("direct:start", BODY);

        assertThat(warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("'a'", "refused"),
                        second -> assertThat(second).contains("'b'", "down"));
    }

    @Test
    void aHandlersSendThatFillsNoSlotSaysWhy() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("collect:x"));
            r.from("direct:a").to("collect:x").throwException(new IllegalStateException("down"));
            r.from("collect:x").process(routes.out);
        });
        routes.send("direct:a", BODY);

        assertThat(warnings()).singleElement().asString().contains("an error handler's send", "down", "late");
    }

    @Test
    void aClashAReplacementAndBrokenJsonAreToldWithoutTheirValues() throws Exception {
        routes.start(r -> r.from("collect:x?correlate=none&wires=a,b&combine=merged&onClash=fail")
                .process(routes.out));
        routes.send("collect:x?wire=a", Map.of("f", BODY));
        routes.send("collect:x?wire=a", Map.of("f", BODY));
        assertThat(routes.trySend("collect:x?wire=b", "{\"f\": " + BODY + "}").getException())
                .hasMessageNotContaining(BODY);
        routes.send("collect:x?wire=b", Map.of("f", BODY + 2));

        assertThat(warnings()).hasSize(2);
    }
}
