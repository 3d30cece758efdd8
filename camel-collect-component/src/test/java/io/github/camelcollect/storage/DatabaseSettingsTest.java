package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.camel.health.HealthCheck;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Pools, drivers and databases as applications really set them up. */
@Tag("database")
class DatabaseSettingsTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @CsvSource({
        "H2, ;MODE=Oracle",
        "H2, ;MODE=MSSQLServer",
        "H2, ;MODE=MySQL;DATABASE_TO_LOWER=TRUE",
        "H2, ;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH",
        "H2, ;MODE=DB2;DATABASE_TO_UPPER=FALSE",
        "POSTGRESQL, &prepareThreshold=-1",
        "POSTGRESQL, &preferQueryMode=simple",
        "POSTGRESQL, &autosave=always&reWriteBatchedInserts=true",
        "MARIADB, &useBulkStmts=true&useServerPrepStmts=true",
        "MARIADB, '&sessionVariables=sql_mode=ORACLE'"
    })
    void everyKindOfStatementWorks(Db db, String setting) throws Exception {
        String url = db.create() + setting;
        Routes before = nodes.start(url, own -> routes -> {
            routes.from(PAIR + "&maxRedeliveries=0").throwException(new IllegalStateException(""));
            routes.from("collect:parts?mode=auto&keep=failures&correlate=header.id&partIndex=body&partCount=header.n")
                    .process(own.out);
        });
        List.of("b1", "b2").forEach(body -> before.send("collect:x?wire=b", body, "id", 1));
        List.of("a1", "a2").forEach(body -> before.send("collect:x?wire=a", body, "id", 1));
        List.of(1, 0).forEach(index -> before.send("collect:parts", index, "id", 1, "n", 3));
        before.send("collect:x?wire=a", "alone", "id", 2);
        TestNodes.awaitParked(before, "x", 2);
        before.close();

        Routes node = nodes.start(url, own -> routes -> {
            routes.from(PAIR).process(own.out);
            routes.from("collect:parts?mode=auto&keep=failures&correlate=header.id&partIndex=body&partCount=header.n")
                    .process(own.out);
        });
        Operations operations = Operations.of(node.context);
        assertThat(operations.find("x", "1")).hasSize(2);
        assertThat(operations.openSets("x", 0, 5).items()).hasSize(1);
        operations.replayAll("x");
        assertThat(List.of(node.out.nextBody(), node.out.nextBody()))
                .containsExactly(List.of("a1", "b1"), List.of("a2", "b2"));
        node.send("collect:parts", 2, "id", 1, "n", 3);
        assertThat(node.out.nextSet().getSize()).isEqualTo(3);
        node.send("collect:x?action=completeAll", null);
        assertThat(node.out.nextBody()).isEqualTo(List.of("alone"));
        await().until(() -> Sql.count(url, "collect_entry") == 0);
    }

    /** After many sends a node writes without first reading, and so outside any explicit transaction. */
    @Test
    void aCommitIsAtomicWhenTheDriverSendsPlainText() throws Exception {
        String url = Db.POSTGRESQL.create() + "&preferQueryMode=simple";
        Routes node = nodes.start(url, "collect:x?mode=count&count=41");
        IntStream.range(0, 40).forEach(n -> node.send("collect:x", n));

        Sql.run(url, "ALTER TABLE collect_closed ADD CONSTRAINT refuse CHECK (attempts < 0)");
        assertThat(node.trySend("collect:x", "refused").isFailed()).isTrue();
        Sql.run(url, "ALTER TABLE collect_closed DROP CONSTRAINT refuse");
        node.send("collect:x", 40);

        assertThat(node.out.nextBody()).isEqualTo(IntStream.range(0, 41).boxed().toList());
    }

    @Test
    void commitsWaitForTheDiskWhateverTheDefault() throws Exception {
        String url = Db.POSTGRESQL.create();
        Routes node = nodes.start(url + "&options=-c%20synchronous_commit=off", PAIR);
        Sql.run(url, "ALTER TABLE collect_key ADD COLUMN durable TEXT DEFAULT current_setting('synchronous_commit')");
        node.send("collect:x?wire=a", "a", "id", 1);

        assertThat(Sql.column(url, "SELECT durable FROM collect_key")).containsExactly("on");
    }

    @Test
    void aMariaDbThatDelaysItsWritesIsRefused() {
        String url = Db.MARIADB.create();
        Sql.run(url, "SET GLOBAL innodb_flush_log_at_trx_commit = 0");
        try {
            assertThatThrownBy(() -> nodes.start(url, PAIR))
                    .hasStackTraceContaining("innodb_flush_log_at_trx_commit=1");
        } finally {
            Sql.run(url, "SET GLOBAL innodb_flush_log_at_trx_commit = 1");
        }
    }

    @Test
    void mariaDbTakesAnyMessageUpToItsPacketSizeAndRefusesALargerOneByName() throws Exception {
        String url = Db.MARIADB.create();
        Routes node = nodes.start(url, PAIR);
        // A driver may send each zero as two bytes.
        node.send("collect:x?wire=a", new byte[15 << 20], "id", 1);
        assertThat(node.trySend("collect:x?wire=b", new byte[17 << 20], "id", 1).getException())
                .hasMessageContaining("max_allowed_packet");
        node.send("collect:x?wire=b", "b", "id", 1);

        assertThat((byte[]) ((List<?>) node.out.nextBody()).get(0)).hasSize(15 << 20);
        assertThat(TestNodes.health(node).getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void theTablesAreThoseOfTheFirstSchemaInThePath() throws Exception {
        String shared = Db.POSTGRESQL.create();
        String own = Db.POSTGRESQL.create();
        nodes.start(shared, PAIR).send("collect:x?wire=a", "theirs", "id", 1);

        Routes node = nodes.start(
                own + "," + Sql.column(shared, "SELECT CURRENT_SCHEMA").get(0), PAIR);
        node.send("collect:x?wire=b", "ours", "id", 1);

        assertThat(List.of(Sql.count(shared, "collect_key"), Sql.count(own, "collect_key")))
                .containsExactly(1L, 1L);
    }

    @Test
    void textThatTheDatabasesEncodingLacksSpoilsOnlyItself() throws Exception {
        String server = Db.POSTGRESQL.create().replaceFirst("&currentSchema.*", "");
        Sql.run(server, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
        String url = server.replace("/postgres?", "/latin?");
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from("collect:€?mode=count&count=1&combine=first&maxRedeliveries=0")
                        .filter(routes.body().isEqualTo("dear"))
                        .throwException(new IllegalStateException("über 5 €")));
        node.send("collect:€", "dear");
        node.send("collect:€", "5 €");

        assertThat(TestNodes.awaitParked(node, "€", 1).get(0).error()).isEqualTo("über 5 \\u20ac");
        await().until(() -> Sql.count(url, "collect_closed") == 1);
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void aPoolOfOneIsEnoughAndGetsItsConnectionBackAsItCame(Db db) throws Exception {
        PoolProperties properties = new PoolProperties();
        properties.setUrl(db.create());
        properties.setDriverClassName(
                DriverManager.getDriver(properties.getUrl()).getClass().getName());
        properties.setInitialSize(1);
        properties.setMaxActive(1);
        // This pool resets nothing.
        var pool = new org.apache.tomcat.jdbc.pool.DataSource(properties);
        try {
            int timeout;
            try (Connection connection = pool.getConnection()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                connection.setNetworkTimeout(Runnable::run, 77_000);
                timeout = connection.getNetworkTimeout();
                connection.setAutoCommit(false);
            }
            Routes node = nodes.startOn(pool, PAIR);
            Load.run(
                    4,
                    Duration.ofMillis(200),
                    (sender, n) -> node.send(
                            "collect:x?wire=" + (n % 2 == 0 ? "a" : "b"), new byte[n % 2 * 300_000], "id", sender));
            node.out.next();
            node.close();

            try (Connection connection = pool.getConnection()) {
                assertThat(List.of(
                                connection.getAutoCommit(),
                                connection.getTransactionIsolation(),
                                connection.getNetworkTimeout()))
                        .containsExactly(false, Connection.TRANSACTION_SERIALIZABLE, timeout);
            }
        } finally {
            pool.close(true);
        }
    }

    @Test
    void spareConnectionsGoBackWhenTheRushIsOver() throws Exception {
        try (LatencyProxy proxy = new LatencyProxy(Db.POSTGRESQL.create(), Duration.ofMillis(10));
                HikariDataSource pool = Sql.pool(proxy.url)) {
            Routes node = nodes.startOn(pool, "collect:x?mode=count&count=1");
            Load.run(4, Duration.ofMillis(500), (sender, n) -> node.send("collect:x", n));

            assertThat(pool.getHikariPoolMXBean().getTotalConnections()).isGreaterThan(1);
            await().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 1);
            node.close();
        }
    }

    @Test
    void aSendInAJtaTransactionIsStoredOnceWhateverBecomesOfThat() throws Exception {
        TransactionManager transactions = PoolsTest.narayana();
        String url = Db.POSTGRESQL.create();
        try (AgroalDataSource pool = PoolsTest.agroal(
                url,
                each -> each.transactionIntegration(new NarayanaTransactionIntegration(
                        transactions, new TransactionSynchronizationRegistryImple())))) {
            Routes node = nodes.startOn(pool, PAIR);
            transactions.begin();
            try {
                node.send("collect:x?wire=a", "a", "id", 1);
                node.send("collect:x?wire=b", new byte[300_000], "id", 2);
                node.send("collect:x?wire=b", "b", "id", 1);
                assertThat(Operations.of(node.context).openSet("x", "2")).isPresent();
            } finally {
                transactions.rollback();
            }

            assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b"));
            node.close();
            assertThat(Sql.count(url, "collect_entry")).isOne();
        }
    }

    @Test
    void aBeanNameThatYamlTookForACommentIsRefused() {
        Routes node = nodes.create(null);
        assertThatThrownBy(() -> node.startYaml("""
                - from:
                    uri: collect:x
                    parameters:
                      mode: manual
                      dataSource: #db
                    steps:
                      - to: log:x
                """)).hasStackTraceContaining("dataSource");
    }
}
