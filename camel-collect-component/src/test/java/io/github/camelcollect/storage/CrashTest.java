package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real JVMs are killed and frozen under load. {@code -Dcollect.kills} and {@code -Dcollect.messages} set the scale. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
@Tag("database")
@Tag("long")
class CrashTest {
    private static final int KILLS = Integer.getInteger("collect.kills", 2);
    private static final int MESSAGES = Integer.getInteger("collect.messages", 3000);

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(Db.class)
    void killsLoseNoAcknowledgedMessage(Db db) throws Exception {
        String url = db.create();
        Random random = new Random(7);
        try (Fleet fleet = new Fleet(url, directory)) {
            for (int round = 0; round < KILLS; round++) {
                Fleet.Member node = fleet.start(Integer.MAX_VALUE);
                int enough = 20 + random.nextInt(400);
                patiently().until(() -> node.acknowledged() >= enough);
                node.kill();
            }
            fleet.start(0);
            if (db == Db.H2) {
                // Only one JVM can have the file open, so the journals have to tell when it is done.
                patiently().pollInterval(Duration.ofMillis(500)).untilAsserted(fleet::verify);
            } else {
                awaitEmpty(url);
            }

            DatabaseServer.CONSOLE.println(KILLS + " kills on " + db + ": " + fleet.verify());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void threeDistantNodesSurviveAKillAPauseAndARestartOfTheDatabase(Db db) throws Exception {
        try (DatabaseServer server = db.startServer()) {
            String url = server.newSchema();
            try (LatencyProxy proxy = new LatencyProxy(url, Duration.ofMillis(5));
                    Fleet fleet = new Fleet(proxy.url, directory)) {
                int share = MESSAGES / 3;
                Fleet.Member killed = fleet.start(Integer.MAX_VALUE);
                Fleet.Member paused = fleet.start(share);
                fleet.start(share);

                patiently().until(() -> killed.acknowledged() > share / 5 && paused.acknowledged() > share / 5);
                killed.kill();
                paused.signal("STOP");
                fleet.start(Math.max(share / 2, MESSAGES - 2L * share - killed.acknowledged()));
                Thread.sleep(LoadedNode.LEASE.multipliedBy(3).toMillis());
                paused.signal("CONT");
                patiently().until(() -> paused.acknowledged() > share / 2);
                server.crash();
                server.resume();

                patiently().until(() -> fleet.acknowledged() >= MESSAGES);
                awaitEmpty(url);
                fleet.close();
                Fleet.Outcome outcome = fleet.verify();
                assertThat(outcome.timeouts()).isPositive();
                DatabaseServer.CONSOLE.println("Three nodes on " + db + ", 5 ms: " + outcome);
            }
        }
    }

    /** The property names the jar or the classes of a release with format 1. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    @EnabledIfSystemProperty(named = "collect.otherRelease", matches = ".+")
    void aNodeIsRefusedBesideOneOfFormat1AndTakesOverAllThatItLeaves(Db db) throws Exception {
        String url = db.create();
        String other = Stream.of(Fleet.CLASS_PATH.split(File.pathSeparator, -1))
                .map(entry ->
                        entry.endsWith(File.separator + "classes") ? System.getProperty("collect.otherRelease") : entry)
                .collect(Collectors.joining(File.pathSeparator));
        try (Fleet fleet = new Fleet(url, directory);
                HikariDataSource pool = Sql.pool(url)) {
            Fleet.Member older = fleet.start(Integer.MAX_VALUE, other);
            patiently().until(() -> older.acknowledged() > MESSAGES);
            Database beside = new Database(pool);
            assertThatThrownBy(beside::check).hasMessageContaining("an earlier camel-collect");
            beside.close();
            older.kill();
            fleet.start(0);
            awaitEmpty(url);
            assertThat(Sql.column(url, "SELECT version FROM collect_format")).containsExactly(2);
            DatabaseServer.CONSOLE.println("After a node of format 1 on " + db + ": " + fleet.verify());
        }
    }

    private static void awaitEmpty(String url) {
        patiently()
                .pollInterval(Duration.ofMillis(200))
                .during(Duration.ofMillis(600))
                .until(() -> Sql.count(url, "collect_entry") == 0);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90 + MESSAGES / 100))
                .pollInterval(Duration.ofMillis(10 + MESSAGES / 200));
    }
}
