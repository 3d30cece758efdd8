package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.CollectorState.WireState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.stream.IntStream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperationsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final Operations operations = Operations.of(routes.context);

    OperationsTest() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=10");
        routes.context.getRegistry().bind("db", database);
    }

    @Test
    void saysWhyAnOrderHasNotGoneOut() throws Exception {
        Orders.start(routes, "&timeout=1m");
        Orders.pay(routes, 42);
        Orders.pay(routes, 42);
        routes.advance(Duration.ofSeconds(10));

        SetState order = new SetState("42", 10_000, 50_000L, "1/2", List.of("packed"), Map.of(), 1);
        assertThat(operations.openSet("order", "42")).contains(order);
        CollectorState state = operations.collector("order");
        assertThat(state)
                .extracting("route", "running", "mode", "correlation", "openSets", "oldest", "problems")
                .containsExactly("ship", true, "slots", "key", 1, order, List.of());
        assertThat(state.wires())
                .containsExactly(
                        new WireState("paid", false, List.of("payments"), List.of("payments")),
                        new WireState("packed", false, List.of("warehouse"), List.of("warehouse")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db"})
    void pagesCoverEachSetOnceAlthoughManyHaveOneAge(String storage) throws Exception {
        Orders.start(routes, storage);
        for (int id = 0; id < 60; id++) {
            Orders.pay(routes, id);
            routes.advance(Duration.ofMillis(id % 25 == 0 ? 1 : 0));
        }

        List<String> keys = new ArrayList<>();
        for (int offset = 0; offset < 70; offset += 7) {
            Page<SetState> page = operations.openSets("order", offset, 7);
            assertThat(page.total()).isEqualTo(60);
            page.items().forEach(set -> keys.add(set.key()));
        }
        assertThat(keys)
                .startsWith("0")
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 60).mapToObj(Integer::toString).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db"})
    void completesAndResetsByKey(String storage) throws Exception {
        Orders.start(routes, storage);
        Orders.pay(routes, 1);
        Orders.pay(routes, 2);

        assertThat(operations.openSet("order", "3")).isEmpty();
        assertThat(operations.complete("order", "3")).isFalse();
        assertThat(operations.complete("order", "1")).isTrue();
        assertThat(operations.reset("order", "2")).isTrue();

        assertThat(routes.out.nextBody()).isEqualTo(List.of(Orders.BODY));
        await().untilAsserted(() -> {
            assertThat(operations.collector("order").discards()).containsEntry("reset", 1L);
        });
        assertThat(operations.openSets("order", 0, 10).items()).isEmpty();
    }

    @Test
    void completesAndResetsARunByItsShownKey() throws Exception {
        routes.start(builder -> {
            builder.from("direct:start").multicast().to("direct:a", "seda:b");
            builder.from("direct:a").to("collect:x?wire=a");
            builder.from("seda:b").autoStartup(false).to("collect:x?wire=b");
            builder.from("collect:x").process(routes.out);
        });
        String first = routes.send("direct:start", "one").getExchangeId();
        String second = routes.send("direct:start", "two").getExchangeId();

        assertThat(operations.openSets("x", 0, 10).items())
                .allSatisfy(set -> assertThat(set.missing()).containsExactly("b"))
                .extracting(SetState::key)
                .containsExactlyInAnyOrder(first, second);
        assertThat(operations.reset("x", first)).isTrue();
        assertThat(operations.complete("x", second)).isTrue();
        assertThat(operations.complete("x", second)).isFalse();
        assertThat(routes.out.nextBody()).isEqualTo(List.of("two"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&keep=failures", "&dataSource=#db"})
    void namesTheFirstMissingParts(String options) throws Exception {
        routes.start(builder -> builder.from(
                        "collect:x?mode=auto&correlate=header.id&partIndex=body&partCount=header.n" + options)
                .process(routes.out));
        for (int index : new int[] {0, 4, 2}) {
            routes.send("collect:x", index, "id", "k", "n", 1000);
        }

        for (SetState set : List.of(
                operations.openSet("x", "k").orElseThrow(),
                operations.openSets("x", 0, 1).items().get(0))) {
            assertThat(set.progress()).isEqualTo("3/1000");
            assertThat(set.missing()).startsWith("1", "3", "5", "6").hasSize(20);
        }
        operations.reset("x", "k");
    }

    @Test
    void aBatchWithoutKeysGoesByTheEmptyKey() throws Exception {
        routes.frozen()
                .start(builder -> builder.from("collect:x?mode=count&count=5").process(routes.out));
        routes.send("collect:x", 1);

        assertThat(operations.openSets("x", 0, 1).items())
                .containsExactly(new SetState("", 0, null, "1/5", List.of(), Map.of(), 0));
        assertThat(operations.complete("x", "")).isTrue();
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    @Test
    void refusesWhatIsNotThereAndMakesNoCollectorOfIt() throws Exception {
        Orders.start(routes, "");

        assertThatThrownBy(() -> operations.reset("ordre", "1"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContainingAll("ordre", "[order]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operations.openSets("order", 0, 1_000_000))
                .withMessageContaining("1 to 1000");
        assertThat(operations.openSets("order", Integer.MAX_VALUE, 1000).items())
                .isEmpty();
        assertThat(routes.collectors().all()).hasSize(1);
    }
}
