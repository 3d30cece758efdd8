package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stored sets share the one memory budget while they are read back. */
class RestoredSetsTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @Test
    void aBacklogThatGrowsAsItIsRestoredIsNotRestoredAllAtOnce() throws Exception {
        AtomicInteger inRoute = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Routes node = nodes.create(Db.H2.create());
        node.component().setMaxMemory("2MB");
        node.start(routes -> routes.from("collect:x?mode=count&count=1&correlate=header.id")
                .routeId("joined")
                .autoStartup(false)
                .process(set -> most.accumulateAndGet(inRoute.incrementAndGet(), Math::max))
                .delay(150)
                .asyncDelayed()
                .end()
                .process(set -> inRoute.decrementAndGet())
                .process(node.out));
        // Each takes 10 kB in the table, and counts as 250 kB on the heap. So twelve fit in the budget and its reserve.
        IntStream.range(0, 60).forEach(id -> node.send("collect:x", Collections.nCopies(5000, 1), "id", id));

        node.context.getRouteController().startRoute("joined");

        for (int n = 0; n < 60; n++) {
            assertThat(Sink.setOf(node.out.next()).isRedelivered()).isFalse();
        }
        // Each of the twenty threads may have begun to restore one more.
        assertThat(most.get()).isBetween(2, 12 + 20 + 1);
    }
}
