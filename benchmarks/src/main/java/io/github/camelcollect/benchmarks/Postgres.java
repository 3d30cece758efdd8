package io.github.camelcollect.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** The server that the usual PG* variables name. Only the schema {@code collect_benchmark} is touched. */
final class Postgres {
    private static final String SCHEMA = "collect_benchmark";

    private Postgres() {}

    static boolean isNamed() {
        return System.getenv("PGPORT") != null;
    }

    static String url() {
        Map<String, String> env = System.getenv();
        return "jdbc:postgresql://" + env.getOrDefault("PGHOST", "localhost").replace("localhost", "127.0.0.1") + ":"
                + env.get("PGPORT") + "/" + env.getOrDefault("PGDATABASE", "postgres") + "?currentSchema=" + SCHEMA
                + "&user=" + URLEncoder.encode(env.getOrDefault("PGUSER", "postgres"), StandardCharsets.UTF_8)
                + "&password=" + URLEncoder.encode(env.getOrDefault("PGPASSWORD", ""), StandardCharsets.UTF_8);
    }

    static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(20);
        return pool;
    }

    static HikariDataSource emptySchema() {
        HikariDataSource pool = pool(url());

        new JdbcTemplate(pool).execute("DROP SCHEMA IF EXISTS " + SCHEMA + " CASCADE; CREATE SCHEMA " + SCHEMA);
        return pool;
    }
}
