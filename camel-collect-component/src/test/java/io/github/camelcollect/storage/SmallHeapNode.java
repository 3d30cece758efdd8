package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A JVM that is given more in its stored sets than its heap holds. Its arguments are the JDBC URL and that heap's size in
 * MB. It ends with 0 if all went well.
 */
public final class SmallHeapNode {
    private static final int MB = 1 << 20;
    private static final String DUE = "collect:due?wires=a,b&correlate=header.id&timeout=1&onTimeout=partial";

    private final TestNodes nodes = new TestNodes();
    private final AtomicInteger delivered = new AtomicInteger();
    private final AtomicInteger discarded = new AtomicInteger();
    private final Routes node;
    private final Operations operations;
    private final int megabytes;

    private SmallHeapNode(String url, int heap) throws Exception {
        megabytes = heap * 5 / 4;
        node = nodes.start(url, own -> routes -> {
            routes.from(DUE)
                    .routeId("due")
                    .autoStartup(false)
                    .delay(20)
                    .syncDelayed()
                    .process(set -> delivered.incrementAndGet());
            routes.from("collect:batch?mode=count&correlate=header.id&discardUri=direct:discards&count=" + megabytes)
                    .process(own.out);
            routes.from("collect:queue?wires=a,b&correlate=header.id&discardUri=direct:discards")
                    .process(own.out);
            routes.from("direct:discards")
                    .process(message -> discarded.addAndGet(message.getMessage().getBody(byte[].class).length / MB));
        });
        operations = Operations.of(node.context);
    }

    public static void main(String[] arguments) {
        try {
            SmallHeapNode test = new SmallHeapNode(arguments[0], Integer.parseInt(arguments[1]));
            test.setsThatFellDueDuringADowntimeAreDrained();
            test.aSetThatCannotFitIsParkedHoldsUpNoOtherAndCanBeReset();
            test.anOpenSetThatCannotFitCanBeReset();
            await().atMost(Duration.ofSeconds(60)).until(() -> Sql.count(arguments[0], "collect_entry") == 0);
            Runtime.getRuntime().halt(0);
        } catch (Exception | Error e) {
            e.printStackTrace(DatabaseServer.CONSOLE);
            Runtime.getRuntime().halt(1);
        }
    }

    private void setsThatFellDueDuringADowntimeAreDrained() throws Exception {
        int keys = megabytes / 2;
        IntStream.range(0, keys).forEach(key -> node.send("collect:due?wire=a", new byte[2 * MB], "id", key));
        node.context.getRouteController().startRoute("due");
        node.send("collect:due?wire=a", "small", "id", "small");
        await().atMost(Duration.ofSeconds(60)).until(() -> delivered.get() == keys + 1);
    }

    private void aSetThatCannotFitIsParkedHoldsUpNoOtherAndCanBeReset() throws Exception {
        IntStream.range(0, megabytes).forEach(n -> node.send("collect:batch", new byte[MB], "id", "large"));
        node.send("collect:batch", "small", "id", "large");
        operations.complete("batch", "large");
        assertThat(node.out.nextBody()).isEqualTo(List.of("small"));
        assertThat(TestNodes.awaitParked(node, "batch", 1).get(0).error()).contains("too large for this node");
        operations.replayAll("batch");
        assertThat(TestNodes.awaitParked(node, "batch", 1).get(0).size()).isEqualTo(megabytes);

        assertThat(operations.reset("batch", "large")).isTrue();
        assertThat(discarded.getAndSet(0)).isEqualTo(megabytes);
    }

    private void anOpenSetThatCannotFitCanBeReset() {
        IntStream.range(0, megabytes).forEach(n -> node.send("collect:queue?wire=a", new byte[MB], "id", 1));
        node.send("collect:queue?action=reset", null, "id", 1);
        await().until(() -> discarded.get() == megabytes);
    }
}
