package io.github.camelcollect.storage;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.CollectorState;
import io.github.camelcollect.ops.Operations;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.transaction.TransactionManager;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.jta.JtaTransactionPolicy;
import org.apache.camel.spi.TransactedPolicy;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** A node with a transaction manager, whose routes write numbers to a table with no unique key. */
final class TransactedApplication implements AutoCloseable {
    enum Manager {
        JDBC,
        JPA,
        JTA
    }

    final Routes node = new Routes();
    final String url;
    final DataSource pool;
    final AtomicInteger attempts = new AtomicInteger();

    private final Manager manager;
    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private Consumer<Integer> insert;

    @Entity
    @Table(name = "written")
    public static class Written {
        @Id
        String id = UUID.randomUUID().toString();

        int n;
    }

    TransactedApplication(Manager manager, String url) throws Exception {
        this.manager = manager;
        this.url = url;
        Sql.run(url, "CREATE TABLE IF NOT EXISTS written (id VARCHAR(40), n INT CHECK (n >= 0))");
        pool = newPool(url);
        insert = n -> new JdbcTemplate(pool).update("INSERT INTO written (n) VALUES (?)", n);
        node.component().getConfiguration().setDataSource(pool);
        use(
                switch (manager) {
                    case JDBC -> new SpringTransactionPolicy(new DataSourceTransactionManager(pool));
                    case JPA -> jpa();
                    case JTA -> jta();
                });
    }

    void use(TransactedPolicy policy) {
        node.context.getRegistry().unbind("policy");
        node.context.getRegistry().bind("policy", policy);
    }

    DataSource newPool(String to) throws Exception {
        if (manager == Manager.JTA) {
            var integration = new NarayanaTransactionIntegration(
                    PoolsTest.narayana(), new TransactionSynchronizationRegistryImple());
            AgroalDataSource agroal = PoolsTest.agroal(to, each -> each.transactionIntegration(integration));
            toClose.push(agroal);
            return agroal;
        }
        HikariDataSource hikari = Sql.pool(to);
        toClose.push(hikari);
        return hikari;
    }

    /** The step that writes a batch. */
    void write(Exchange batch) {
        attempts.incrementAndGet();
        for (Object n : batch.getMessage().getBody(List.class)) {
            insert.accept((Integer) n);
        }
    }

    void send(int... numbers) {
        for (int n : numbers) {
            node.send("collect:x", n, "key", n);
        }
    }

    List<Object> written() {
        return Sql.column(url, "SELECT n FROM written ORDER BY n");
    }

    String guarantee() {
        CollectorState state = Operations.of(node.context).collector("x");
        return state.delivery() + ": " + state.deliveryReason();
    }

    @Override
    public void close() throws Exception {
        node.close();
        for (AutoCloseable each : toClose) {
            each.close();
        }
    }

    private TransactedPolicy jpa() {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(pool);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Written.class.getName()));
        factory.setJpaPropertyMap(Map.of("jakarta.persistence.validation.mode", "none"));
        factory.afterPropertiesSet();
        EntityManagerFactory entities = factory.getObject();
        toClose.push(entities);
        insert = n -> {
            Written row = new Written();
            row.n = n;
            SharedEntityManagerCreator.createSharedEntityManager(entities).persist(row);
        };
        return new SpringTransactionPolicy(new JpaTransactionManager(entities));
    }

    private static TransactedPolicy jta() {
        TransactionManager transactions = PoolsTest.narayana();
        return new JtaTransactionPolicy() {
            @Override
            public void run(Runnable work) throws Throwable {
                if (transactions.getTransaction() != null) {
                    work.run();
                    return;
                }
                transactions.begin();
                try {
                    work.run();
                } catch (Throwable failure) {
                    transactions.rollback();
                    throw failure;
                }
                transactions.commit();
            }
        };
    }
}
