package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many senders, collectors and nodes. With {@code -Dcollect.load=SECONDS} it also measures the figures of storage.md. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MARIADB"})
@Tag("database")
@Tag("long")
class StorageLoadTest {
    private static final String MEASURING = "collect.load";
    private static final Duration TIME = Duration.ofSeconds(Integer.getInteger(MEASURING, 3));
    private static final String PAIRS = "wires=a,b&correlate=header.key";
    private static final int SENDERS = 32;

    private final Db db;

    StorageLoadTest(Db db) {
        this.db = db;
    }

    /** The lease is short, so that renewals that queued behind sends would show as repeats. */
    @Test
    void fiftyCollectorsOnTwoDistantNodesLoseAndRepeatNothing() throws Exception {
        String url = db.create();
        try (LatencyProxy proxy = new LatencyProxy(url, Duration.ofMillis(5));
                Load load = new Load(proxy.url, 2, 50, PAIRS + "&lease=2s")) {
            long rate = Load.run(
                    SENDERS, TIME, (sender, n) -> sendPair(load, sender + n, (sender + n / 2) % 50, sender, n, "v"));
            load.awaitAllDelivered();
            await().until(() -> Sql.count(url, "collect_entry") == 0);

            print(
                    "2 nodes, 50 collectors, 5 ms",
                    rate + " sends a second, " + load.sets() + " sets, " + load.repeats + " repeats");
            assertThat(load.repeats).hasValue(0);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = MEASURING, matches = ".+")
    void oneSenderAndEight() throws Exception {
        try (Load load = new Load(db.create(), 1, 1, PAIRS)) {
            Load.Sender sender = (each, n) -> sendPair(load, 0, 0, each, n, "v");
            print("1 sender, then 8", warmRate(1, sender) + ", " + warmRate(8, sender));
            load.awaitAllDelivered();
        }
    }

    @Test
    @EnabledIfSystemProperty(named = MEASURING, matches = ".+")
    void aHundredCollectorsBesideOne() throws Exception {
        compare("100 collectors beside 1, 3 ms", rateOver(100), rateOver(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    @EnabledIfSystemProperty(named = MEASURING, matches = ".+")
    void oneKeyOnThreeNodesBesideOne(int millis) throws Exception {
        compare(
                "one key on 3 nodes beside 1, 8 senders each, " + millis + " ms",
                hotKeyRate(3, millis),
                hotKeyRate(1, millis));
    }

    /** With the large sends on another node, only the database and the processors are shared. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    @EnabledIfSystemProperty(named = MEASURING, matches = ".+")
    void smallSendsBesideLargeOnes(int node) throws Exception {
        byte[] large = new byte[10 << 20];
        new Random(1).nextBytes(large);
        try (Load load = new Load(db.create(), 2, 1, PAIRS)) {
            Load.Sender small = (each, n) -> sendPair(load, 0, 0, each, n, "v");
            long alone = warmRate(1, small);
            CompletableFuture<Long> busy = CompletableFuture.supplyAsync(
                    () -> Load.run(1, TIME, (each, n) -> sendPair(load, node, 0, -1, n, large)));
            compare(
                    "small sends with 10 MB ones on " + (node == 0 ? "their" : "another") + " node beside alone",
                    Load.run(1, TIME, small),
                    alone);
            print("10 MB sends meanwhile", busy.join().toString());
            load.awaitAllDelivered();
        }
    }

    private long rateOver(int collectors) throws Exception {
        try (LatencyProxy proxy = new LatencyProxy(db.create(), Duration.ofMillis(3));
                Load load = new Load(proxy.url, 1, collectors, PAIRS)) {
            long rate = warmRate(
                    SENDERS, (sender, n) -> sendPair(load, 0, (sender * 3 + n / 2) % collectors, sender, n, "v"));
            load.awaitAllDelivered();
            return rate;
        }
    }

    private long hotKeyRate(int nodes, int millis) throws Exception {
        String url = db.create();
        try (LatencyProxy proxy = new LatencyProxy(url, Duration.ofMillis(millis));
                Load load = new Load(millis == 0 ? url : proxy.url, nodes, 1, "mode=count&count=100&timeout=500")) {
            long rate = warmRate(8 * nodes, (sender, n) -> load.send(sender, "collect:c0", "v", 0));
            load.awaitAllDelivered();
            return rate;
        }
    }

    private static void sendPair(Load load, int node, int collector, int sender, int n, Object body) {
        load.send(node, "collect:c" + collector + "?wire=" + (n % 2 == 0 ? "a" : "b"), body, sender + "/" + n / 2);
    }

    private static long warmRate(int senders, Load.Sender sender) {
        var unused = Load.run(senders, TIME.dividedBy(2), sender);
        return Load.run(senders, TIME, sender);
    }

    private void compare(String what, long rate, long base) {
        print(what, "%d beside %d sends a second: %.2f".formatted(rate, base, (double) rate / base));
    }

    private void print(String what, String figures) {
        DatabaseServer.CONSOLE.println(db + ", " + what + ": " + figures);
    }
}
