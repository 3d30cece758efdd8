package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random sends, waits, actions, route stops and reloads. Whatever happens, an accepted message has exactly one fate. */
class ModelTest {
    private static final List<String> MODES = List.of(
            "mode=count&count=3",
            "mode=time&window=4s&maxBytes=12",
            "mode=mixed&count=4&window=5s&timeout=3s",
            "mode=propertyChange&changeOn=header.i&includeChange=true&window=6s",
            "mode=manual&completionPredicate=${header.i} == 2&maxSetSize=4",
            "mode=auto&partIndex=header.i&partCount=header.n&timeout=4s&rememberFor=2s&onTimeout=partial",
            "mode=auto&partIndex=header.i&partCount=header.n&deadline=4s&onTimeout=discard&rememberFor=0",
            "mode=slots&wires=w0,w1,w2&timeout=5s",
            "mode=slots&wires=w0,w1,w2&onDuplicate=replace&rememberFor=1s&deadline=3s");

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private final AtomicInteger rejected = new AtomicInteger();
    private final Set<Object> accepted = new HashSet<>();
    private final Queue<Object> fates = new ConcurrentLinkedQueue<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void everyAcceptedMessageIsInOneSetOrOneDiscard(int seed) throws Exception {
        Random random = new Random(seed);
        routes.start(r -> r.from("direct:discards").process(this::record));
        load(random);
        for (int step = 0; step < 2000; step++) {
            int roll = random.nextInt(100);
            String key = "k" + random.nextInt(4);
            int index = random.nextInt(3);
            if (roll < 75) {
                String body = "m" + step;
                Exchange sent = routes.trySend(
                        "collect:x?wire=w" + index, body, "k", key, "i", index, "n", random.nextInt(20) == 0 ? 2 : 3);
                if (sent.getException() == null) {
                    accepted.add(body);
                } else {
                    assertThat(sent.getException())
                            .isInstanceOf(CollectException.class)
                            .hasMessageNotContaining("java.lang");
                }
            } else if (roll < 88) {
                routes.advance(ofMillis(random.nextInt(3000)));
            } else if (roll < 94) {
                routes.send(
                        "collect:x?action="
                                + List.of("complete", "reset", "completeAll", "resetAll")
                                        .get(random.nextInt(4)),
                        "",
                        "k",
                        key);
            } else if (roll < 95) {
                routes.context.getRouteController().stopRoute("collector");
            } else if (roll < 98) {
                routes.context.getRouteController().startRoute("collector");
            } else {
                load(random);
            }
        }
        routes.close();
        assertThat(accepted).hasSizeGreaterThan(1000);
        assertThat(fates).as("with a second fate, or never accepted").allMatch(accepted::remove);
        assertThat(accepted).as("lost").isEmpty();
        assertThat(rejected).as("sets that met a stopped route").hasValue(0);
    }

    private void load(Random random) throws Exception {
        String options = MODES.get(random.nextInt(MODES.size()));
        routes.start(r -> r.from("collect:x?correlate=header.k&discardUri=direct:discards&" + options)
                .routeId("collector")
                .errorHandler(r.defaultErrorHandler().logExhausted(false))
                .filter(exchange -> exchange.getMessage().getBody().hashCode() % 7 == 0)
                .throwException(new IllegalStateException("unlucky"))
                .end()
                .process(this::record));
    }

    private void record(Exchange exchange) {
        if (String.valueOf(caughtBy(exchange)).contains("RejectedExecution")) {
            rejected.incrementAndGet();
        }
        Object body = exchange.getMessage().getBody();
        fates.addAll(body instanceof List<?> set ? set : List.of(body));
    }
}
