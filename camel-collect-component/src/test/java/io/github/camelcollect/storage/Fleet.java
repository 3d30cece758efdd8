package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The {@link LoadedNode}s of one test, and what their journals add up to. */
final class Fleet implements AutoCloseable {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private final String url;
    private final Path directory;
    private final List<Member> members = new ArrayList<>();

    record Member(Process process, Path journal) {
        long acknowledged() {
            return lines(journal)
                    .filter(line -> line.startsWith("acknowledged "))
                    .count();
        }

        void kill() {
            process.destroyForcibly().onExit().join();
        }

        void signal(String signal) throws IOException {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        }
    }

    /** @param refusedButStored sends whose commit succeeded just as their connection broke */
    record Outcome(int acknowledged, int sets, int timeouts, int repeats, int refused, long refusedButStored) {}

    Fleet(String url, Path directory) {
        this.url = url;
        this.directory = directory;
    }

    /** Starts a JVM with a heap of so many MB. */
    static Process launch(Class<?> main, int heap, String classPath, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx" + heap + "m",
                "-cp",
                classPath,
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        Path.of("target", "nodes.log").toFile()))
                .start();
    }

    Member start(long messages) throws IOException {
        return start(messages, CLASS_PATH);
    }

    Member start(long messages, String classPath) throws IOException {
        Path journal = Files.createFile(directory.resolve("n" + members.size()));
        Process process = launch(LoadedNode.class, 256, classPath, url, journal.toString(), Long.toString(messages));
        members.add(new Member(process, journal));
        return members.get(members.size() - 1);
    }

    long acknowledged() {
        return members.stream().mapToLong(Member::acknowledged).sum();
    }

    /** Checks that each acknowledged message is in one set, and that a set that came again said so and was the same. */
    Outcome verify() {
        Set<String> acknowledged = new HashSet<>();
        Set<String> refused = new HashSet<>();
        Map<String, List<String[]>> deliveries = new HashMap<>();
        members.stream()
                .flatMap(member -> lines(member.journal()))
                .map(line -> line.split(" ", -1))
                .forEach(words -> {
                    switch (words[0]) {
                        case "acknowledged" -> acknowledged.add(words[1]);
                        case "refused" -> refused.add(words[1]);
                        default ->
                            deliveries
                                    .computeIfAbsent(words[1], id -> new ArrayList<>())
                                    .add(words);
                    }
                });
        Set<String> delivered = new HashSet<>();
        int timeouts = 0;
        int repeats = 0;
        for (List<String[]> ofSet : deliveries.values()) {
            assertThat(ofSet.stream().filter(words -> words[2].equals("false")))
                    .as("first deliveries")
                    .hasSizeLessThan(2);
            assertThat(ofSet.stream().map(words -> words[3] + words[4]).distinct())
                    .as("contents")
                    .hasSize(1);
            for (String message : ofSet.get(0)[4].split(",", -1)) {
                assertThat(delivered.add(message))
                        .as("%s is in one set", message)
                        .isTrue();
            }
            timeouts += ofSet.get(0)[3].equals("timeout") ? 1 : 0;
            repeats += ofSet.size() - 1;
        }
        assertThat(acknowledged.stream().filter(message -> !delivered.contains(message)))
                .as("lost messages")
                .isEmpty();
        return new Outcome(
                acknowledged.size(),
                deliveries.size(),
                timeouts,
                repeats,
                refused.size(),
                refused.stream().filter(delivered::contains).count());
    }

    @Override
    public void close() {
        members.forEach(Member::kill);
    }

    /** Without a last line that is still being written, or that a kill cut short. */
    private static Stream<String> lines(Path journal) {
        try {
            String text = Files.readString(journal);
            return text.substring(0, text.lastIndexOf('\n') + 1).lines();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
