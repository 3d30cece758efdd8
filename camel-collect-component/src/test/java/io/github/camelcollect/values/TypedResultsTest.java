package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Variable;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

public class TypedResultsTest {
    private static final String HERE = TypedResultsTest.class.getName() + "$";
    private static final Order TEA = new Order(1, new BigDecimal("1.10"), LocalDate.of(2026, 1, 2));
    private static final String TEA_JSON = "{\"id\": 1, \"price\": 1.10, \"day\": \"2026-01-02\", \"unknown\": true}";

    @RegisterExtension
    final Routes routes = new Routes();

    public record Order(int id, BigDecimal price, LocalDate day) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Form(String name, int age, byte[] scan, BigDecimal price) {}

    public record Sale(Order order, int paid) {}

    public static final class Till {
        public String close(CollectedSet set) {
            return set.get("order", Order.class).price() + "/" + set.get("paid", int.class);
        }

        public int count(List<Object> items, @Variable("collect") CollectedSet set) {
            return items.size() + set.getSize();
        }
    }

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CombineException.class).handled(true).process(routes.errors);
            r.from("collect:x?" + (options.contains("correlate") ? "" : "correlate=none&") + options.replace("~", HERE))
                    .process(routes.out);
        });
    }

    static Stream<Arguments> conversions() {
        return Stream.of(
                Arguments.of("itemType=~Order", List.of(TEA)),
                Arguments.of("combine=concat&itemType=~Order", List.of(TEA)),
                Arguments.of("combine=keyMatch&matchOn=id&itemType=~Order", List.of(TEA)),
                Arguments.of("combine=object&itemType=~Order", Map.of("a", TEA)),
                Arguments.of("combine=groups&keyBy=body.id&itemType=~Order", Map.of("1", List.of(TEA))),
                Arguments.of("combine=first&itemType=~Order", TEA),
                Arguments.of("combine=merged&resultType=~Order", TEA),
                Arguments.of("reduce=payload&initial=0&resultType=~Order", TEA),
                Arguments.of("resultType=~Order[]", new Order[] {TEA}),
                Arguments.of("resultType=java.util.Set&itemType=~Order", Set.of(TEA)));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void jsonTextBecomesTheClass(String options, Object expected) throws Exception {
        start("wires=a&" + options);
        routes.send("collect:x?wire=a", TEA_JSON.getBytes(UTF_8));

        assertThat(routes.out.nextBody()).isEqualTo(expected);
    }

    @Test
    void wiresBecomeFieldsAndStorageNeedsNoStoredTypes() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:typed;DB_CLOSE_DELAY=5");
        routes.context.getRegistry().bind("db", database);
        start("wires=order,paid&correlate=none&combine=object&resultType=~Sale&dataSource=#db");
        routes.send("collect:x?wire=order", TEA_JSON);
        routes.send("collect:x?wire=paid", "5");

        assertThat(routes.out.nextBody()).isEqualTo(new Sale(TEA, 5));
    }

    @Test
    void aStrategyConvertsToo() throws Exception {
        routes.start(r -> {
            r.from("direct:one")
                    .multicast(Collect.object().wires("order", "paid").resultType(Sale.class))
                    .setBody(r.constant(TEA))
                    .setBody(r.constant(5.0));
            r.from("direct:many")
                    .split(r.body(), Collect.array().itemType(Order.class))
                    .log("${exchangeId}");
        });

        assertThat(routes.send("direct:one", null).getMessage().getBody()).isEqualTo(new Sale(TEA, 5));
        assertThat(routes.send("direct:many", List.of(TEA, TEA_JSON))
                        .getMessage()
                        .getBody())
                .isEqualTo(List.of(TEA, TEA));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"id\": \"secret\"}", "{\"id\": 2.5}", "{\"id\": 99999999999}"})
    void anItemThatDoesNotFitFailsItsOwnSendAndIsNotQuoted(String json) throws Exception {
        start("mode=count&count=1&itemType=~Order");

        assertThat(routes.trySend("collect:x", json).getException())
                .hasMessageContainingAll(Order.class.getName(), "field id does not fit")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aRowThatDoesNotFitFailsItsSetByPosition() throws Exception {
        start("mode=count&count=1&combine=concat&itemType=~Order");
        routes.send("collect:x", "[" + TEA_JSON + ", {\"day\": \"soon\"}]");

        assertThat(Sink.caughtBy(routes.errors.next()))
                .hasMessageContainingAll("item 1", "field day does not fit LocalDate");
    }

    @Test
    void aBeanMethodTakesTheSetAndReadsItsWires() throws Exception {
        routes.start(r -> r.from("collect:x?correlate=none&wires=order,paid")
                .setHeader("n")
                .method(new Till(), "count")
                .bean(new Till(), "close")
                .process(routes.out));
        routes.send("collect:x?wire=order", TEA_JSON);
        routes.send("collect:x?wire=paid", "5");

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getBody()).isEqualTo("1.10/5");
        assertThat(out.getMessage().getHeader("n")).isEqualTo(4);
        assertThatThrownBy(() -> Sink.setOf(out).get("payed", int.class)).hasMessageContaining("only [order, paid]");
        assertThatThrownBy(() -> Sink.setOf(out).get("order", int.class)).hasMessageContaining("In wire 'order'");
    }

    @Test
    void aWireThatDidNotDeliverIsNull() throws Exception {
        start("wires=order,paid&onTimeout=partial&completionPredicate=body");
        routes.send("collect:x?wire=paid", 5);

        assertThat(routes.out.nextSet().get("order", Order.class)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            itemType=com.acme.Nothing                     | There is no such class
            itemType=java.lang.Runnable                   | a constructor that Jackson can call
            resultType=~Order                             | is a list
            combine=merged&resultType=java.util.List      | is an object
            combine=merged&itemType=~Order                | itemType is not used
            combine=string&resultType=~Order              | resultType is not used
            combine=object&resultType=~Sale&itemType=~Order | Remove one of the two
            itemType=~Order&onFail=collect                | Use onFail=omit
            combine=keyMatch&match[0].lists=a.x,b.x&itemType=~Order | Use resultType
            """)
    void aTypeThatCannotBeRightIsRefused(String options, String fix) {
        assertThatThrownBy(() -> start(options)).hasMessageContaining(fix);
    }

    @Test
    void textInBytesIsTextAndAFloatKeepsItsDigits() throws Exception {
        start("wires=name,age,scan,price&combine=object&resultType=~Form");
        Map.of("name", "Ada", "age", "36", "scan", "Qm8=")
                .forEach((wire, text) -> routes.send("collect:x?wire=" + wire, text.getBytes(StandardCharsets.UTF_8)));
        routes.send("collect:x?wire=price", 19.99f);

        assertThat(routes.out.nextBody())
                .usingRecursiveComparison()
                .isEqualTo(new Form("Ada", 36, "Qm8=".getBytes(StandardCharsets.UTF_8), new BigDecimal("19.99")));
    }
}
