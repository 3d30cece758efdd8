package io.github.camelcollect.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.ParkedSet;
import io.github.camelcollect.ops.StorageState;
import java.util.List;
import org.apache.camel.console.DevConsole;
import org.apache.camel.console.DevConsoleRegistry;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operator's view of sets that another node stored. */
class StoredOperationsTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id&maxRedeliveries=0";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @EnumSource(Db.class)
    void openAndParkedSetsAreShownAndMoved(Db db) throws Exception {
        String url = db.create();
        Routes broken = nodes.start(
                url, own -> routes -> routes.from(PAIR).throwException(new IllegalStateException("no stock")));
        for (String id : List.of("kept", "dropped")) {
            broken.send("collect:x?wire=a", "secret body", "id", id);
            broken.send("collect:x?wire=b", id, "id", id);
        }
        broken.send("collect:x?wire=b", "alone", "id", "open");
        broken.close();
        Routes node = nodes.create(url);
        node.context.setDevConsole(true);
        node.start(routes -> routes.from(PAIR).process(node.out));
        Operations operations = Operations.of(node.context);

        assertThat(operations.collector("x").storage()).isEqualTo(new StorageState(true, 0L, 2L, List.of()));
        List<ParkedSet> parked = operations.parkedSets("x", 0, 10).items();
        DevConsole console = DevConsoleRegistry.get(node.context).resolveById("collect");
        assertThat((String) console.call(DevConsole.MediaType.TEXT))
                .contains(
                        "'open'  1/2",
                        "missing a",
                        "Parked: 2",
                        parked.get(0).id() + "  'kept'  size 2  attempts 1  no stock")
                .doesNotContain("secret body");
        assertThat(console.call(DevConsole.MediaType.JSON).toString())
                .contains(parked.get(1).id());

        assertThat(operations.deleteParked("x", parked.get(1).id())).isTrue();
        assertThat(operations.replay("x", parked.get(1).id())).isFalse();
        assertThat(operations.replayAll("x")).isOne();
        assertThat(node.out.nextBody()).isEqualTo(List.of("secret body", "kept"));
        assertThat(operations.complete("x", "open")).isTrue();
        assertThat(node.out.nextBody()).isEqualTo(List.of("alone"));
    }
}
