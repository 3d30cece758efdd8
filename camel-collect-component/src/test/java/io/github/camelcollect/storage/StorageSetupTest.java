package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.ops.Operations;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Starting on a database: its tables, what is refused, and one that is down. */
class StorageSetupTest {
    private static final String PAIRS = "collect:x?mode=count&count=2";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @EnumSource(Db.class)
    void nodesThatStartTogetherCreateTheTablesOnce(Db db) {
        String url = db.create();
        try (HikariDataSource pool = Sql.pool(url)) {
            pool.setMaximumPoolSize(6);
            List<CompletableFuture<Void>> starts = Stream.generate(() ->
                            CompletableFuture.runAsync(() -> openAndClose(pool), task -> new Thread(task).start()))
                    .limit(6)
                    .toList();

            starts.forEach(CompletableFuture::join);

            assertThat(Sql.column(url, "SELECT version FROM collect_format")).containsExactly(2);
        }
    }

    @Test
    void aUserWhoMayNotCreateTablesUsesThoseOfAMigration() throws Exception {
        String owner = Db.POSTGRESQL.create();
        String schema = (String) Sql.column(owner, "SELECT CURRENT_SCHEMA").get(0);
        Sql.run(owner, "CREATE ROLE app LOGIN; GRANT USAGE ON SCHEMA " + schema + " TO app");
        String app = owner.replace("user=postgres", "user=app");
        assertThatThrownBy(() -> nodes.start(app, PAIRS)).hasStackTraceContaining("store/jdbc/schema.sql");

        try (InputStream script =
                StorageSetupTest.class.getResourceAsStream("/io/github/camelcollect/store/jdbc/schema.sql")) {
            Sql.run(owner, new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        Sql.run(owner, "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA " + schema + " TO app");
        Routes node = nodes.start(app, PAIRS);
        node.send("collect:x", 1);
        node.send("collect:x", 2);

        assertThat(node.out.nextBody()).isEqualTo(List.of(1, 2));
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void aNewerFormatIsRefused(Db db) {
        String url = db.create();
        Sql.run(url, "CREATE TABLE collect_format (version INTEGER); INSERT INTO collect_format VALUES (99)");

        assertThatThrownBy(() -> nodes.start(url, PAIRS))
                .hasStackTraceContaining("format 99")
                .hasStackTraceContaining("Upgrade");
    }

    @Test
    void anotherDatabaseIsRefusedByName() {
        Routes node = nodes.create(null);
        Connection connection = answering(Connection.class, answering(DatabaseMetaData.class, "Oracle"));
        node.context.getRegistry().bind("db", answering(DataSource.class, connection));

        assertThatThrownBy(() -> node.start(
                        routes -> routes.from(PAIRS + "&dataSource=#db").process(node.out)))
                .hasStackTraceContaining("is Oracle, and sets can be stored only in PostgreSQL");
    }

    @Test
    void whatCannotBeStoredIsRefusedAtStartUp() {
        String url = Db.H2.create();

        assertThatThrownBy(() -> nodes.start(url, own -> routes -> {
                    routes.from("direct:a").to("collect:x");
                    routes.from("collect:x?correlate=header.id").process(own.out);
                }))
                .hasStackTraceContaining("generated")
                .hasStackTraceContaining("wire=");
        assertThatThrownBy(() -> nodes.start(url, own -> routes -> {
                    routes.from("direct:a").to("collect:x?reply=true");
                    routes.from(PAIRS + "&timeout=1s").process(own.out);
                }))
                .hasStackTraceContaining("reply=true is not used with dataSource");
        assertThatThrownBy(() -> nodes.start(url, PAIRS + "&storedTypes=*")).hasStackTraceContaining("Name packages");
        assertThatThrownBy(() -> nodes.start(null, PAIRS + "&maxRedeliveries=1"))
                .hasStackTraceContaining("needs the option dataSource");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void sendsFailPromptlyWhileTheDatabaseIsDownAndThenWorkAgain(Db db) throws Exception {
        try (DatabaseServer server = db.startServer()) {
            Routes node = nodes.start(server.newSchema(), PAIRS);
            node.send("collect:x", 1);
            server.crash();

            // The pool would keep each of these waiting for half a minute.
            await().atMost(Duration.ofSeconds(15))
                    .until(() -> IntStream.range(0, 20)
                            .allMatch(n ->
                                    node.trySend("collect:x", "refused").getException() instanceof CollectException));
            assertThat(TestNodes.health(node).getMessage().orElseThrow())
                    .contains("collect:x: its database cannot be used");
            assertThat(Operations.of(node.context).collector("x").storage().up())
                    .isFalse();

            server.resume();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> TestNodes.health(node).getState() == HealthCheck.State.UP);
            node.send("collect:x", 2);
            assertThat(node.out.nextBody()).isEqualTo(List.of(1, 2));
            node.close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "H2, SET LOCK_TIMEOUT 7777, SELECT LOCK_TIMEOUT(), 7777",
        "POSTGRESQL, SET lock_timeout = 77000, SHOW lock_timeout, 77s",
        "MARIADB, SET innodb_lock_wait_timeout = 77, SELECT @@innodb_lock_wait_timeout, 77"
    })
    void aConnectionGoesBackWithTheApplicationsSettings(Db db, String set, String show, String value) throws Exception {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(db.create());
            pool.setMaximumPoolSize(1);
            pool.setConnectionInitSql(set);
            openAndClose(pool);

            try (Connection connection = pool.getConnection();
                    ResultSet row = connection.createStatement().executeQuery(show)) {
                row.next();
                assertThat(row.getString(1)).isEqualTo(value);
            }
        }
    }

    private static void openAndClose(DataSource pool) {
        Database database = new Database(pool);
        database.check();
        database.close();
    }

    /** An object whose methods give this answer where its type fits. */
    private static <T> T answering(Class<T> type, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "hashCode" -> 1;
                    case "equals" -> proxy == arguments[0];
                    case "toString" -> type.getName();
                    default -> method.getReturnType().isInstance(answer) ? answer : null;
                }));
    }
}
