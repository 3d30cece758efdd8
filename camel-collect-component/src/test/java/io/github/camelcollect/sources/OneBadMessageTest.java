package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.camel.LoggingLevel;
import org.apache.camel.support.LoggingExceptionHandler;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A message that always fails keeps no other from getting through, and a target that is down makes no message bad. */
class OneBadMessageTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path inbox;

    private final Set<Object> written = ConcurrentHashMap.newKeySet();
    private final AtomicInteger attempts = new AtomicInteger();

    /** How many more batches the table takes before it goes missing. */
    private final AtomicInteger batchesLeft = new AtomicInteger(Integer.MAX_VALUE);

    private IntPredicate isUp = attempt -> true;

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("file:" + inbox + "?initialDelay=0&delay=20&sortBy=file:name&exceptionHandler=#quiet")
                    .split(r.body().tokenize(","))
                    .to("collect:rows");
            r.from("collect:rows?" + options).process(batch -> {
                int attempt = attempts.getAndIncrement();
                List<?> rows = batch.getMessage().getBody(List.class);
                if (rows.contains("x") || batchesLeft.get() == 0 || !isUp.test(attempt)) {
                    throw new IllegalStateException("not written");
                }
                batchesLeft.decrementAndGet();
                written.addAll(rows);
            });
            r.from("direct:discards").process(routes.discards);
        });
    }

    @BeforeEach
    void logNoRollbacks() {
        routes.context
                .getRegistry()
                .bind("quiet", new LoggingExceptionHandler(routes.context, getClass(), LoggingLevel.OFF));
    }

    private boolean isDone(String file) {
        return Files.exists(inbox.resolve(".camel/" + file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&count=11", "mode=mixed&count=500&window=50", "mode=time&window=50"})
    void aFileThatFailsEveryBatchComesAgainAlone(String options) throws Exception {
        Files.writeString(inbox.resolve("bad"), "x");
        for (int n = 0; n < 10; n++) {
            Files.writeString(inbox.resolve("good" + n), "row" + n);
        }

        start(options);

        await().until(() -> IntStream.range(0, 10).allMatch(n -> isDone("good" + n)));
        assertThat(written).hasSize(10);
        assertThat(isDone("bad")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&count=2&correlate=${file:name.noext}", "mode=count&count=2&sortBy=body"})
    void filesThatMakeOneResultMeetAgain(String options) throws Exception {
        Files.writeString(inbox.resolve("1.xml"), "xml");
        Files.writeString(inbox.resolve("1.pdf"), "pdf");
        isUp = attempt -> attempt > 0;

        start(options);

        await().until(() -> isDone("1.xml") && isDone("1.pdf"));
        assertThat(attempts).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void bisectCallsNoRowBadWhileTheTableIsMissing(int batchesBefore) throws Exception {
        Files.writeString(inbox.resolve("rows"), batchesBefore == 0 ? "1,2,3,4,5,6,7,8" : "1,2,3,4,5,6,7,x");
        batchesLeft.set(batchesBefore);

        start("mode=count&count=8&bisect=true&discardUri=direct:discards");

        assertThat(routes.discards.nextSet().getSize()).isEqualTo(batchesBefore == 0 ? 8 : 4);
        assertThat(routes.discards.nextSet().getSize()).isEqualTo(8);
        assertThat(isDone("rows")).isFalse();
        batchesLeft.set(Integer.MAX_VALUE);
        await().until(() -> isDone("rows"));
        assertThat(written).contains("1", "2", "3", "4", "5", "6", "7");
    }

    @ParameterizedTest
    @CsvSource({"'x,1,2,3',1", "'1,2,3,x',1", "'x,x,1,2',2"})
    void bisectCallsARowBadOnceAnotherHasGotThrough(String rows, int bad) throws Exception {
        Files.writeString(inbox.resolve("rows"), rows);

        start("mode=count&count=4&bisect=true&discardUri=direct:discards");

        await().until(() -> isDone("rows"));
        assertThat(routes.discards.size()).isEqualTo(bad);
        assertThat(routes.discards.nextBody()).isEqualTo(List.of("x"));
    }

    @Test
    void aBadRowByItselfIsBadOnceAnotherFileHasGotThrough() throws Exception {
        Files.writeString(inbox.resolve("bad"), "x");
        start("mode=count&count=1&bisect=true&discardUri=direct:discards");
        await().until(() -> attempts.get() > 3);
        assertThat(isDone("bad")).isFalse();

        Files.move(Files.writeString(inbox.resolve(".good"), "1"), inbox.resolve("good"));

        await().until(() -> isDone("bad") && isDone("good"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0000000111111111", "00000000000000100000000000000000", "0110000"})
    void noRowIsBadWhenTheTableComesAndGoes(String upAtEachAttempt) throws Exception {
        Files.writeString(inbox.resolve("rows"), "1,2,3,4,5,6,7,8");
        isUp = attempt -> attempt >= upAtEachAttempt.length() || upAtEachAttempt.charAt(attempt) == '1';

        start("mode=count&count=4&bisect=true&discardUri=direct:discards");

        await().until(() -> isDone("rows"));
        assertThat(written).hasSize(8);
    }
}
