package io.github.camelcollect.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.FormatOne;
import io.github.camelcollect.storage.TestNodes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@code format-1.sql} holds a database as format 1 wrote it. Every version must open it, so the file never changes.
 * Nor does the name of this class, which the file has in a stored value.
 */
class FormatFixtureTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    record Order(String id, BigDecimal total) {}

    @ParameterizedTest
    @EnumSource(Db.class)
    void everyKindOfStoredSetGoesOn(Db db) throws Exception {
        String url = FormatOne.create(db);
        Routes node = nodes.create(url);
        node.component().getConfiguration().setStoredTypes(Order.class.getPackageName());
        node.start(routes -> {
            routes.from("collect:pairs?wires=order,payment&correlate=header.id").process(node.out);
            routes.from("collect:parts?mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n")
                    .process(node.out);
            routes.from("collect:batches?mode=count&count=3").process(node.out);
            routes.from("collect:parked?mode=auto").process(node.out);
        });

        node.send("collect:pairs?wire=payment", 1, "id", "A\u00001");
        node.send("collect:pairs?wire=payment", 2, "id", "A\u00001");
        assertThat(node.out.nextBody()).isEqualTo(List.of(new Order("A1", new BigDecimal("1.50")), 1));
        assertThat(node.out.nextBody()).isEqualTo(List.of("queued \uD83D\uDE00", 2));

        node.send("collect:parts", "a", "id", "s", "i", 0);
        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b"));

        node.send("collect:batches", "last");
        assertThat(node.out.nextBody())
                .usingRecursiveComparison()
                .isEqualTo(List.of(
                        Arrays.asList(
                                null, true, 1, 2L, 0.5, new byte[] {7}, new int[] {8}, LocalDate.EPOCH, Set.of("s")),
                        Map.of("k", new BigDecimal("1.10")),
                        "last"));

        node.collector("parked").storage().backlog().replayAll();
        Exchange replayed = node.out.next();
        assertThat(replayed.getMessage().getBody()).isEqualTo(List.of("p", "q"));
        assertThat(replayed.getMessage().getHeader("tenant")).isEqualTo(5L);
        assertThat(Sink.setOf(replayed).getResults().get(0).getVariables()).containsEntry("v", "w");
        assertThat(Sink.setOf(replayed).isRedelivered()).isTrue();
    }
}
