package io.github.camelcollect.examples.drill;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.tools.Server;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Runs an importer in a JVM of its own, kills it part of the way, starts it again, and has one of its inserts fail. The
 * importer writes rows with the ids from 0 to the table {@code readings}, in a database that this process serves on loopback.
 */
public final class CrashDrill {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Class<? extends RouteBuilder> routes;
    private final String input;
    private final int rows;
    private final Consumer<String> report;
    private final String url;
    private final JdbcTemplate sql;
    private volatile boolean insertFailed;

    private CrashDrill(
            Class<? extends RouteBuilder> routes, String input, int rows, Consumer<String> report, String url) {
        this.routes = routes;
        this.input = input;
        this.rows = rows;
        this.report = report;
        this.url = url;
        sql = new JdbcTemplate(new DriverManagerDataSource(url));
    }

    /** The importer: the routes of this class, with the property {@code input} and the data source {@code db}. */
    public static void main(String[] arguments) throws Exception {
        Main camel = new Main();
        camel.configure().addRoutesBuilder(Class.forName(arguments[0]));
        camel.addProperty("input", arguments[1]);
        camel.bind("db", JdbcConnectionPool.create(arguments[2], "", ""));
        camel.start();
        // The input ends when the drill's process does.
        System.in.transferTo(OutputStream.nullOutputStream());
        camel.stop();
    }

    /**
     * Returns once every row is in the table, and throws if that does not happen.
     *
     * @param resubmit gives the importer again whatever it has set aside
     */
    public static void run(
            Class<? extends RouteBuilder> routes, String input, int rows, Consumer<String> report, Runnable resubmit)
            throws Exception {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        Server database = Server.createTcpServer("-tcpPort", "0").start();
        String name = "mem:" + UUID.randomUUID();
        try (Connection keepsItOpen = DriverManager.getConnection("jdbc:h2:" + name)) {
            keepsItOpen
                    .createStatement()
                    .execute("CREATE TABLE readings (id int PRIMARY KEY, device varchar, celsius int,"
                            + " CONSTRAINT outage CHECK (id <> " + rows * 3L / 4 + "))");
            new CrashDrill(routes, input, rows, report, "jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/" + name)
                    .run(resubmit);
        } finally {
            database.stop();
        }
    }

    private void run(Runnable resubmit) throws Exception {
        Process importer = startImporter();
        try {
            await("the first rows", () -> count() > rows / 10);
            importer.destroyForcibly().waitFor();
            report.accept(String.format(Locale.ROOT, "kill -9 with %,d of %,d rows in the table", count(), rows));

            insertFailed = false;
            resubmit.run();
            importer = startImporter();
            await("a failing insert", () -> insertFailed);
            sql.execute("ALTER TABLE readings DROP CONSTRAINT outage");
            report.accept("started again; an insert failed, and its cause is put right");

            await("every row", () -> {
                resubmit.run();
                return count() == rows;
            });
            report.accept(String.format(Locale.ROOT, "all %,d rows are in the table", rows));
        } finally {
            importer.destroyForcibly().waitFor();
        }
    }

    private int count() {
        return Objects.requireNonNull(sql.queryForObject("SELECT count(*) FROM readings", Integer.class));
    }

    private Process startImporter() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder command = new ProcessBuilder(
                java, "-Xmx128m", "-XX:TieredStopAtLevel=1", CrashDrill.class.getName(), routes.getName(), input, url);
        command.environment().put("CLASSPATH", classPath());
        Process importer = command.redirectErrorStream(true).start();
        Thread log = new Thread(() -> {
            try (BufferedReader lines = importer.inputReader()) {
                lines.lines().filter(line -> line.contains("OUTAGE")).forEach(line -> insertFailed = true);
            } catch (IOException | UncheckedIOException killed) {
                // It has nothing more to say.
            }
        });
        log.setDaemon(true);
        log.start();
        return importer;
    }

    /** Maven runs an example in a class loader of its own. */
    private String classPath() {
        return routes.getClassLoader() instanceof URLClassLoader maven
                ? Stream.of(maven.getURLs())
                        .map(jar -> Path.of(URI.create(jar.toString())).toString())
                        .collect(Collectors.joining(File.pathSeparator))
                : System.getProperty("java.class.path");
    }

    private void await(String what, BooleanSupplier happened) throws InterruptedException {
        long start = System.nanoTime();
        while (!happened.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "Waited in vain for " + what + ", with " + count() + " of " + rows + " rows in the table.");
            }
            Thread.sleep(20);
        }
    }
}
