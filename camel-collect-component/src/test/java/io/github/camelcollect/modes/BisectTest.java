package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.ParkedSet;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

class BisectTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.from("direct:discards").process(routes.discards);
            r.from("collect:x?mode=count&bisect=true&" + options)
                    .process(exchange -> {
                        if (exchange.getMessage().getBody().toString().contains("bad")) {
                            throw new IllegalArgumentException("a bad row");
                        }
                    })
                    .process(routes.out);
        });
    }

    @Test
    void theGoodMessagesGoThroughInOrderAndOnlyTheBadAreDiscarded() throws Exception {
        start("count=8&discardUri=direct:discards");

        List.of("0", "1", "bad 2", "3", "4", "5", "6", "bad 7").forEach(row -> routes.send("collect:x", row));

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("0", "1"), List.of("3"), List.of("4", "5"), List.of("6"));
        Exchange discarded = routes.discards.next();
        assertThat(discarded.getMessage().getBody()).isEqualTo(List.of("bad 2"));
        assertThat(discarded.getMessage().getHeader(CollectHeaders.DISCARD_REASON))
                .isEqualTo("failed");
        assertThat(Sink.caughtBy(discarded)).hasMessageContaining("a bad row");
        assertThat(routes.discards.nextBody()).isEqualTo(List.of("bad 7"));
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sortBy=body", "sortBy=arrival&descending=true"})
    void theHalvesOfASortedBatchKeepItsOrder(String order) throws Exception {
        start("count=5&" + order);

        routes.send("collect:x?each=body", List.of("e", "d", "c bad", "b", "a"));

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a", "b"), List.of("d", "e"));
    }

    @Test
    @SuppressWarnings("unchecked")
    void aHalfDoesNotShowWhatAFailedTryDidToItsRows() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&bisect=true")
                .process(exchange -> ((List<Map<String, Integer>>)
                                exchange.getMessage().getBody())
                        .forEach(row -> row.merge("amount", 100, Math::multiplyExact)))
                .validate(
                        exchange -> !exchange.getMessage().getBody().toString().contains("-"))
                .process(routes.out));

        routes.send("collect:x?each=body", List.of(Map.of("amount", 1), Map.of("amount", -1)));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(Map.of("amount", 100)));
    }

    @Test
    void onlyTheSenderOfABadMessageIsToldOfAFailure() throws Exception {
        start("count=2&timeout=1m");

        CompletableFuture<Object> good = routes.template().asyncRequestBody("collect:x?await=true", "good");
        CompletableFuture<Object> bad = routes.template().asyncRequestBody("collect:x?await=true", "bad");

        assertThat(good).succeedsWithin(Duration.ofSeconds(10));
        assertThat(bad).failsWithin(Duration.ofSeconds(10));
    }

    @ParameterizedTest
    @CsvSource({"'',failed", "&discardUri=direct:discards,.camel"})
    void aFileWithABadRowIsDoneOnlyIfThatRowIsKeptSomewhere(String options, String folder, @TempDir Path inbox)
            throws Exception {
        Files.writeString(inbox.resolve("a"), "1,2");
        Files.writeString(inbox.resolve("b"), "3,bad");
        start("count=4" + options);

        routes.start(r -> r.from("file:" + inbox + "?initialDelay=0&moveFailed=failed")
                .split(r.body().tokenize(","))
                .to("collect:x"));

        await().until(() -> Files.exists(inbox.resolve(".camel/a")) && Files.exists(inbox.resolve(folder + "/b")));
    }

    @Test
    void onlyTheBadMessagesOfAStoredBatchAreTriedAgainAndParked() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:bisect");
        routes.context.getRegistry().bind("db", database);
        start("count=6&dataSource=#db&maxRedeliveries=1&discardUri=direct:discards");
        Operations operations = Operations.of(routes.context);

        routes.send("collect:x?each=body", List.of("0", "bad 1", "2", "3", "4", "bad 5"));

        await().until(() -> operations.parkedSets("x", 0, 10).total() == 1);
        ParkedSet parked = operations.parkedSets("x", 0, 10).items().get(0);
        assertThat(List.of(parked.size(), parked.attempts(), parked.error())).containsExactly(2, 2, "a bad row");
        byte[] stored = new JdbcTemplate(database).queryForObject("SELECT manifest FROM collect_closed", byte[].class);
        assertThat(new String(stored, StandardCharsets.ISO_8859_1).split("OK"))
                .as("the two messages that are left")
                .hasSize(3);
        List<Exchange> good = List.of(routes.out.next(), routes.out.next(), routes.out.next(), routes.out.next());
        assertThat(good)
                .extracting(set -> set.getMessage().getBody())
                .containsExactly(List.of("0"), List.of("2"), List.of("3"), List.of("4"));
        assertThat(good).extracting(set -> Sink.setOf(set).getId()).doesNotHaveDuplicates();
        assertThat(routes.out.size() + routes.discards.size()).isZero();
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @Test
    void itIsRefusedOutsideTheBatchModes() {
        assertThatThrownBy(() -> routes.start(
                        r -> r.from("collect:x?mode=auto&bisect=true").process(routes.out)))
                .hasStackTraceContaining("Option bisect is not used by mode=auto");
    }
}
