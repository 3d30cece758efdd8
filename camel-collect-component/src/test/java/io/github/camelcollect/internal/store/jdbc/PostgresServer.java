package io.github.camelcollect.internal.store.jdbc;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A private PostgreSQL server on loopback, started from the installed binaries. */
public final class PostgresServer implements AutoCloseable {
    private static final String USER = "postgres";
    private static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));
    private static PostgresServer shared;

    private final Path binaries;
    private final Path home;
    private final int port;
    private final Thread stopAtExit = new Thread(this::destroy);
    private final AtomicInteger schemas = new AtomicInteger();

    private PostgresServer(Path binaries) throws IOException {
        this.binaries = binaries;
        home = Files.createTempDirectory("collect-postgres");
        if (AS_ROOT) {
            // The server refuses to run as root.
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        run("initdb", "-D", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        resume();
    }

    /** Starts a new server. Without binaries the test is skipped, or fails with -Dcollect.requirePostgres=true. */
    public static PostgresServer start() {
        try {
            Optional<Path> binaries = findBinaries();
            if (binaries.isPresent()) {
                return new PostgresServer(binaries.get());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String why = "PostgreSQL is not installed: no initdb in /usr/lib/postgresql/*/bin or on the PATH.";
        if (Boolean.getBoolean("collect.requirePostgres")) {
            throw new IllegalStateException(why);
        }
        // Surefire redirects System.err to a file, but passes the process's own stream on to the console.
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                .println(why + " Its tests are skipped.");
        return Assumptions.abort(why);
    }

    /** One server for all the tests that do not stop it. It ends with the JVM. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** The JDBC URL of a new, empty schema. */
    public String newSchema() {
        String schema = "s" + schemas.incrementAndGet();
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + USER;
        Sql.run(url, "CREATE SCHEMA " + schema);
        return url + "&currentSchema=" + schema;
    }

    /** Ends the server as a crash would, without a checkpoint. */
    public void crash() {
        run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
    }

    public void resume() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories=''";
        run("pg_ctl", "-D", "data", "-l", "server.log", "-o", options, "-w", "start");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        destroy();
    }

    private void destroy() {
        if (Files.exists(home.resolve("data/postmaster.pid"))) {
            crash();
        }
        org.apache.camel.util.FileUtil.removeDir(home.toFile());
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(AS_ROOT ? List.of("runuser", "-u", USER, "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = home.resolve("command.log");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + Files.readString(output));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Path> findBinaries() throws IOException {
        List<Path> places = new ArrayList<>();
        Path debian = Path.of("/usr/lib/postgresql");
        if (Files.isDirectory(debian)) {
            try (Stream<Path> versions = Files.list(debian)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> places.add(version.resolve("bin")));
            }
        }
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of)
                .forEach(places::add);
        return places.stream()
                .filter(place -> Files.isExecutable(place.resolve("initdb")))
                .findFirst();
    }
}
