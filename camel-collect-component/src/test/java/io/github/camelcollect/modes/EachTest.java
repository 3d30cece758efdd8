package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultExchange;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {false, true})
class EachTest {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    @RegisterExtension
    final Routes routes = new Routes();

    private final boolean stored;

    EachTest(boolean stored) {
        this.stored = stored;
    }

    private void start(String options) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:each" + DATABASES.incrementAndGet());
        routes.context.getRegistry().bind("db", database);
        routes.start(r -> {
            if (!options.contains("mode=")) {
                r.from("direct:orders").routeId("order").to("collect:x?each=body");
                r.from("direct:payments").routeId("payment").to("collect:x?each=body");
            }
            r.from("collect:x?" + options + (stored ? "&dataSource=#db" : "")).process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
    }

    private static List<Map<String, Object>> rows(Object... ids) {
        return Stream.of(ids)
                .map(id -> id == null ? Map.<String, Object>of() : Map.of("id", id))
                .toList();
    }

    static Stream<Object> lists() {
        return Stream.of(
                List.of(1, 2, 3),
                new LinkedHashSet<>(List.of(1, 2, 3)),
                (Object) new int[] {1, 2, 3},
                "[1, 2, 3]",
                "\uFEFF[1,\r\n2, 3]".getBytes(StandardCharsets.UTF_8),
                new ByteArrayInputStream("[1,2,3]".getBytes(StandardCharsets.UTF_8)),
                List.of(1, 2, 3).iterator(),
                new ObjectMapper().createArrayNode().add(1).add(2).add(3));
    }

    @ParameterizedTest
    @MethodSource("lists")
    void eachItemIsAMessageWithTheSendersHeaders(Object list) throws Exception {
        start("mode=count&count=2");

        routes.send("collect:x?each=body", list, "tenant", "acme");
        routes.send("collect:x?each=body.rows", "{\"rows\": [4]}", "tenant", "other");
        routes.send("collect:x?each=body", List.of());

        Message first = routes.out.next().getMessage();
        assertThat(first.getBody()).isEqualTo(List.of(1, 2));
        assertThat(first.getHeaders()).isEqualTo(Map.of("tenant", "acme"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(3, 4));
    }

    @Test
    void theSenderTakesItsSetsThroughTheRouteInOrderAndKeepsItsList() throws Exception {
        start("mode=count&count=1&combine=first");
        List<Map<String, Object>> list = IntStream.range(0, 3000)
                .mapToObj(n -> (Map<String, Object>) new HashMap<String, Object>(Map.of("n", n)))
                .toList();

        Exchange sender = routes.send("collect:x?each=body", list);
        list.forEach(Map::clear);

        assertThat(sender.getMessage().getBody()).isSameAs(list);
        assertThat(routes.out.size()).isEqualTo(3000);
        for (int n = 0; n < 3000; n++) {
            assertThat(routes.out.nextBody()).isEqualTo(Map.of("n", n));
        }
    }

    @Test
    void anExchangeOrAMessageBringsItsOwnHeaders() throws Exception {
        start("mode=count&count=2&correlate=${header.key}");
        List<Object> items = new ArrayList<>();
        for (String key : List.of("a", "b", "b", "a")) {
            Exchange item = new DefaultExchange(routes.context);
            item.getMessage().setBody(items.size());
            item.getMessage().setHeader("key", key);
            items.add(key.equals("a") ? item : item.getMessage());
        }

        routes.send("collect:x?each=body", items, "key", "the sender's", "other", 1);

        Message first = routes.out.next().getMessage();
        assertThat(first.getBody()).isEqualTo(List.of(1, 2));
        assertThat(first.getHeaders()).isEqualTo(Map.of("key", "b"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(0, 3));
    }

    @Test
    void listsAreJoinedByKey() throws Exception {
        start("correlate=body.id&source=body.id&target=body");

        routes.send("direct:orders", rows(1, 2, 2, 3));
        routes.send("direct:payments", rows(1, 2, 2));

        assertThat(routes.out.size()).isEqualTo(3);
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of(1, 1), List.of(2, 2), List.of(2, 2));
        assertThat(routes.collector("x").openSets()).isOne();
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("", rows(1, 2, null, 4), "has no key"),
                Arguments.of("&onDuplicate=fail", rows(1, 2, 2, 4), "onDuplicate=fail"),
                Arguments.of("&rememberFor=1h", rows(1, 2, 1, 4), "late"),
                Arguments.of("&maxOpenSets=1", rows(1, 2, 3, 2), "maxOpenSets"),
                Arguments.of("&maxSetSize=1", rows(1, 2, 2, 4), "maxSetSize"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void anItemThatIsRefusedFailsTheSendAndNothingIsAdded(String options, Object payments, String cause)
            throws Exception {
        start("correlate=body.id" + options);
        routes.send("direct:orders", rows(1));
        long held = routes.collectors().budget().held();

        assertThat(routes.trySend("direct:payments", payments).getException())
                .hasMessageContainingAll("the item at index 2", cause);

        assertThat(routes.out.size()).isZero();
        assertThat(routes.collector("x").openSets()).isOne();
        assertThat(routes.collectors().budget().held()).isEqualTo(held);
        routes.send("direct:payments", rows(1));
        assertThat(routes.out.nextBody()).isEqualTo(rows(1, 1));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void withADiscardUriOnlyThatItemIsLeftOut(String options, List<?> payments, String cause) throws Exception {
        start("correlate=body.id&discardUri=direct:discards" + options);
        routes.send("direct:orders", rows(1));

        routes.send("direct:payments", payments);

        assertThat(routes.out.nextBody()).isEqualTo(rows(1, 1));
        Exchange discard = routes.discards.next();
        assertThat(discard.getMessage().getBody()).isEqualTo(payments.get(2));
        assertThat(discard.getMessage().getHeader(CollectHeaders.DISCARD_REASON))
                .isEqualTo(cause.equals("late") ? "late" : "refused");
        if (!cause.equals("late")) {
            assertThat(Sink.caughtBy(discard)).hasMessageContainingAll("the item at index 2", cause);
        }
    }

    @Test
    void aBatchThatAFailedListHadFilledIsAsItWas() throws Exception {
        start("mode=count&count=2&maxBytes=5");
        routes.send("collect:x", "a");

        assertThat(routes.trySend("collect:x?each=body", List.of("b", "c", "too long"))
                        .getException())
                .hasMessageContainingAll("index 2", "maxBytes");
        routes.send("collect:x", "d");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "d"));
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @Test
    void anItemThatCannotBeStoredIsRefusedAlone() throws Exception {
        start("mode=count&count=2&discardUri=direct:discards");
        Object unstorable = new Object();

        routes.send("collect:x?each=body", List.of(1, unstorable, 3));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, stored ? 3 : unstorable));
        assertThat(routes.discards.size()).isEqualTo(stored ? 1 : 0);
    }

    @Test
    void listsThatFailDoNotDisturbThoseThatAreSentBesideThem() throws Exception {
        start("mode=count&count=3&maxBytes=10&correlate=body");

        IntStream.range(0, 4)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> {
                            for (int n = 0; n < 30; n++) {
                                routes.trySend(
                                        "collect:x?each=body",
                                        thread == 0 ? List.of("a", "b", "this one is too long") : List.of("b", "a"));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        await().until(() -> routes.out.size() == 60 && routes.collector("x").openSets() == 0);
    }

    @Test
    void partsFromElsewhereComeInListsToo() throws Exception {
        start("mode=auto&correlate=body.file&partIndex=body.n&partCount=body.of&source=body.n&target=body");

        routes.send("collect:x?each=body", "[{\"file\": 1, \"n\": 1}, {\"file\": 1, \"n\": 0, \"of\": 2}]");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(0, 1));
    }

    @ParameterizedTest
    @CsvSource({"body,text (String)", "header.rows,nothing"})
    void whatIsNoListIsRefused(String path, String found) throws Exception {
        start("mode=count&count=1");

        assertThat(routes.trySend("collect:x?each=" + path, "a,b").getException())
                .hasMessageContaining("each=" + path + " finds " + found);
    }

    @Test
    void itIsRefusedForTheSetOfOneRun() {
        assertThatThrownBy(() -> start("combine=array"))
                .hasStackTraceContaining("Option each needs a batch mode or a key");
    }

    @Test
    void jsonThatWouldNotFitInTheHeapIsRefusedBeforeItIsAllRead() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1").process(routes.out));
        String list = "[" + "{\"a\":[]},".repeat((int) (Runtime.getRuntime().maxMemory() / 150)) + "1]";

        assertThat(routes.trySend("collect:x?each=body", list).getException())
                .hasMessageContaining("a third of the heap");
        routes.send("collect:x?each=body", "[1]");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }
}
