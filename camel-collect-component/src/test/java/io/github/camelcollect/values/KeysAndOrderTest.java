package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, flags and times as people really write them. */
class KeysAndOrderTest {
    private static final List<Object> FORTY_TWO =
            List.of(42, "42\r", " 42", "\uFEFF42", "\uFEFF 42\r\n".getBytes(UTF_8), "\t42\u00A0");

    @RegisterExtension
    final Routes routes = new Routes();

    private void start(String options) throws Exception {
        routes.withDatabase().start(r -> {
            r.onException(Exception.class).handled(true).process(routes.errors);
            r.from("collect:x?" + options).process(routes.out);
        });
    }

    /** Sends the bodies 0, 1, 2 and so on, each with its value as the header {@code k}. */
    private void sendEach(List<?> values) {
        for (int i = 0; i < values.size(); i++) {
            routes.send("collect:x", i, "k", values.get(i), "t", "a ");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode=count&count=6&correlate=header.k                 | [0, 1, 2, 3, 4, 5]
            mode=count&count=6&correlate=header.k&dataSource=#db  | [0, 1, 2, 3, 4, 5]
            mode=count&count=6&correlate=header.t,header.k        | [0, 1, 2, 3, 4, 5]
            mode=count&count=6&combine=groups&keyBy=header.k      | {42=[0, 1, 2, 3, 4, 5]}
            mode=propertyChange&changeOn=header.k&maxSetSize=6    | [0, 1, 2, 3, 4, 5]
            mode=manual&distinctBy=header.k&completionPredicate=${body} == 5 | [5]
            """)
    void keysMeetWhateverIsAroundThem(String options, String result) throws Exception {
        start(options);
        sendEach(FORTY_TWO);
        assertThat(routes.out.nextBody()).hasToString(result);
    }

    @Test
    void aBlankKeyIsNoKey() throws Exception {
        start("mode=count&count=1&correlate=header.k");
        assertThat(routes.trySend("collect:x", 1, "k", " \r").getException()).hasMessageContaining("no key");
    }

    @Test
    void binaryKeysStayApart() throws Exception {
        start("mode=count&count=1&correlate=header.k");
        Set<String> keys = new HashSet<>();
        for (int id = 0; id < 40; id++) {
            routes.send("collect:x", id, "k", ByteBuffer.allocate(4).putInt(id).array());
            keys.add(routes.out.nextSet().getKey());
        }
        assertThat(keys).hasSize(40);
    }

    @Test
    void aChangeOfAnyFieldEndsTheSet() throws Exception {
        start("mode=propertyChange&changeOn=header.k,header.name");
        routes.send("collect:x", 0, "k", 1, "name", "a");
        routes.send("collect:x", 1, "k", 1, "name", "a");
        routes.send("collect:x", 2, "k", 1, "name", "b");
        routes.send("collect:x", 3, "k", 2, "name", "b");
        routes.send("collect:x", 4, "k", 2);
        routes.send("collect:x", 5, "k", 2);
        routes.send("collect:x", 6, "name", 2);
        for (String set : List.of("[0, 1]", "[2]", "[3]", "[4, 5]")) {
            assertThat(routes.out.nextBody()).hasToString(set);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"header.k"})
    void wordsForNoDoNotEndABatch(String predicate) throws Exception {
        start("mode=manual&completionPredicate=" + predicate);
        sendEach(List.of("no", "NO\r", "n", "off", "False", "0.0", 0, List.of(), Map.of(), "yes"));
        assertThat(routes.out.nextSet().getSize()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            descending=false               | [3, 7, 2, 1, 6, 5, 0, 4]
            descending=true                | [5, 6, 1, 2, 7, 3, 0, 4]
            descending=true&dataSource=#db | [5, 6, 1, 2, 7, 3, 0, 4]
            """)
    void timesSortAsTimesAndBlanksGoLast(String options, String order) throws Exception {
        start("mode=count&count=8&sortBy=header.k&" + options);
        sendEach(List.of(
                " ",
                "2026-01-01T10:00:00.500Z",
                "2026-01-01T10:00:00Z",
                "2026-01-01T11:30:00+0200",
                "",
                "2026-01-01 06:00-05:00\r",
                Instant.parse("2026-01-01T10:30:00Z"),
                LocalDateTime.parse("2026-01-01T09:45")));
        assertThat(routes.out.nextBody()).hasToString(order);
    }
}
