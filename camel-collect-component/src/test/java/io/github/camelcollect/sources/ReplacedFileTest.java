package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileFilter;
import org.apache.camel.component.file.GenericFileOperations;
import org.apache.camel.component.file.strategy.GenericFileRenameExclusiveReadLockStrategy;
import org.apache.camel.support.ScheduledPollConsumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A held file is the file that was read, locally and on real FTP and SFTP servers. */
class ReplacedFileTest {
    private final Instant earlier = Instant.now().minus(Duration.ofHours(1));
    private final Instant later = earlier.plus(Duration.ofMinutes(10));

    private final Routes routes = new Routes();
    private final Semaphore read = new Semaphore(0);
    private final AtomicBoolean failOnce = new AtomicBoolean();

    @TempDir
    Path root;

    private Path inbox;
    private FileServer server;

    @BeforeEach
    void makeInbox() throws IOException {
        inbox = Files.createDirectory(root.resolve("in"));
    }

    @AfterEach
    void stop() throws Exception {
        routes.close();
        server.server().close();
    }

    /** The files gather in one batch until {@link #completeBatch}. */
    private void start(String scheme, String options) throws Exception {
        server = FileServer.start(scheme, inbox);
        routes.start(r -> {
            r.from(server.uri() + options.replace("WORK", root.resolve("work").toString()))
                    .routeId("files")
                    .onCompletion()
                    .process(exchange -> read.release())
                    .end()
                    .to("collect:x");
            r.from("collect:x?mode=manual&combine=string")
                    .filter(exchange -> failOnce.getAndSet(false))
                    .throwException(new IllegalStateException("the database is down"))
                    .end()
                    .convertBodyTo(String.class)
                    .process(routes.out);
        });
    }

    private static ConditionFactory await() {
        return Awaitility.await().pollInterval(Duration.ofMillis(10));
    }

