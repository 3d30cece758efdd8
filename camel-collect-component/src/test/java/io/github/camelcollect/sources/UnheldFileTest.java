package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that cannot be held is split into a stored collector, fails at its end, and is read again. */
class UnheldFileTest {
    private static final String STREAMED = "&streamDownload=true&stepwise=false";

    private final Routes routes = new Routes().withDatabase();
    private final AtomicInteger readings = new AtomicInteger();
    private FileServer server;

    @TempDir
    Path root;

    @AfterEach
    void stop() throws Exception {
        routes.close();
        server.server().close();
    }

    @ParameterizedTest
    @CsvSource({
        "sftp, " + STREAMED + ", direct:row",
        "ftp, " + STREAMED + ", direct:row",
        "sftp, &doneFileName=ready, direct:row",
        "file, &doneFileName=ready, direct:row",
        "file, &doneFileName=ready, seda:row"
    })
    void eachRowCountsOnceAndAFileThatIsPutBackCountsAgain(String scheme, String options, String way) throws Exception {
        start(scheme, options, way, () -> {});

        assertThat(read("a\nb\na")).containsExactlyInAnyOrder("a", "b", "a");
        assertThat(readings).hasValue(2);
        assertThat(read("a\nb\na")).containsExactlyInAnyOrder("a", "b", "a");
    }

    @Test
    void aStreamedFileThatIsReplacedByOneOfItsSizeAndTimeLosesNoRow() throws Exception {
        start("sftp", STREAMED, "direct:row", () -> write("a\nc"));

        assertThat(read("a\nb")).containsExactlyInAnyOrder("a", "b", "c");
    }

    private void start(String scheme, String options, String way, AutoCloseable beforeFailure) throws Exception {
        server = FileServer.start(scheme, Files.createDirectory(root.resolve("in")));
        routes.start(r -> {
            r.from(server.uri() + "&delete=true&include=rows" + options)
                    .split(r.body().tokenize("\n"))
                    .streaming()
                    .to(way)
                    .end()
                    .process(file -> {
                        if (readings.incrementAndGet() == 1) {
                            beforeFailure.close();
                            throw new IllegalStateException("the first reading fails");
                        }
                    });
            r.from(way).to("collect:x");
            r.from("collect:x?count=1&combine=first&dataSource=#db").process(routes.out);
        });
    }

    /** The time is always the same, as that of a file that is put back. */
    private Path write(String content) throws Exception {
        Path draft = Files.writeString(root.resolve("draft"), content);
        Files.setLastModifiedTime(draft, FileTime.fromMillis(1_000_000));
        return Files.move(draft, root.resolve("in/rows"), StandardCopyOption.ATOMIC_MOVE);
    }

    private List<Object> read(String content) throws Exception {
        Path file = write(content);
        Files.writeString(root.resolve("in/ready"), "");
        await().until(() -> !Files.exists(file));
        routes.send("collect:x", "end");
        List<Object> rows = new ArrayList<>();
        for (Object row = routes.out.nextBody(); !row.equals("end"); row = routes.out.nextBody()) {
            rows.add(row);
        }
        return rows;
    }
}
