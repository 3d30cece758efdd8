package io.github.camelcollect.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.camel.util.FileUtil;

/** A server in a JVM of its own, which prints its address and runs until it is closed. */
final class Sidecar implements AutoCloseable {
    final String address;

    private final Process process;
    private final Path folder;

    private Sidecar(Path folder, String... command) throws IOException {
        this.folder = folder;
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        address = Objects.requireNonNull(process.inputReader().readLine(), "the server did not start");
    }

    static Sidecar kafka() throws IOException {
        Path folder = Files.createTempDirectory("collect-benchmark");
        return new Sidecar(
                folder,
                "java",
                "-cp",
                System.getProperty("broker.classpath"),
                "io.github.camelcollect.examples.broker.Broker",
                folder.toString());
    }

    /** Its address is a JDBC URL for the same database, with round trips that take so much longer. */
    static Sidecar latency(String url, int millis) throws IOException {
        String proxy = "camel-collect-component/src/test/java/io/github/camelcollect/storage/LatencyProxy.java";
        return new Sidecar(
                Files.createTempDirectory("collect-benchmark"), "java", proxy, url, Integer.toString(millis));
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
        FileUtil.removeDir(folder.toFile());
    }
}
