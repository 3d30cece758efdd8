package io.github.camelcollect.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilePositionTest {
    @TempDir
    Path inbox;

    private record Reading(String id, long offset, boolean retry, List<Long> confirmed) {}

    /** Starts a new context, in which the file's batch fails so many times, and returns how the file was read. */
    private List<Reading> read(String name, String content, long time, int failures, String options) throws Exception {
        Files.setLastModifiedTime(Files.writeString(inbox.resolve(name), content), FileTime.fromMillis(time));
        List<Reading> readings = new CopyOnWriteArrayList<>();
        try (Routes routes = new Routes()) {
            routes.start(r -> {
                r.from("file:" + inbox + "?initialDelay=0&delay=10" + options)
                        .process(exchange -> {
                            Acknowledgement file = ExchangeAcknowledgement.of(exchange);
                            var position = file.position();
                            List<Long> confirmed = new CopyOnWriteArrayList<>();
                            position.log().listenerOf(this, () -> confirmed::add);
                            readings.add(new Reading(position.log().id, position.offset(), file.isRetry(), confirmed));
                        })
                        .to("collect:x");
                r.from("collect:x?mode=count&count=1")
                        .filter(exchange -> readings.size() <= failures)
                        .throwException(new IllegalStateException("the database is down"));
            });
            await().until(() -> readings.size() > failures);
        }
        return readings;
    }

    private String idOf(String name, String content, long time) throws Exception {
        return read(name, content, time, 0, "").get(0).id();
    }

    @Test
    void theIdNamesOneVersionOfOneFileAcrossRestarts() throws Exception {
        String id = idOf("a", "1", 1000);

        assertThat(idOf("a", "1", 1000)).isEqualTo(id);
        assertThat(List.of(id, idOf("a", "2", 1000), idOf("b", "1", 1000), idOf("a", "1", 2000)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aFileThatWasRolledBackIsARetryAndOnlyItsCommitConfirmsIt() throws Exception {
        List<Reading> readings = read("a", "1", 1000, 1, "");

        String id = readings.get(0).id();
        assertThat(readings)
                .containsExactly(new Reading(id, 0, false, List.of()), new Reading(id, 0, true, List.of(1L)));
    }

    @Test
    void aFileThatCannotBeMovedIsNotConfirmed() throws Exception {
        Files.writeString(inbox.resolve(".done"), "a file, where a folder should be");

        assertThat(read("a", "1", 1000, 0, "&move=.done").get(0).confirmed()).isEmpty();
        assertThat(inbox.resolve("a")).exists();
    }
}
