package io.github.camelcollect.kills;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.github.camelcollect.examples.broker.Broker;
import io.github.camelcollect.storage.Db;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A stored join by key survives SIGKILL, from each kind of source and on each database. On PostgreSQL and MariaDB its
 * route writes each pair to a table exactly once, also when a node freezes and the database crashes. The full run is:
 *
 * <pre>mvn -Dquick -pl kill-tests -am test -Dtest=KillTest -Dcollect.kills=20</pre>
 *
 * Add {@code -Dcollect.databases=POSTGRESQL} for one database. The nodes' logs are in {@code target/nodes}.
 */
@Tag("database")
@Tag("long")
class KillTest {
    private static final int KILLS = Integer.getInteger("collect.kills", 1);

    @TempDir
    static Path kafkaFiles;

    private static Broker kafka;

    static List<String> databases() {
        return List.of(
                System.getProperty("collect.databases", "POSTGRESQL,MARIADB,H2").split(","));
    }

    @AfterAll
    static void stopKafka() {
        if (kafka != null) {
            kafka.close();
        }
    }

    @ParameterizedTest
    @MethodSource("databases")
    void twoTopics(Db db) throws Exception {
        try (Topics topics = new Topics(kafkaAddress())) {
            check(topics, db);
        }
    }

    @ParameterizedTest
    @MethodSource("databases")
    void twoFiles(Db db, @TempDir Path directory) throws Exception {
        check(new SplitFiles(directory), db);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void twoQueues(Db db) throws Exception {
        try (Queues queues = new Queues()) {
            check(queues, db);
        }
    }

    private static void check(Source source, Db db) throws Exception {
        String name = source.getClass().getSimpleName() + "-" + db;
        long start = System.nanoTime();
        // The outages take a quarter of a minute, so the short run has them with one source.
        boolean hasOutages = db != Db.H2 && (KILLS > 1 || source instanceof Topics);
        Drill drill = new Drill(source, db, hasOutages, Path.of("target", "nodes", name));
        Node.State end = drill.run(KILLS);

        Workload expected = drill.workload;
        Deliveries got = drill.deliveries;
        List<String> rows = db == Db.H2 ? List.copyOf(got.pairs) : drill.written();
        Set<String> pairs = Set.copyOf(rows);
        List<String> wrong = without(pairs, expected.pairs);
        List<String> lost = without(expected.pairs, pairs);
        String figures = String.format(
                "%s: %d kills, %d pairs, %d wrong, %d lost, %d written twice, %d routed again, %d open for %d orphans, %d s%n",
                name,
                KILLS,
                expected.pairs.size(),
                wrong.size(),
                lost.size(),
                rows.size() - pairs.size(),
                got.repeats.get(),
                end.open(),
                expected.orphans.size(),
                (System.nanoTime() - start) / 1_000_000_000);
        Files.writeString(Path.of("target", "nodes", name + ".txt"), figures);
        assertSoftly(softly -> {
            softly.assertThat(wrong).as("wrong pairs").isEmpty();
            softly.assertThat(lost).as("lost pairs").isEmpty();
            softly.assertThat(rows.size() - pairs.size())
                    .as("rows written twice")
                    .isZero();
            softly.assertThat(end).isEqualTo(new Node.State(expected.orphans.size(), 0, 0));
            softly.assertThat(got.orphans).as("open sets").containsExactlyInAnyOrderElementsOf(expected.orphans);
        });
    }

    private static List<String> without(Set<String> these, Set<String> those) {
        return these.stream().filter(each -> !those.contains(each)).sorted().toList();
    }

    private static String kafkaAddress() throws IOException {
        if (kafka == null) {
            kafka = new Broker(kafkaFiles);
        }
        return kafka.address;
    }
}
