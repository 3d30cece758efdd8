package io.github.camelcollect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.camel.Processor;
import org.apache.camel.spi.StreamCachingStrategy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsTest {
    private static final byte[] LARGE = new byte[5 << 20];

    static {
        new Random(1).nextBytes(LARGE);
    }

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @TempDir
    Path spool;

    private final Processor readAll = exchange -> {
        Object body = exchange.getMessage().getBody();
        List<byte[]> contents = new ArrayList<>();
        for (Object item : body instanceof List<?> list ? list : List.of(body)) {
            contents.add(exchange.getContext().getTypeConverter().mandatoryConvertTo(byte[].class, exchange, item));
        }
        exchange.getMessage().setBody(contents);
    };

    @BeforeEach
    void spoolToDisk() {
        StreamCachingStrategy caching = routes.context.getStreamCachingStrategy();
        caching.setSpoolEnabled(true);
        caching.setSpoolDirectory(spool.toFile());
        caching.setRemoveSpoolDirectoryWhenStopping(false);
    }

    private static InputStream large() {
        return new BufferedInputStream(new ByteArrayInputStream(LARGE));
    }

    private void start(String options, String onward) throws Exception {
        routes.start(r -> {
            r.from("direct:a").multicast().to("direct:inArm");
            r.from("direct:inArm").to("collect:x");
            r.from("direct:b").to("collect:x");
            r.from("collect:x?correlate=none&timeout=5s&discardUri=direct:discards&" + options)
                    .to(onward);
            r.from("direct:out").process(readAll).process(routes.out);
            r.from("seda:out?pollTimeout=20").to("direct:out");
            r.from("direct:fails").throwException(new IllegalStateException("down"));
            r.from("direct:discards").process(readAll).process(routes.discards);
        });
        routes.send("direct:a", large());
        assertThat(spool).isNotEmptyDirectory();
    }

    private void assertWholeAndCleanedUp(Sink sink) throws InterruptedException {
        assertThat((byte[]) sink.next().getMessage().getBody(List.class).get(0)).isEqualTo(LARGE);
        await().untilAsserted(() -> assertThat(spool).isEmptyDirectory());
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:out", "seda:out"})
    void aSpooledStreamOutlivesItsExchange(String onward) throws Exception {
        start("onTimeout=fail", onward);
        routes.advance(Duration.ofSeconds(2));

        routes.send("direct:b", "b");

        assertWholeAndCleanedUp(routes.out);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "partial", "discard"})
    void andIsCleanedUpAfterATimeout(String onTimeout) throws Exception {
        start("onTimeout=" + onTimeout, "direct:out");

        routes.advance(Duration.ofSeconds(5));

        assertWholeAndCleanedUp(onTimeout.equals("partial") ? routes.out : routes.discards);
    }

    @Test
    void andAfterAReplacement() throws Exception {
        start("onDuplicate=replace", "direct:out");

        routes.send("direct:a", "newer");

        assertWholeAndCleanedUp(routes.discards);
    }

    @Test
    void andAfterAResetOrARefusal() throws Exception {
        start("onDuplicate=fail", "direct:out");

        assertThat(routes.trySend("direct:a", large()).getException()).isNotNull();
        routes.send("collect:x?action=reset", large());

        assertWholeAndCleanedUp(routes.discards);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"source=header.absent", "count=2&distinctBy=header.absent", "window=1m&eventTime=header.absent"})
    void andAfterItsSendIsRefusedForWhatItLacks(String options) throws Exception {
        routes.start(r -> {
            r.from("direct:a").to("collect:x");
            r.from("collect:x?discardUri=log:discards&" + options).process(routes.out);
        });

        assertThat(routes.trySend("direct:a", large()).getException()).hasMessageContaining("absent");

        await().untilAsserted(() -> assertThat(spool).isEmptyDirectory());
    }

    @Test
    void andAfterTheRouteFails() throws Exception {
        start("onTimeout=fail", "direct:fails");

        routes.send("direct:b", "b");

        assertWholeAndCleanedUp(routes.discards);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:collected", "direct:listed"})
    void aSpooledStreamInsideAValueOutlivesItsExchangeToo(String way) throws Exception {
        routes.start(r -> {
            r.from("direct:collected").to("collect:inner");
            r.from("collect:inner?mode=count&count=1").to("collect:x");
            r.from("direct:listed")
                    .setBody(exchange -> List.of(exchange.getMessage().getBody()))
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=concat")
                    .process(readAll)
                    .process(routes.out);
        });

        routes.send(way, large());
        routes.send(way, large());

        assertWholeAndCleanedUp(routes.out);
    }

    @Test
    void aRawStreamIsReadAtOnceAndTheSenderCanStillReadIt() throws Exception {
        routes.context.setStreamCaching(false);
        routes.start(r -> {
            r.from("direct:a").to("collect:x").convertBodyTo(String.class);
            r.from("collect:x?mode=count&count=2&combine=string&correlate=${bodyAs(String).length()}")
                    .process(routes.out);
        });

        for (String text : List.of("ab", "cd")) {
            InputStream stream = new BufferedInputStream(new ByteArrayInputStream(text.getBytes(UTF_8)));
            assertThat(routes.send("direct:a", stream).getMessage().getBody()).isEqualTo(text);
        }

        assertThat(routes.out.nextBody()).isEqualTo("abcd");
    }

    @Test
    void aFileIsStillThereAfterItsConsumerHasDeletedIt(@TempDir Path inbox) throws Exception {
        Files.writeString(inbox.resolve("a.json"), "{\"file\": true}");
        routes.start(r -> {
            r.from("file:" + inbox + "?delete=true&initialDelay=0").to("collect:x");
            r.from("direct:b").to("collect:x");
            r.from("collect:x?correlate=none&combine=merged&acknowledge=atSend").process(routes.out);
        });
        await().untilAsserted(() -> assertThat(inbox).isEmptyDirectory());

        routes.send("direct:b", Map.of("b", 1));

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("file", true, "b", 1));
    }
}
