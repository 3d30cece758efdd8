package io.github.camelcollect.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** The server that the usual PG* variables name. Only the schema {@code collect_benchmark} is touched. */
final class Postgres {
    private static final String SCHEMA = "collect_benchmark";

    private Postgres() {}

    static boolean isNamed() {
        return System.getenv("PGPORT") != null;
    }

    static HikariDataSource emptySchema() {
        Map<String, String> env = System.getenv();
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://" + env.getOrDefault("PGHOST", "localhost") + ":" + env.get("PGPORT") + "/"
                + env.getOrDefault("PGDATABASE", "postgres") + "?currentSchema=" + SCHEMA);
        pool.setUsername(env.getOrDefault("PGUSER", "postgres"));
        pool.setPassword(env.get("PGPASSWORD"));
        pool.setMaximumPoolSize(20);
        new JdbcTemplate(pool).execute("DROP SCHEMA IF EXISTS " + SCHEMA + " CASCADE; CREATE SCHEMA " + SCHEMA);
        return pool;
    }
}