    private void drop(String name, String content, Instant time) throws IOException {
        Path whole = Files.setLastModifiedTime(Files.writeString(root.resolve("new"), content), FileTime.from(time));
        Files.move(whole, inbox.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Waits for one reading, and for some polls that make no other. */
    private void awaitRead() throws Exception {
        assertThat(read.tryAcquire(10, TimeUnit.SECONDS)).as("a file is read").isTrue();
        assertNothingIsRead();
    }

    private void assertNothingIsRead() {
        ScheduledPollConsumer consumer =
                (ScheduledPollConsumer) routes.context.getRoute("files").getConsumer();
        long polls = consumer.getCounter();
        await().until(() -> consumer.getCounter() > polls + 3);
        assertThat(read.availablePermits()).as("further readings").isZero();
    }

    private void completeBatch() {
        routes.send("collect:x?action=complete", null);
    }

    private void assertBatch(String content) throws Exception {
        completeBatch();
        assertThat(content.equals(routes.out.nextBody()))
                .as("the batch has %.9s", content)
                .isTrue();
    }

    private void stopRoute() throws Exception {
        routes.context.getRouteController().stopRoute("files");
    }

    private void startRoute() throws Exception {
        routes.context.getRouteController().startRoute("files");
    }

    private void awaitOnly(String... names) {
        await().untilAsserted(() -> assertThat(inbox.toFile().list()).containsExactlyInAnyOrder(names));
    }

    @ParameterizedTest
    @CsvSource({
        "file, &delete=true",
        "file, &delete=true&readLock=markerFile",
        "ftp,  &delete=true",
        "ftp,  &delete=true&disconnect=true",
        "ftp,  &delete=true&stepwise=false&localWorkDirectory=WORK",
        "sftp, &delete=true",
        "sftp, &delete=true&localWorkDirectory=WORK"
    })
    void aLargeFileThatIsDroppedAgainIsReadAgainAndBothAreInTheBatch(String scheme, String options) throws Exception {
        String first = "1".repeat(200_000);
        String second = "2".repeat(200_001);
        drop("a", first, earlier);
        start(scheme, options);
        awaitRead();

        drop("a", second, earlier);
        awaitRead();

        assertBatch(first + second);
        awaitOnly();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "ftp", "sftp"})
    void aFileThatIsWrittenInPlaceAtTheSameSizeAndTimeIsNotMovedUnread(String scheme) throws Exception {
        String first = "1".repeat(200_000);
        String second = "2".repeat(200_000);
        drop("a", first, earlier);
        start(scheme, "&move=.done");
        awaitRead();
        stopRoute();
        Files.setLastModifiedTime(Files.writeString(inbox.resolve("a"), second), FileTime.from(earlier));
        startRoute();

        assertBatch(first);
        awaitRead();

        awaitOnly("a");
        assertBatch(second);
        awaitOnly(".done");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "ftp", "sftp"})
    void aLaterDeliveryOfTheSameContentCountsToo(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&delete=true");
        awaitRead();

        drop("a", "1", later);
        awaitRead();

        assertBatch("11");
        awaitOnly();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "ftp", "sftp"})
    void aRollbackDoesNotSetAsideWhatWasNotRead(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&delete=true&moveFailed=.failed");
        awaitRead();
        stopRoute();
        drop("a", "2", earlier);

        failOnce.set(true);
        completeBatch();
        startRoute();
        awaitRead();

        awaitOnly("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftp", "sftp"})
    void thePreMoveOfTheNextUploadDoesNotOverwriteAHeldFile(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&preMove=work&moveFailed=.failed/${file:onlyname}-${file:length}");
        awaitRead();
        drop("a", "22", earlier);
        awaitRead();

        failOnce.set(true);
        completeBatch();

        await().untilAsserted(() -> {
            assertThat(inbox.resolve(".failed/a-1")).hasContent("1");
            assertThat(inbox.resolve(".failed/a-2")).hasContent("22");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftp", "sftp"})
    void anOldDoneFileDoesNotSpeakForANewUpload(String scheme) throws Exception {
        drop("a", "1", earlier);
        drop("a.done", "", earlier);
        start(scheme, "&delete=true&doneFileName=${file:name}.done");
        awaitRead();

        drop("a", "half", later);
        awaitOnly("a");
        assertNothingIsRead();
        drop("a", "2", later);
        drop("a.done", "", later);
        awaitRead();

        assertBatch("12");
        awaitOnly();
    }

    @Test
    void anUploadThatEndsWhileTheReadLockWaitsIsReadOnce() throws Exception {
        drop("a", "half", earlier);
        // The upload ends after the listing and before the download, as it does under readLock=changed.
        routes.context.getRegistry().bind("lock", new GenericFileRenameExclusiveReadLockStrategy<Object>() {
            @Override
            public boolean acquireExclusiveReadLock(
                    GenericFileOperations<Object> operations, GenericFile<Object> file, Exchange exchange)
                    throws IOException {
                drop("a", "the whole", later);
                return true;
            }
        });
        start("sftp", "&delete=true&exclusiveReadLockStrategy=#lock");
        awaitRead();

        assertBatch("the whole");
        awaitOnly();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftp", "sftp"})
    void aCommitAfterTheRouteHasStoppedLeavesNoSessionOpen(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&move=.done");
        awaitRead();
        stopRoute();

        assertBatch("1");

        awaitOnly(".done");
        await().until(() -> server.sessions().getAsInt() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftp", "sftp"})
    void aStopOfTheContextSendsTheBatchAndThenMovesItsFiles(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&move=.done");
        awaitRead();

        routes.close();

        assertThat(routes.out.nextBody()).isEqualTo("1");
        assertThat(inbox.resolve(".done/a")).hasContent("1");
        await().until(() -> server.sessions().getAsInt() == 0);
    }

    @Test
    void aHeldFileKeepsItsLockOverARestartOfTheRouteAndAnOrphanedLockGoes() throws Exception {
        drop("a", "1", earlier);
        start("file", "&delete=true&readLock=markerFile");
        awaitRead();

        stopRoute();
        drop("gone.camelLock", "", earlier);
        startRoute();
        assertNothingIsRead();

        awaitOnly("a", "a.camelLock");
        assertBatch("1");
        awaitOnly();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "sftp"})
    void aNoopFileThatIsTouchedWhileHeldIsReadAgainAfterAFailure(String scheme) throws Exception {
        drop("a", "1", earlier);
        start(scheme, "&noop=true");
        awaitRead();
        Files.setLastModifiedTime(inbox.resolve("a"), FileTime.from(later));
        assertNothingIsRead();

        failOnce.set(true);
        completeBatch();
        awaitRead();

        assertBatch("1");
        assertNothingIsRead();
    }

    @Test
    void aFilterOfTheUsersStillApplies() throws Exception {
        drop("a", "1", earlier);
        drop("b", "2", earlier);
        GenericFileFilter<Object> onlyB = file -> file.getFileName().equals("b");
        routes.context.getRegistry().bind("onlyB", onlyB);
        start("file", "&delete=true&filter=#onlyB");
        awaitRead();

        assertBatch("2");
        awaitOnly("a");
    }
}
