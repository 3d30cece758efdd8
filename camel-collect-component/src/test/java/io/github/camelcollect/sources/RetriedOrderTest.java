package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources that were rolled back come again in batches of their own, and those keep their order. */
class RetriedOrderTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @TempDir
    Path inbox;

    @ParameterizedTest
    @ValueSource(strings = {"count=2", "count=2&window=1h"})
    void aNewerValueDoesNotOvertakeAnOlderOne(String options) throws Exception {
        Files.writeString(inbox.resolve("1"), "old");
        Files.writeString(inbox.resolve("2"), "new");
        AtomicInteger read = new AtomicInteger();
        List<Object> entered = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> slow = new CompletableFuture<>();
        routes.start(r -> {
            r.from("file:" + inbox + "?delete=true&initialDelay=0&delay=10&sortBy=file:name")
                    .convertBodyTo(String.class)
                    .to("collect:x")
                    .process(file -> read.incrementAndGet());
            r.from("collect:x?" + options).process(batch -> {
                entered.add(batch.getMessage().getBody());
                if (entered.size() == 1) {
                    throw new IllegalStateException("the first time");
                }
                slow.join();
            });
        });

        try {
            await().during(Duration.ofMillis(200)).until(() -> read.get() == 4 && entered.size() == 2);
        } finally {
            slow.complete(null);
        }

        await().untilAsserted(() -> assertThat(inbox).isEmptyDirectory());
        assertThat(entered).containsExactly(List.of("old", "new"), List.of("old"), List.of("new"));
    }
}
