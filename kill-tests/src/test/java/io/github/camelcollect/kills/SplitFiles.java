package io.github.camelcollect.kills;

import io.github.camelcollect.kills.Workload.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Two files with a message on each line. After every kill, they are read again from their first line. */
record SplitFiles(Path directory) implements Source {
    @Override
    public String uri() {
        return "file:" + directory.resolve("WIRE");
    }

    @Override
    public boolean isBroker() {
        return false;
    }

    @Override
    public void offer(List<Message> messages) throws IOException {
        for (String wire : Workload.WIRES) {
            Files.createDirectories(file(wire).getParent());
            Files.write(
                    file(wire),
                    messages.stream()
                            .filter(message -> message.wire().equals(wire))
                            .map(Message::body)
                            .toList());
        }
    }

    @Override
    public boolean isDrained() {
        return Workload.WIRES.stream().map(this::file).noneMatch(Files::exists);
    }

    private Path file(String wire) {
        return directory.resolve(wire).resolve("rows.csv");
    }
}
