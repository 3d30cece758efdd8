package io.github.camelcollect.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A set that fills the budget must leave room for what is made of it. */
class LargeBatchTest {
    private static final int KB = 1 << 10;

    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource({"array,text,10", "string,text,5", "string,bytes,3", "bytes,bytes,5"})
    void aTextOrByteResultCountsBeforeItIsMade(String shape, String kind, int fitting) throws Exception {
        routes.component().setMaxMemory("1MB");
        routes.start(
                r -> r.from("collect:x?mode=count&count=1000&combine=" + shape).process(routes.out));

        for (int n = 0; n <= fitting; n++) {
            routes.send("collect:x", kind.equals("text") ? "x".repeat(100 * KB) : new byte[100 * KB]);
        }

        assertThat(routes.out.nextSet().getSize()).isEqualTo(fitting);
    }

    @ParameterizedTest
    @CsvSource({"'',5", "&maxBytes=100000000,1"})
    void aBatchThatIsSentEarlyLeavesInPiecesUnlessItsSizeWasChosen(String options, int sets) throws Exception {
        routes.component().setMaxMemory("20MB");
        routes.start(r -> r.from("collect:x?mode=count&count=1000" + options)
                .setBody(exchange -> ((List<?>) exchange.getMessage().getBody())
                        .stream()
                                .map(row -> Integer.valueOf(row.toString().strip()))
                                .toList())
                .process(routes.out));

        IntStream.range(0, 210).forEach(n -> routes.send("collect:x", n + " ".repeat(100 * KB)));
        routes.send("collect:x?action=completeAll", "");

        List<Object> rows = new ArrayList<>();
        for (int i = 0; i <= sets; i++) {
            Exchange next = routes.out.next();
            assertThat(Sink.setOf(next).getCompletedBy()).isEqualTo(i < sets ? "bytes" : "request");
            rows.addAll((List<?>) next.getMessage().getBody());
        }
        assertThat(rows).isEqualTo(IntStream.range(0, 210).boxed().toList());
        await().until(() -> routes.collectors().budget().held() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&discardUri=mock:refused", "&dataSource=#db"})
    void aListThatWouldFillTheHeapAsMessagesIsRefusedWhileItIsRead(String options) throws Exception {
        bindDatabase();
        routes.start(r -> r.from("collect:x?mode=count&count=2" + options).process(routes.out));

        Exchange sent = routes.trySend("collect:x?each=body", Collections.nCopies(1_000_000, "x".repeat(400 * KB)));

        assertThat(sent.getException())
                .isInstanceOf(CollectorFullException.class)
                .hasMessageContaining("shorter lists");
        routes.send("collect:x?each=body", List.of(1, 2));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
    }

    private void bindDatabase() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:largeBatch");
        routes.context.getRegistry().bind("db", database);
    }

    private void startStored(String options) throws Exception {
        bindDatabase();
        routes.component().setMaxMemory("1MB");
        routes.start(r -> {
            r.from("collect:join?wires=a,b&correlate=header.id").process(routes.discards);
            r.from("collect:x?dataSource=#db&mode=count&" + options).process(routes.out);
        });
    }

    @Test
    void aStoredSetStaysInTheDatabaseWhileSetsInMemoryTakeItsRoom() throws Exception {
        startStored("count=9");
        IntStream.range(0, 9).forEach(id -> routes.send("collect:join?wire=a", new byte[100 * KB], "id", id));

        IntStream.range(0, 9).forEach(n -> routes.send("collect:x", new byte[100 * KB]));

        await().during(Duration.ofMillis(300)).until(() -> routes.out.size() == 0);
        routes.send("collect:join?action=resetAll", "");
        assertThat(routes.out.nextSet().getSize()).isEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({"11,array", "6,bytes"})
    void aStoredSetThatCanNeverFitIsParkedWithTheFix(int count, String shape) throws Exception {
        startStored("count=" + count + "&combine=" + shape);
        Operations operations = Operations.of(routes.context);

        IntStream.range(0, count).forEach(n -> routes.send("collect:x", new byte[100 * KB]));

        await().until(() -> operations.parkedSets("x", 0, 1).total() == 1);
        assertThat(operations.parkedSets("x", 0, 1).items().get(0).error()).contains("maxMemory", " kB");
    }
}
