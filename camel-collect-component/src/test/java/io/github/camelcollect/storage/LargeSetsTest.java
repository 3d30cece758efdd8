package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Messages and sets that are too large to go through a shared commit, or through the heap. */
@ParameterizedClass
@EnumSource(Db.class)
@Tag("database")
@Tag("long")
class LargeSetsTest {

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final String url;
    private final int heap;

    LargeSetsTest(Db db) {
        url = db.create();
        // An embedded H2 has its cache and its buffers on the same heap.
        heap = Integer.getInteger("collect.heap", db == Db.H2 ? 128 : 64);
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void moreThanTheHeapHoldsIsDrainedParkedOrReset() throws Exception {
        Process node = Fleet.launch(SmallHeapNode.class, heap, Fleet.CLASS_PATH, url, Integer.toString(heap));
        try {
            assertThat(node.waitFor()).as("see target/nodes.log").isZero();
        } finally {
            node.destroyForcibly();
        }
    }

    @Test
    void largeAndSmallMessagesKeepTheirOrderAndLeaveNothingBehind() throws Exception {
        Routes node = nodes.start(url, "collect:x?wires=a,b&correlate=header.id&combine=string&joiner=-");
        List<String> bodies =
                Stream.of(3_000_000, 1, 300_000, 100_000).map("x"::repeat).toList();
        bodies.forEach(body -> node.send("collect:x?wire=a", body, "id", 1));
        bodies.forEach(body -> node.send("collect:x?wire=b", body, "id", 1));

        for (String body : bodies) {
            assertThat((String) node.out.nextBody()).hasSize(2 * body.length() + 1);
        }
        await().until(() -> Sql.count(url, "collect_entry") == 0);
    }

    @Test
    void aLongQueueTimesOutRoundByRoundOverSeveralCommits() throws Exception {
        Routes node =
                nodes.start(url, "collect:x?wires=a,b&correlate=header.id&timeout=1s&onTimeout=partial&combine=first");
        IntStream.range(0, 30).forEach(n -> node.send("collect:x?wire=a", new byte[200_000 + n], "id", 1));

        for (int n = 0; n < 30; n++) {
            assertThat((byte[]) node.out.nextBody()).hasSize(200_000 + n);
        }
    }

    @Test
    void aLargeMessageThatIsRefusedOrReplacedLeavesNoRow() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("collect:strict?wires=a,b&correlate=none&onDuplicate=fail")
                    .process(own.out);
            routes.from("collect:x?wires=a,b&correlate=none&discardUri=direct:discards")
                    .process(own.out);
            routes.from("direct:discards").process(own.discards);
        });
        for (int size : List.of(3_000_000, 300_000)) {
            node.trySend("collect:strict?wire=a", new byte[size]);
            node.send("collect:x?wire=a", new byte[size]);
        }

        assertThat((byte[]) node.discards.nextBody()).hasSize(3_000_000);
        assertThat(Sql.count(url, "collect_entry")).isEqualTo(2);
    }

    @Test
    void aLargeSplitComesAgainWhole() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in").split(routes.body()).to("collect:x");
            routes.from("collect:x?mode=auto")
                    .filter(exchange -> !Sink.setOf(exchange).isRedelivered())
                    .throwException(new IllegalStateException("once"))
                    .end()
                    .process(own.out);
        });
        List<String> parts =
                IntStream.range(0, 4500).mapToObj(n -> n + "x".repeat(1100)).toList();
        node.send("direct:in", parts);

        assertThat(node.out.nextBody().equals(parts)).isTrue();
    }

    @Test
    void aPredicateSeesMessagesThatAreNotInTheCache() throws Exception {
        Routes node = nodes.start(
                url,
                "collect:x?mode=manual&completionPredicate=RAW(${variable.collect.size} > 1 && ${variable.collect.results[0].payload} == ${body})");
        String large = "x".repeat(3_000_000);
        List.of(large, "other", large).forEach(body -> node.send("collect:x", body));

        assertThat(node.out.nextSet().getSize()).isEqualTo(3);
    }
}
