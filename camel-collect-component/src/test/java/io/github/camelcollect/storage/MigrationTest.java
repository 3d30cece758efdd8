package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** From format 1 to format 2. {@code FormatFixtureTest} shows that the sets go on. */
class MigrationTest {
    private static final String PAIRS = "collect:x?mode=count&count=2&messageId=body";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @EnumSource(Db.class)
    void aUserWhoMayNotMigrateIsToldWhatToRun(Db db) throws Exception {
        String owner = FormatOne.create(db);
        String app = createUser(db, owner);
        grant(owner, "collect_key", "collect_entry", "collect_closed", "collect_node", "collect_format");
        String script = db == Db.MARIADB ? "schema-mariadb.sql" : "schema.sql";
        assertThatThrownBy(() -> nodes.start(app, PAIRS))
                .hasStackTraceContaining("have format 1")
                .hasStackTraceContaining("store/jdbc/" + script);

        try (InputStream in = getClass().getResourceAsStream("/io/github/camelcollect/store/jdbc/" + script)) {
            Sql.run(owner, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
        assertThatThrownBy(() -> nodes.start(app, PAIRS))
                .hasStackTraceContaining("grant this user")
                .hasStackTraceContaining("collect_origin");
        grant(owner, "collect_origin");
        Routes node = nodes.start(
                app,
                "collect:parts?mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n&messageId=body");
        node.send("collect:parts", "a", "id", "s", "i", 0);
        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void aNodeOfFormat1IsWaitedForIfItHasCrashedAndRefusedIfItLives(Db db) throws Exception {
        String url = FormatOne.create(db);
        Connection keepsH2Open = DriverManager.getConnection(url);
        String id = db == Db.MARIADB ? "X'00000000000000000000000000000001'" : "'00000000-0000-0000-0000-000000000001'";
        Sql.run(
                url,
                "INSERT INTO collect_node VALUES (" + id + ", 'other', 'BATCH', 'mode=count', " + inSeconds(5)
                        + ", NULL)");
        ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
        try (keepsH2Open) {
            var unused = heart.scheduleWithFixedDelay(
                    () -> Sql.run(url, "UPDATE collect_node SET alive_until = " + inSeconds(2)),
                    0,
                    100,
                    TimeUnit.MILLISECONDS);
            assertThatThrownBy(() -> nodes.start(url, PAIRS))
                    .hasStackTraceContaining("an earlier camel-collect")
                    .hasStackTraceContaining("Stop all such nodes");
            assertThat(Sql.column(url, "SELECT version FROM collect_format")).containsExactly(1);
        } finally {
            heart.shutdown();
        }
        assertThat(heart.awaitTermination(10, TimeUnit.SECONDS)).isTrue();

        nodes.start(url, PAIRS).send("collect:x", 1);
        assertThat(Sql.column(url, "SELECT version FROM collect_format")).containsExactly(2);
    }

    private static long inSeconds(int seconds) {
        return (System.currentTimeMillis() + 1000L * seconds) * 1000;
    }

    private static String createUser(Db db, String owner) {
        switch (db) {
            case H2 -> Sql.run(owner, "SET DB_CLOSE_DELAY 30; SET WRITE_DELAY 0; CREATE USER migrant PASSWORD ''");
            case POSTGRESQL ->
                Sql.run(
                        owner,
                        "CREATE ROLE migrant LOGIN; GRANT USAGE ON SCHEMA "
                                + Sql.column(owner, "SELECT CURRENT_SCHEMA").get(0) + " TO migrant");
            case MARIADB -> Sql.run(owner, "CREATE USER migrant");
        }
        return db == Db.H2 ? owner + ";USER=migrant" : owner.replaceFirst("user=\\w+", "user=migrant");
    }

    private static void grant(String owner, String... tables) {
        for (String table : tables) {
            Sql.run(owner, "GRANT SELECT, INSERT, UPDATE, DELETE ON " + table + " TO migrant");
        }
    }
}
