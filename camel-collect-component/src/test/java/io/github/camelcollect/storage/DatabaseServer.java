package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.util.FileUtil;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** A private database server on loopback, started from the installed binaries. */
public abstract class DatabaseServer implements AutoCloseable {
    static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    /** Surefire redirects System.err to a file, but passes the process's own stream on. */
    static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    final Path home;
    final int port = freePort();

    private final Thread stopAtExit = new Thread(this::destroy);
    private final AtomicInteger names = new AtomicInteger();

    DatabaseServer() {
        try {
            home = Files.createTempDirectory("collect-database");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(stopAtExit);
    }

    static int freePort() {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JDBC URL of a new, empty schema. */
    public abstract String newSchema();

    /** Ends the server as a crash would, if it runs. */
    public abstract void crash();

    public abstract void resume();

    @Override
    public final void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        destroy();
    }

    final String newName() {
        return "s" + names.incrementAndGet();
    }

    /** Without the program the test is skipped, or fails with -Dcollect.requireDatabases=true. */
    static Path find(String program, List<Path> usualPlaces) {
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.concat(usualPlaces.stream(), path)
                .map(place -> place.resolve(program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> missing(program));
    }

    static Path missing(String program) {
        String why = program + " is not installed.";
        if (Boolean.getBoolean("collect.requireDatabases")) {
            throw new IllegalStateException(why);
        }
        CONSOLE.println(why + " Its tests are skipped.");
        return Assumptions.abort(why);
    }

    final Process launch(List<String> command) {
        try {
            return new ProcessBuilder(command)
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("command.log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final void run(List<String> command) {
        int exitValue = launch(command).onExit().join().exitValue();
        assertThat(exitValue)
                .as(() -> command + ": "
                        + Assertions.contentOf(home.resolve("command.log").toFile()))
                .isZero();
    }

    private void destroy() {
        crash();
        FileUtil.removeDir(home.toFile());
    }
}
