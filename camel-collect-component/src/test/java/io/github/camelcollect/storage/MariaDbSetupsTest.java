package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** MariaDB as a cluster, with a binary log, and with small packets. */
@Tag("database")
class MariaDbSetupsTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @Test
    @Tag("long")
    void twoWritingGaleraNodesLoseNothing() throws Exception {
        int founder = DatabaseServer.freePort();
        try (MariaDbServer one = MariaDbServer.startGalera(founder, founder);
                MariaDbServer other = MariaDbServer.startGalera(DatabaseServer.freePort(), founder)) {
            await().ignoreExceptions().untilAsserted(() -> Sql.run(other.url(""), "CREATE DATABASE sets"));
            Set<Object> acknowledged = ConcurrentHashMap.newKeySet();
            Set<Object> delivered = ConcurrentHashMap.newKeySet();
            List<Routes> both =
                    List.of(collecting(other.url("sets"), delivered), collecting(one.url("sets"), delivered));

            Load.run(16, Duration.ofSeconds(Integer.getInteger("collect.galera", 3)), (sender, n) -> {
                String message = sender + "-" + n;
                if (!both.get(sender % 2)
                        .trySend("collect:x", message, "id", (sender + n) % 40)
                        .isFailed()) {
                    acknowledged.add(message);
                }
            });
            both.get(0).send("collect:x?action=completeAll", null);

            DatabaseServer.CONSOLE.println("Two Galera nodes acknowledged " + acknowledged.size() + " messages");
            assertThat(acknowledged).hasSizeGreaterThan(50);
            await().untilAsserted(() -> assertThat(acknowledged.stream().filter(each -> !delivered.contains(each)))
                    .as("lost messages")
                    .isEmpty());
            both.forEach(Routes::close);
        }
    }

    private Routes collecting(String url, Set<Object> delivered) throws Exception {
        return nodes.start(
                url,
                own -> routes -> routes.from("collect:x?mode=count&count=3&correlate=header.id")
                        .process(set ->
                                delivered.addAll((List<?>) set.getMessage().getBody())));
    }

    @Test
    void aBinaryLogOfStatementsIsRefused() {
        try (MariaDbServer server = MariaDbServer.start("--log-bin=log", "--binlog-format=STATEMENT")) {
            assertThatThrownBy(() -> nodes.start(server.newSchema(), "collect:x?mode=manual"))
                    .hasStackTraceContaining("Set binlog_format to ROW or MIXED");
        }
    }

    @Test
    void aListThatIsLargerThanAPacketIsWrittenInPieces() throws Exception {
        String url = Db.MARIADB.create();
        Object usual = Sql.column(url, "SELECT @@max_allowed_packet").get(0);
        Sql.run(url, "SET GLOBAL max_allowed_packet = 65536");
        try {
            Routes node = nodes.start(url, "collect:x?mode=count&count=2&correlate=body.id");
            // Its contents are too much for a packet, and so are the ids of its keys.
            List<?> items = Stream.concat(IntStream.range(0, 3000).boxed(), Stream.of(7))
                    .map(id -> Map.of("id", id, "zeros", new byte[100]))
                    .toList();

            node.send("collect:x?each=body", items);

            assertThat(node.out.nextSet().getKey()).isEqualTo("7");
            assertThat(Sql.count(url, "collect_key")).isEqualTo(2999);
            node.close();
        } finally {
            Sql.run(url, "SET GLOBAL max_allowed_packet = " + usual);
        }
    }
}
