package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StickyTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class).handled(true).process(routes.errors);
            r.from("direct:discards").process(routes.discards);
            r.from("direct:customer")
                    .validate(r.body().isNotNull())
                    .to(Collect.to("x").wire("customer").sticky());
            r.from("direct:order").to("collect:x?wire=order");
            r.from("collect:x?combine=string&discardUri=direct:discards&" + options)
                    .process(routes.out);
        });
    }

    /** A letter is a customer record, and a digit an order. */
    private void send(String messages) {
        messages.chars()
                .forEach(one -> routes.send(
                        Character.isDigit(one) ? "direct:order" : "direct:customer", Character.toString(one), "k", 1));
    }

    private void expect(String... bodies) throws InterruptedException {
        for (String body : bodies) {
            assertThat(routes.out.nextBody()).isEqualTo(body);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"correlate=header.k", "correlate=none", "correlate=header.k&dataSource=#db"})
    void eachOrderMeetsTheNewestRecordOnce(String options) throws Exception {
        start(options);
        routes.trySend("direct:customer", null, "k", 1);
        send("123A4BC56D");
        expect("A1", "A2", "A3", "A4", "C5", "C6");
        routes.send("collect:x?action=completeAll", null);
        send("7");
        expect("D7");
        routes.context.stop();
        assertThat(List.of(routes.out.size(), routes.errors.size(), routes.discards.size()))
                .containsOnly(0);
    }

    @InBothStores
    void randomOrdersAndRecordsMeetAsInASimpleModel(String store) throws Exception {
        start("correlate=header.k" + store);
        Random random = new Random(28);
        Map<String, String> records = new HashMap<>();
        Map<String, List<Integer>> waiting = new HashMap<>();
        for (int n = 0; n < 300; n++) {
            String key = "k" + random.nextInt(20);
            List<Integer> orders = waiting.computeIfAbsent(key, unused -> new ArrayList<>());
            if (random.nextInt(4) == 0) {
                records.put(key, key + "v" + n + ":");
                routes.send("direct:customer", records.get(key), "k", key);
            } else {
                orders.add(n);
                routes.send("direct:order", n, "k", key);
            }
            while (records.containsKey(key) && !orders.isEmpty()) {
                expect(records.get(key) + orders.remove(0));
            }
        }
        assertThat(routes.out.size() + routes.discards.size()).isZero();
    }

    @Test
    void aTimeoutEndsWaitingOrdersAndNotTheRecord() throws Exception {
        start("correlate=header.k&timeout=1m&wires=customer,order,payment");
        send("A");
        routes.advance(Duration.ofHours(1));
        send("12");
        routes.advance(Duration.ofSeconds(59));
        send("B");
        assertThat(routes.errors.size()).isZero();
        routes.advance(Duration.ofSeconds(1));
        assertThat(List.of(routes.errors.nextBody(), routes.errors.nextBody())).containsExactly("B1", "B2");
        routes.advance(Duration.ofDays(1));
        send("3");
        routes.send("collect:x?wire=payment", "$", "k", 1);
        expect("B3$");
    }

    @Test
    void aStoredRecordOutlastsTheTimeoutAndARestart() throws Exception {
        String from =
                "collect:x?wires=customer,order&correlate=header.k&combine=string&timeout=100&onTimeout=partial&dataSource=#db";
        JdbcDataSource database = routes.context.getRegistry().lookupByNameAndType("db", JdbcDataSource.class);
        database.setURL(database.getURL() + ";DB_CLOSE_DELAY=-1");
        try (Routes earlier = new Routes()) {
            earlier.context.getRegistry().bind("db", database);
            earlier.start(r -> r.from(from).process(routes.out));
            earlier.send("collect:x?wire=customer&sticky=true", "A", "k", 1);
            earlier.send("collect:x?wire=order", "0", "k", 2);
            expect("0");
        }
        routes.start(r -> r.from(from).process(routes.out));
        routes.send("collect:x?wire=order&each=body", List.of(1, 2), "k", 1);
        expect("A1", "A2");
    }

    @InBothStores
    void aResetForgetsTheRecord(String store) throws Exception {
        start("correlate=header.k" + store);
        send("A1");
        routes.send("collect:x?action=reset", null, "k", 1);
        send("2B");
        expect("A1", "B2");
    }

    @Test
    void aRouteThatChangesTheRecordDoesNotChangeTheNextSet() throws Exception {
        routes.start(r -> r.from("collect:x?wires=a,b&correlate=none")
                .process(exchange -> {
                    List<?> values = exchange.getMessage().getBody(List.class);
                    exchange.getMessage().setBody(values.toString());
                    ((Map<?, ?>) values.get(0)).clear();
                })
                .process(routes.out));
        routes.send("collect:x?wire=a&sticky=true", new HashMap<>(Map.of("n", 1)));
        routes.send("collect:x?wire=b&each=body", List.of(1, 2));
        expect("[{n=1}, 1]", "[{n=1}, 2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | count=2                         | used only by mode=slots
            ''          | timeout=1s                      | a run has only one
            &await=true | correlate=body&timeout=1s       | could wait for ever
            ''          | correlate=body&rememberFor=1m   | Set rememberFor=0
            """)
    void whatCannotWorkIsRefused(String send, String from, String why) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:a").to("collect:x?sticky=true" + send);
                    r.from("collect:x?" + from).process(routes.out);
                }))
                .hasStackTraceContaining(why);
    }
}
