package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Exchange;
import org.h2.jdbcx.JdbcDataSource;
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
    @ValueSource(strings = {"header.k", "${header.k}"})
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            header.n,header.id                 | [3, 1, 2, 0, 4]
            header.n,header.id&dataSource=#db  | [3, 1, 2, 0, 4]
            ${header.n},${header.id}           | [3, 1, 2, 0, 4]
            header.n,header.id&descending=true | [0, 1, 3, 2, 4]
            """)
    void laterFieldsOfSortByBreakTies(String options, String order) throws Exception {
        start("mode=count&count=5&sortBy=" + options);
        routes.send("collect:x", 0, "n", 10, "id", 1);
        routes.send("collect:x", 1, "n", 9, "id", "10");
        routes.send("collect:x", 2, "n", 9);
        routes.send("collect:x", 3, "n", "9", "id", 2);
        routes.send("collect:x", 4, "id", 0);
        assertThat(routes.out.nextBody()).hasToString(order);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            header.K2                | header.K2
            header.k,header.K2       | header.K2
            ${header.K2}             | ${header.K2}
            header.K2&dataSource=#db | header.K2
            """)
    void aFieldOfSortByThatNoMessageHasIsAnError(String sortBy, String named) throws Exception {
        start("mode=count&count=2&sortBy=" + sortBy);
        sendEach(List.of(2, 1));
        assertThat(Sink.caughtBy(routes.errors.next()))
                .isInstanceOf(CombineException.class)
                .hasMessageContaining("sortBy finds nothing at " + named);
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aFieldThatIsNullOrBlankInEveryMessageIsFound() throws Exception {
        start("mode=count&count=2&sortBy=header.k");
        sendEach(Arrays.asList(null, null, "", " "));
        assertThat(routes.out.nextBody()).hasToString("[0, 1]");
        assertThat(routes.out.nextBody()).hasToString("[2, 3]");
    }

    @Test
    void aMessageThatLacksAFieldOfKeyByHasNoKey() throws Exception {
        start("mode=count&count=4&combine=groups&keyBy=header.t,header.k");
        sendEach(Arrays.asList(1, 2, "1", null));
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a,1", List.of(0, 2), "a,2", List.of(1), "", List.of(3)));
    }

    @Test
    void recordsMatchWhateverIsAroundTheirKeys() throws Exception {
        routes.start(r -> r.from("direct:in")
                .split(r.body(), Collect.keyMatch("id").join(Collect.Join.SEMI))
                .log("${body}"));
        List<?> left = List.of(Map.of("id", "\uFEFF42"));
        Exchange out = routes.send("direct:in", List.of(left, List.of(Map.of("id", "42\r"))));
        assertThat(out.getMessage().getBody()).isEqualTo(left);
    }

    @Test
    void strategiesTakeSeveralFieldsToo() throws Exception {
        routes.start(r -> r.from("direct:in")
                .aggregate(
                        r.constant(1),
                        Collect.groups("header.a,header.b")
                                .sortBy("header.b,body")
                                .propertyChange("header.a,header.c"))
                .process(routes.out));
        routes.send("direct:in", 3, "a", "x", "b", 2, "c", 1);
        routes.send("direct:in", 2, "a", "x", "b", 1, "c", 1);
        routes.send("direct:in", 1, "a", "x", "b", 2, "c", 1);
        routes.send("direct:in", 0, "a", "x", "b", 2, "c", 2);
        assertThat(routes.out.nextBody()).hasToString("{x,1=[2], x,2=[1, 3]}");
    }

    @Test
    void aStrategyReportsASortByThatFindsNothing() throws Exception {
        routes.start(r -> r.from("direct:in")
                .split(r.body(), Collect.array().sortBy("body.Price"))
                .log("${body}"));
        assertThat(routes.trySend("direct:in", List.of(Map.of("price", 1))).getException())
                .hasMessageContaining("sortBy finds nothing at body.Price");
    }

    @ParameterizedTest
    @CsvSource({"''", "&dataSource=#times"})
    void timesWithoutADateSortAsTimes(String store) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:times");
        routes.context.getRegistry().bind("times", database);
        routes.start(r -> r.from("collect:x?count=7&sortBy=header.at" + store).process(routes.out));
        List<Object> times = List.of(
                "00:30+02:00",
                "10:00:00+02:00",
                LocalTime.of(9, 0),
                "10:00:00Z",
                "10:00:00.5Z",
                OffsetTime.parse("06:00-05:00"),
                "11:30");

        for (int place : List.of(4, 6, 1, 3, 5, 0, 2)) {
            routes.send("collect:x", place, "at", times.get(place));
        }

        assertThat(routes.out.nextBody()).isEqualTo(List.of(0, 1, 2, 3, 4, 5, 6));
    }
}
