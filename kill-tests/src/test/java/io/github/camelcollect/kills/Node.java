package io.github.camelcollect.kills;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A JVM that runs the {@link JoinApplication}. */
final class Node {
    private final Process process;
    private final PrintStream commands;
    private final Thread listener;
    private final Path log;
    private final AtomicInteger sent = new AtomicInteger();
    private final BlockingQueue<State> states = new LinkedBlockingQueue<>();
    private volatile boolean started;
    private boolean reading;

    /** How many sets of all nodes are in each condition. */
    record State(int open, int undelivered, int parked) {}

    Node(String database, Source source, Deliveries deliveries, Path log) throws IOException {
        this.log = log;
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xms128m",
                "-Xmx256m",
                JoinApplication.class.getName(),
                database,
                source.uri(),
                source.address());
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        process = command.redirectError(log.toFile()).start();
        commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
        listener = new Thread(() -> listen(deliveries));
        listener.start();
    }

    boolean hasStarted() {
        return started;
    }

    boolean isReading() {
        return reading;
    }

    /** How many of its sends to the collector have returned. */
    int sent() {
        return sent.get();
    }

    void checkAlive() {
        assertThat(process.isAlive()).as("The node runs, see %s", log).isTrue();
    }

    void read(List<String> wires) {
        reading = true;
        wires.forEach(commands::println);
    }

    State state() throws InterruptedException {
        commands.println("state");
        State state = states.poll(1, TimeUnit.MINUTES);
        assertThat(state).as("The node's answer, see %s", log).isNotNull();
        return state;
    }

    void expireAll() {
        commands.println("expire");
    }

    /** Sends SIGKILL. This goes by the handle, since the process would also close its output with lines unread. */
    void kill() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
        listener.join();
    }

    /** Stops the process where it is, and lets it go on when the time is up. */
    void freezeFor(Duration time) throws IOException, InterruptedException {
        signal("STOP");
        Thread.sleep(time.toMillis());
        signal("CONT");
    }

    private void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Stops Camel as a deployment would. */
    void stop() throws InterruptedException {
        commands.close();
        assertThat(process.waitFor(1, TimeUnit.MINUTES))
                .as("The node stops, see %s", log)
                .isTrue();
        listener.join();
    }

    private void listen(Deliveries deliveries) {
        try (BufferedReader lines = process.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] words = line.split(" ", -1);
                switch (words[0]) {
                    case "started" -> started = true;
                    case "sent" -> sent.incrementAndGet();
                    case "pair" -> deliveries.addPair(words[1]);
                    case "orphan" -> deliveries.orphans.add(words[1]);
                    case "state" ->
                        states.add(new State(
                                Integer.parseInt(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3])));
                    default -> System.out.println(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
