package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stored message that is reset stays in the database until discardUri has taken it whole. */
class StoredResetTest {
    private static final String OWN_TYPES = "&storedTypes=io.github.camelcollect";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final AtomicBoolean down = new AtomicBoolean();

    record Order(String item) {}

    private Routes start(String url, String options) throws Exception {
        return nodes.start(url, own -> routes -> {
            routes.from("collect:x?wires=a,b&correlate=header.id&timeout=1h" + options)
                    .process(own.out);
            routes.from("direct:discards").validate(exchange -> !down.get()).process(own.discards);
        });
    }

    @ParameterizedTest
    @CsvSource({"H2,false", "H2,true", "POSTGRESQL,false", "MARIADB,false"})
    void aSetWhoseDiscardFailsIsParkedAndCanBeResetAgain(Db db, boolean parked) throws Exception {
        String url = db.create();
        Routes node = start(url, "&discardUri=direct:discards");
        Operations operations = Operations.of(node.context);
        node.send("collect:x?wire=a", "order", "id", 1);
        if (parked) {
            operations.expire("x", "1");
            TestNodes.awaitParked(node, "x", 1);
        }
        down.set(true);

        assertThatThrownBy(() -> operations.reset("x", "1")).hasMessageContainingAll("key '1'", "parked", "discardUri");
        assertThat(operations.replayAll("x")).isOne();
        TestNodes.awaitParked(node, "x", 1);
        assertThat(node.out.size()).isZero();

        down.set(false);
        assertThat(operations.reset("x", "1")).isTrue();
        assertThat(node.discards.nextBody()).isEqualTo("order");
        assertThat(Sql.count(url, "collect_entry") + Sql.count(url, "collect_closed"))
                .isZero();
    }

    @Test
    void aMessageThatThisNodeCannotRestoreIsKeptForOneThatCan() throws Exception {
        String url = Db.POSTGRESQL.create();
        Routes able = start(url, "&discardUri=direct:discards" + OWN_TYPES);
        Routes unable = start(url, "&discardUri=direct:discards");
        able.send("collect:x?wire=a", new Order("tea"), "id", 1);

        assertThat(unable.trySend("collect:x?action=reset", null, "id", 1).getException())
                .hasMessageContainingAll("parked", Order.class.getName());

        assertThat(unable.discards.size()).isZero();
        assertThat(Operations.of(able.context).reset("x", "1")).isTrue();
        assertThat(able.discards.nextBody()).isEqualTo(new Order("tea"));
    }

    @Test
    void withoutADiscardUriNothingNeedsToBeRestored() throws Exception {
        String url = Db.POSTGRESQL.create();
        Routes able = start(url, OWN_TYPES);
        Routes unable = start(url, "");
        List.of(1, 2).forEach(id -> able.send("collect:x?wire=a", new Order("tea"), "id", id));
        Operations.of(able.context).expire("x", "2");
        TestNodes.awaitParked(able, "x", 1);

        List.of("1", "2").forEach(key -> Operations.of(unable.context).reset("x", key));

        assertThat(Sql.count(url, "collect_entry")).isZero();
    }

    @Test
    void aResetThatIsUnderWayIsNotMadeTwice() throws Exception {
        Routes node = nodes.start(Db.H2.create(), own -> routes -> {
            routes.from("collect:x?mode=manual&correlate=header.id&discardUri=direct:discards")
                    .stop();
            routes.from("direct:discards")
                    .process(own.discards)
                    .filter(exchange -> !down.getAndSet(true))
                    .process(exchange -> Operations.of(own.context).reset("x", "1"));
        });
        node.send("collect:x", "order", "id", 1);

        node.send("collect:x?action=reset", null, "id", 1);

        assertThat(node.discards.size()).isOne();
    }
}
