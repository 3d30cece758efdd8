package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LatestTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class).handled(true).process(routes.errors);
            r.from("direct:discards").process(routes.discards);
            r.from("collect:x?" + options).process(routes.out);
        });
    }

    @InBothStores
    void itSendsOnceAllHaveAValueAndThenAtEachArrival(String store) throws Exception {
        start("mode=latest&wires=a,b&correlate=header.k&discardUri=direct:discards" + store);
        routes.send("collect:x?wire=b", "b1", "k", 1);
        routes.send("collect:x?wire=b", "b2", "k", 1);
        routes.send("collect:x?wire=a", "other", "k", 2);
        routes.send("collect:x?wire=a", "a1", "k", 1);
        routes.send("collect:x?wire=a", "a2", "k", 1);
        routes.send("collect:x?wire=b", "b3", "k", 1);

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a1", "b2"), List.of("a2", "b2"), List.of("a2", "b3"));
        assertThat(routes.discards.nextBody()).isEqualTo("b1");
        assertThat(routes.discards.size()).isZero();
    }

    @Test
    void withoutAKeyAllTriggersShareOneRoundThatAFailureDoesNotSpoil() throws Exception {
        routes.start(r -> {
            r.from("direct:heat").routeId("heat").validate(r.body().isNotNull()).to("collect:x");
            r.from("direct:damp").routeId("damp").to("collect:x");
            r.from("direct:wind").routeId("wind").to("collect:x?optional=true");
            r.from(Collect.from("x").latest().object()).process(routes.out);
        });
        routes.trySend("direct:heat", null);
        routes.send("direct:damp", 40);
        routes.send("direct:heat", 21);
        routes.send("direct:wind", 3);
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("heat", 21, "damp", 40));
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("heat", 21, "damp", 40, "wind", 3));
        routes.context.stop();
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aTimeoutForgetsAQuietKeyAndRaisesOnlyOneThatWasNeverWhole() throws Exception {
        start("mode=latest&wires=a,b&correlate=header.k&timeout=1m");
        routes.send("collect:x?wire=a", "a", "k", "whole");
        routes.send("collect:x?wire=b", "b", "k", "whole");
        routes.send("collect:x?wire=a", "a", "k", "half");
        routes.advance(Duration.ofMinutes(1));
        assertThat(routes.errors.nextSet().getKey()).isEqualTo("half");
        await().until(() -> routes.collectors().budget().held() == 0);
        assertThat(List.of(routes.out.size(), routes.errors.size())).containsExactly(1, 0);
    }

    @Test
    void aFileIsDoneWithItsFirstSetAndItsValueStays(@TempDir Path inbox) throws Exception {
        Files.writeString(inbox.resolve("rates"), "r".repeat(300_000));
        start("mode=latest&wires=rates,order&combine=string");
        routes.start(
                r -> r.from("file:" + inbox + "?initialDelay=0&delete=true").to("collect:x?wire=rates"));
        routes.send("collect:x?wire=order", "1");
        routes.out.next();
        await().until(() -> !Files.exists(inbox.resolve("rates")));
        routes.send("collect:x?wire=order", "2");
        assertThat(routes.out.nextBody()).isEqualTo("r".repeat(300_000) + "2");
    }
}
