package io.github.camelcollect.storage;

import static io.github.camelcollect.storage.TestNodes.awaitHealth;
import static org.apache.camel.health.HealthCheck.State.DOWN;
import static org.apache.camel.health.HealthCheck.State.UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The health check says what is wrong with storage, for as long as it is wrong. */
@Tag("database")
class StorageHealthTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | REVOKE INSERT ON collect_key FROM clerk | GRANT INSERT ON collect_key TO clerk | permission denied
            POSTGRESQL | REVOKE DELETE ON collect_closed FROM clerk | GRANT DELETE ON collect_closed TO clerk | permission denied
            POSTGRESQL | CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full;END'; CREATE TRIGGER fail BEFORE INSERT ON collect_key EXECUTE FUNCTION fail() | DROP TRIGGER fail ON collect_key | disk_full
            MARIADB    | SET GLOBAL read_only = 1 | SET GLOBAL read_only = 0 | read-only
            """)
    void downWhileWritesFailAndUpAgainWithoutASend(Db db, String breakIt, String mendIt, String cause)
            throws Exception {
        String owner = db.create();
        nodes.start(owner, PAIR).close();
        Routes node = nodes.start(asClerk(db, owner), PAIR);
        Sql.run(owner, breakIt);
        try {
            node.trySend("collect:x?wire=a", "a", "id", 1);
            node.trySend("collect:x?wire=b", "b", "id", 1);
            awaitHealth(node, DOWN, cause);
            await().during(Duration.ofMillis(1200))
                    .until(() -> TestNodes.health(node).getState() == DOWN);
            assertThat(Operations.of(node.context).collector("x").storage().up())
                    .isFalse();
        } finally {
            Sql.run(owner, mendIt);
        }
        awaitHealth(node, UP);
        await().until(() ->
                Sql.count(owner, "collect_entry") + Sql.count(owner, "collect_closed") + Sql.count(owner, "collect_key")
                        == 0);
    }

    @Test
    void aConnectionThatLandsOnAStandbyIsGivenUp() throws Exception {
        String url = Db.POSTGRESQL.create();
        nodes.start(url, PAIR).close();
        DriverManagerDataSource balancer =
                new DriverManagerDataSource(url + "&options=-c%20default_transaction_read_only=on");
        try (HikariDataSource pool = Sql.pool(null)) {
            pool.setDataSource(balancer);
            Routes node = nodes.startOn(pool, PAIR);
            assertThat(node.trySend("collect:x?wire=a", "refused", "id", 1).isFailed())
                    .isTrue();
            awaitHealth(node, DOWN, "read-only");

            balancer.setUrl(url);
            awaitHealth(node, UP);
            node.send("collect:x?wire=a", "a", "id", 1);
            node.close();
        }
    }

    @Test
    void downWhileTheRoutesTargetIsAndTheSetArrivesOnceItIsBack() throws Exception {
        String url = Db.H2.create();
        AtomicBoolean down = new AtomicBoolean(true);
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from("collect:x?mode=count&count=1&correlate=body")
                        .filter(exchange -> down.get())
                        .throwException(new IllegalStateException("connection refused"))
                        .end()
                        .process(own.out));
        node.send("collect:x", "k7");
        awaitHealth(node, DOWN, "k7", "connection refused");

        // The pauses before an attempt have passed an hour by the 67th.
        await().until(() -> Sql.count(url, "collect_closed WHERE last_error IS NOT NULL") == 1);
        await().until(() -> {
            Sql.run(url, "UPDATE collect_closed SET attempts = 66, available_at = 0, claim = 0 WHERE attempts < 66");
            return Sql.count(url, "collect_closed WHERE attempts = 67") == 1;
        });
        await().until(() -> Sql.count(url, "collect_closed WHERE available_at > closed_at + 50000000") == 1);
        node.context.getRouteController().stopAllRoutes();
        down.set(false);
        Sql.run(url, "UPDATE collect_closed SET available_at = 0");
        node.context.getRouteController().startAllRoutes();

        assertThat(node.out.nextBody()).isEqualTo(List.of("k7"));
        awaitHealth(node, UP);
    }

    @Test
    void parkedSetsAreReportedByEveryNodeUntilTheyAreGone() throws Exception {
        String url = Db.H2.create();
        Routes node = nodes.start(url, PAIR + "&timeout=20");
        node.send("collect:x?wire=a", "a", "id", 1);
        awaitHealth(node, UP, "1 set is parked");
        assertThat(TestNodes.health(nodes.start(url, PAIR)).getDetails().get("warnings"))
                .asString()
                .contains("1 set is parked");

        Operations.of(node.context).reset("x", "1");
        assertThat(TestNodes.health(node).getMessage()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void setsOfARenamedWireAreReportedAtStartUpWithAFixThatWorks(Db db) throws Exception {
        String url = db.create();
        Routes before = deploy(url, "order", "");
        before.send("direct:orders", "tea", "id", 1);
        before.close();

        Routes renamed = deploy(url, "orders-v2", "");
        assertThat(TestNodes.health(renamed).getMessage().orElseThrow()).contains("order=1", "collect:x?wire=order");
        renamed.close();

        Routes mended = deploy(url, "orders-v2", "?wire=order");
        assertThat(TestNodes.health(mended).getMessage()).isEmpty();
        mended.send("direct:payments", 5, "id", 1);
        assertThat(mended.out.nextBody()).isEqualTo(List.of("tea", 5));
    }

    @Test
    void aWireIsKnownWhileAnyNodeHasIt() throws Exception {
        String url = Db.H2.create();
        Routes before = deploy(url, "order", "");
        before.send("direct:orders", "tea", "id", 1);
        Routes renamed = deploy(url, "orders-v2", "");
        assertThat(TestNodes.health(renamed).getMessage()).isEmpty();

        before.close();
        awaitHealth(renamed, UP, "wire=order");
    }

    private Routes deploy(String url, String orderRoute, String wire) throws Exception {
        return nodes.start(url, own -> routes -> {
            routes.from("direct:orders").routeId(orderRoute).to("collect:x" + wire);
            routes.from("direct:payments").routeId("payment").to("collect:x");
            routes.from("collect:x?correlate=header.id&lease=2s").process(own.out);
        });
    }

    /** The URL for a user who may only read and write rows. */
    private static String asClerk(Db db, String owner) {
        if (db == Db.MARIADB) {
            Sql.run(
                    owner,
                    "CREATE USER clerk@'127.0.0.1'; GRANT SELECT, INSERT, UPDATE, DELETE ON * TO clerk@'127.0.0.1'");
        } else {
            Object schema = Sql.column(owner, "SELECT CURRENT_SCHEMA").get(0);
            Sql.run(
                    owner,
                    (Sql.count(owner, "pg_roles WHERE rolname = 'clerk'") == 0 ? "CREATE ROLE clerk LOGIN; " : "")
                            + "GRANT USAGE ON SCHEMA " + schema
                            + " TO clerk; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA " + schema
                            + " TO clerk");
        }
        return owner.replaceFirst("user=\\w+", "user=clerk");
    }
}
