package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalConnectionPoolConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.github.camelcollect.Routes;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Connection pools and transaction managers that do more than lend connections. */
@Tag("database")
class PoolsTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    /** Quarkus gives its pools a sorter, by which they drop a dead connection. Without one, each kill costs the pool a place. */
    @ParameterizedTest
    @CsvSource({"true, 6", "false, 3"})
    void eachKilledConnectionGoesBackToAgroal(boolean sorts, int kills) throws Exception {
        String url = Db.POSTGRESQL.create();

        try (AgroalDataSource pool = agroal(
                url + "&ApplicationName=killed",
                each -> sorts ? each.exceptionSorter(new PostgreSQLExceptionSorter()) : each)) {
            Routes node = nodes.startOn(pool, "collect:x?mode=count&count=" + kills);
            for (int n = 0; n < kills; n++) {
                Sql.run(
                        url,
                        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'killed'");
                node.send("collect:x", n);
            }
            assertThat(node.out.nextBody())
                    .isEqualTo(IntStream.range(0, kills).boxed().toList());
            node.close();
            assertThat(pool.getMetrics().activeCount()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void noSendFailsWhenTomcatsPoolTakesTheKeptConnectionForAbandoned(Db db) throws Exception {
        PoolProperties properties = new PoolProperties();
        properties.setUrl(db.create());
        properties.setDriverClassName(
                DriverManager.getDriver(properties.getUrl()).getClass().getName());
        properties.setInitialSize(1);
        properties.setRemoveAbandoned(true);
        properties.setRemoveAbandonedTimeout(1);
        // The test says when the pool looks for abandoned connections.
        properties.setTimeBetweenEvictionRunsMillis(0);
        var pool = new org.apache.tomcat.jdbc.pool.DataSource(properties);
        try {
            Routes node = nodes.startOn(pool, "collect:x?mode=count&count=41");
            // After so many sends a node writes without first reading.
            IntStream.range(0, 40).forEach(n -> node.send("collect:x", n));
            await().until(() -> {
                pool.checkAbandoned();
                return pool.getRemoveAbandonedCount() > 0;
            });
            node.send("collect:x", 40);
            assertThat(node.out.nextBody())
                    .isEqualTo(IntStream.range(0, 41).boxed().toList());
            node.close();
        } finally {
            pool.close(true);
        }
    }

    @Test
    void behindPgBouncerOurSettingsHoldForOurTransactionsAlone() throws Exception {
        try (PgBouncer bouncer = PgBouncer.start()) {
            String url = bouncer.newSchema();
            Sql.run(url, "SET default_transaction_isolation = serializable");
            String settings = "SELECT name || setting FROM pg_settings ORDER BY name";
            List<Object> before = Sql.column(url, settings);

            Routes node = nodes.start(url, "collect:x?mode=count&count=41");
            Sql.run(
                    url,
                    "ALTER TABLE collect_key ADD COLUMN settings TEXT DEFAULT"
                            + " current_setting('lock_timeout') || ' ' || current_setting('transaction_isolation')");
            IntStream.range(0, 40).forEach(n -> node.send("collect:x", n));

            assertThat(Sql.column(url, settings)).isEqualTo(before);
            assertThat(Sql.column(url, "SELECT DISTINCT settings FROM collect_key"))
                    .containsExactly("8s read committed");
            node.send("collect:x", 40);
            assertThat(node.out.nextSet().getSize()).isEqualTo(41);
            node.close();
        }
    }

    @Test
    void aJtaSenderThatRollsBackTakesNoBatchWithIt() throws Exception {
        TransactionManager transactions = narayana();
        String url = Db.POSTGRESQL.create();
        Sql.run(url, "CREATE TABLE readings (n INT)");
        try (AgroalDataSource pool = agroal(
                url,
                each -> each.transactionIntegration(new NarayanaTransactionIntegration(
                        transactions, new TransactionSynchronizationRegistryImple())))) {
            Routes node = nodes.start(
                    null,
                    own -> routes -> routes.from("collect:x?mode=count&count=3")
                            .process(batch -> {
                                try (Connection connection = pool.getConnection()) {
                                    connection
                                            .createStatement()
                                            .execute("INSERT INTO readings SELECT unnest(ARRAY"
                                                    + batch.getMessage().getBody() + ")");
                                }
                            })
                            .process(own.out));
            List.of(1, 2).forEach(n -> node.send("collect:x", n));

            transactions.begin();
            try {
                node.send("collect:x", 3);
                node.out.next();
            } finally {
                transactions.rollback();
            }

            assertThat(Sql.column(url, "SELECT n FROM readings")).containsExactly(1, 2, 3);
        }
    }

    static TransactionManager narayana() {
        Stream.of("ObjectStoreEnvironmentBean.objectStoreDir", "com.arjuna.ats.arjuna.objectstore.objectStoreDir")
                .forEach(name -> System.setProperty(name, "target/jta"));
        System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
        return com.arjuna.ats.jta.TransactionManager.transactionManager();
    }

    static AgroalDataSource agroal(String url, UnaryOperator<AgroalConnectionPoolConfigurationSupplier> settings)
            throws SQLException {
        return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .metricsEnabled()
                .connectionPoolConfiguration(each -> settings.apply(each)
                        .maxSize(4)
                        .acquisitionTimeout(Duration.ofSeconds(5))
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url))));
    }
}
