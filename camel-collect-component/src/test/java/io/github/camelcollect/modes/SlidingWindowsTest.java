package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SlidingWindowsTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class).handled(true).process(routes.errors);
            r.from("direct:discards").process(routes.discards);
            r.from("collect:x?" + options).process(routes.out);
        });
    }

    private List<Object> next(int count) throws InterruptedException {
        List<Object> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            bodies.add(routes.out.nextBody());
        }
        return bodies;
    }

    @InBothStores
    void aCountSlides(String store) throws Exception {
        start("mode=count&count=3&slide=1&combine=string" + store);
        routes.send("collect:x?each=body", List.of("a", "b", "c", "d"));
        routes.send("collect:x", "e");
        assertThat(next(3)).containsExactly("abc", "bcd", "cde");

        routes.context.stop();
        assertThat(routes.out.size()).isZero();
    }

    @InBothStores
    void theEndOfASourceStartsAfreshAlsoAfterAFullWindow(String store) throws Exception {
        start("mode=count&count=3&slide=1&combine=string&endWithSource=true" + store);
        routes.start(r -> r.from("direct:in")
                .split(r.body())
                .filter(r.body().isNotEqualTo("-"))
                .to("collect:x"));
        routes.send("direct:in", List.of("a", "b", "c", "-"));
        routes.send("collect:x?each=body", List.of("1", "2", "3", "4"));
        routes.send("direct:in", List.of("y", "z"));
        assertThat(next(4)).containsExactly("abc", "123", "234", "yz");
        await().until(() -> routes.collector("x").openSets() == 0
                && routes.collectors().budget().held() == 0);
    }

    @Test
    void aSourceEndsAWindowThatHasMovedOnSinceItsLastMessage() throws Exception {
        start("mode=time&window=30s&slide=10s&combine=string&endWithSource=true");
        routes.start(r -> r.from("direct:in")
                .split(r.body())
                .to("collect:x")
                .process(part -> routes.advance(Duration.ofSeconds(10))));
        routes.send("direct:in", List.of("a"));
        routes.send("direct:in", List.of("b"));
        assertThat(next(2)).containsExactly("a", "b");
    }

    @InBothStores
    void aPredicateStartsAfreshAlsoAfterAFullWindow(String store) throws Exception {
        start("mode=count&count=3&slide=2&combine=string&completionPredicate=header.last" + store);
        for (int n = 1; n <= 10; n++) {
            routes.send("collect:x", n % 10, "last", n == 4 || n == 7);
        }
        assertThat(next(4)).containsExactly("123", "34", "567", "890");
    }

    @Test
    void aStopSendsTheWindowThatHasSomethingNew() throws Exception {
        start("mode=count&count=3&slide=2&combine=string");
        routes.send("collect:x?each=body", List.of("a", "b", "c", "d"));
        routes.context.stop();
        assertThat(next(2)).containsExactly("abc", "cd");
    }

    @Test
    void aKeyThatFallsQuietIsForgotten() throws Exception {
        start("mode=count&count=2&slide=1&combine=string&correlate=header.k&timeout=1m");
        routes.send("collect:x?each=body", List.of("a", "b"), "k", 1);
        routes.advance(Duration.ofMinutes(1));
        assertThat(routes.collectors().budget().held()).isZero();
        routes.send("collect:x?each=body", List.of("c", "d"), "k", 1);
        assertThat(next(2)).containsExactly("ab", "cd");
    }

    @Test
    void aMessageIsInEveryWindowThatCoversIt() throws Exception {
        start("mode=time&window=30s&slide=10s&combine=string");
        routes.send("collect:x", "a");
        routes.advance(Duration.ofSeconds(10));
        routes.send("collect:x", "b");
        routes.advance(Duration.ofMinutes(5));
        assertThat(next(4)).containsExactly("a", "ab", "ab", "b");
        await().until(() -> routes.collectors().budget().held() == 0);
        assertThat(routes.out.size() + routes.collector("x").openSets()).isZero();
    }

    @Test
    void aRouteThatChangesAValueDoesNotChangeTheNextWindow() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&slide=1")
                .process(exchange -> {
                    List<?> values = exchange.getMessage().getBody(List.class);
                    exchange.getMessage().setBody(values.toString());
                    values.forEach(value -> ((Map<?, ?>) value).clear());
                })
                .process(routes.out));
        List.of(1, 2, 3).forEach(n -> routes.send("collect:x", new HashMap<>(Map.of("n", n))));
        assertThat(next(2)).containsExactly("[{n=1}, {n=2}]", "[{n=2}, {n=3}]");
    }

    @Test
    void silenceIsSentFromTheStartAndAfterAReset() throws Exception {
        start("mode=time&window=10s&sendEmpty=true");
        routes.advance(Duration.ofSeconds(15));
        routes.send("collect:x", "a");
        routes.advance(Duration.ofSeconds(20));
        routes.send("collect:x?action=reset", null);
        routes.advance(Duration.ofSeconds(5));
        assertThat(next(4)).containsExactly(List.of(), List.of("a"), List.of(), List.of());
        routes.context.stop();
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aWindowThatWasSentEarlyWasNotSilent() throws Exception {
        start("mode=time&window=10s&sendEmpty=true&completionPredicate=header.now");
        routes.send("collect:x", "a", "now", true);
        routes.advance(Duration.ofSeconds(10));
        routes.send("collect:x", "b", "now", true);
        routes.send("collect:x", "c");
        routes.advance(Duration.ofSeconds(20));
        assertThat(next(4)).containsExactly(List.of("a"), List.of("b"), List.of("c"), List.of());
    }

    @Test
    void emptyWindowsDoNotPileUpForAStoppedRoute() throws Exception {
        start("mode=time&window=1s&sendEmpty=true");
        routes.context.getRouteController().stopAllRoutes();
        routes.advance(Duration.ofHours(1));
        routes.context.getRouteController().startAllRoutes();
        routes.send("collect:x", "a");
        routes.advance(Duration.ofSeconds(1));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a"));
    }

    @Test
    void aWindowThatIsSentEvenIfEmptyIsNotCutForRoom() throws Exception {
        routes.component().setMaxMemory("10kb");
        start("mode=time&window=1s&sendEmpty=true");
        assertThat(routes.trySend("collect:x", "a".repeat(20_000)).getException())
                .isInstanceOf(CollectorFullException.class);
    }

    @Test
    void storedWindowsSlideAndAreSentEmpty() throws Exception {
        start("mode=time&window=200ms&slide=100ms&sendEmpty=true&dataSource=#db");
        assertThat(routes.out.nextBody()).isEqualTo(List.of());
        routes.send("collect:x", "a");
        await().until(() -> routes.out.nextBody().equals(List.of("a")));
        assertThat(next(2)).containsExactly(List.of("a"), List.of());
    }
}
