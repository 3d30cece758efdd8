package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.CollectStrategy;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Plain;
import jakarta.activation.DataHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.attachment.AttachmentMessage;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends odd values at random to every shape in every mode. Each value holds a number of its own, by which it is looked for
 * in what comes out. The seed is the options, so a failure repeats.
 */
class OddValuesTest {
    private static final List<String> SHAPES = List.of(
            "combine=array",
            "addTimestamp=true",
            "parseJson=true",
            "combine=object",
            "combine=groups",
            "combine=merged&onClash=suffix",
            "combine=string&joiner=;",
            "combine=bytes",
            "combine=concat",
            "combine=zip&onClash=suffix",
            "combine=keyMatch&matchOn=id",
            "combine=reduce&reduce=$append($A, [payload])&initial=[]",
            "combine=first",
            "combine=summary",
            "combine=#bodies");
    private static final List<String> MODES = List.of(
            "mode=slots&correlate=header.key",
            "mode=slots&correlate=none",
            "mode=latest",
            "mode=auto&correlate=header.key&partIndex=header.part&partCount=header.of",
            "mode=count&count=3",
            "mode=count&count=3&dataSource=#db",
            "mode=time&window=1m",
            "mode=mixed&count=3&window=1m",
            "mode=propertyChange&changeOn=header.key",
            "mode=manual");
    private static final int MESSAGES = 24;
    private static final Routes ROUTES = new Routes().withDatabase().frozen();
    private static int collectors;

    /**
     * A body to send.
     *
     * @param trace what shows that the value is in a result; null for a value with no content, such as a blank one
     */
    private record Odd(Object body, String trace, boolean hasSource) {}

    @BeforeAll
    static void start() {
        ROUTES.context.getRegistry().bind("bodies", AggregationStrategies.groupedBody());
        ROUTES.context.start();
    }

    @AfterAll
    static void stop() {
        ROUTES.close();
    }

    private static Odd oddValue(Random random, int number) {
        String trace = Integer.toString(7_000_000 + number);
        Object[] values = {
            Map.of("id", trace),
            List.of(Map.of("id", trace)),
            List.of(trace),
            trace,
            Integer.valueOf(trace),
            ("é" + trace).getBytes(UTF_8),
            "{\"id\":" + trace + "}",
            "{\"id\":" + trace,
            "<html>" + trace + "</html>",
            null,
            "",
            " \r\n",
            List.of()
        };
        int kind = random.nextInt(values.length + 3);
        if (kind < values.length) {
            return new Odd(Collections.singletonMap("v", values[kind]), kind < 9 ? trace : null, true);
        }
        Object[] withoutSource = {Map.of("V", trace), "<html>" + trace + "</html>", null};
        return new Odd(withoutSource[kind - values.length], trace, false);
    }

    static Stream<String> everyShapeAndMode() {
        return MODES.stream().flatMap(mode -> SHAPES.stream().map(shape -> mode + "&" + shape));
    }

    @ParameterizedTest
    @MethodSource("everyShapeAndMode")
    void anAcceptedMessageIsInAResultOrIsDiscardedWithAReason(String options) throws Exception {
        String name = "collect:odd" + collectors++;
        List<String> told = Collections.synchronizedList(new ArrayList<>());
        RouteBuilder.addRoutes(ROUTES.context, r -> {
            r.from("direct:0" + name).to(name);
            r.from("direct:1" + name).to(name);
            r.from(name + "?source=body.v&target=body&discardUri=direct:" + name + "&" + options)
                    .process(result -> told.add(textOf(result.getMessage().getBody())));
            r.from("direct:" + name).process(discard -> {
                if (discard.getMessage().getHeader(CollectHeaders.DISCARD_REASON) != null) {
                    told.add(textOf(discard.getMessage().getBody()));
                }
            });
        });
        Random random = new Random(options.hashCode());
        List<String> traces = new ArrayList<>();
        int lastKey = -1;

        for (int n = 0; n < MESSAGES; n++) {
            Odd odd = oddValue(random, n);
            Exception refusal = ROUTES.trySend(
                            "direct:" + n % 2 + name, odd.body(), "key", n / 2, "part", n % 2, "of", 2)
                    .getException();
            if (refusal != null) {
                assertThat(refusal).hasMessageContaining(name + " refused a message");
                continue;
            }
            // A message whose change ends a batch is a marker, and only that may add no item.
            boolean isMarker = options.contains("changeOn") && lastKey >= 0 && lastKey != n / 2;
            assertThat(odd.hasSource() || isMarker)
                    .as("message %d has a value", n)
                    .isTrue();
            if (odd.hasSource() && odd.trace() != null) {
                traces.add(odd.trace());
            }
            lastKey = n / 2;
        }
        ROUTES.send(name + "?action=resetAll", null);

        await().pollInterval(Duration.ofMillis(2))
                .untilAsserted(() -> assertThat(traces)
                        .allSatisfy(trace ->
                                assertThat(List.copyOf(told).toString()).contains(trace)));
    }

    /** Under {@code first}, a strategy is asked to drop all values but one. */
    static Stream<String> everyShapeOfAStrategy() {
        return SHAPES.stream().filter(shape -> !shape.equals("combine=first"));
    }

    @ParameterizedTest
    @MethodSource("everyShapeOfAStrategy")
    void aPartIsInTheResultOfItsStrategyOrIsNamedAsFailed(String options) throws Exception {
        String uri = "direct:odd" + collectors++;
        CollectStrategy[] strategy = {Collect.array().source("body.v").target("body")};
        Stream.of(options.split("&"))
                .map(option -> option.split("=", 2))
                .forEach(pair -> strategy[0] = strategy[0].option(pair[0], pair[1]));
        RouteBuilder.addRoutes(
                ROUTES.context,
                r -> r.from(uri)
                        .split(r.body(), strategy[0])
                        .setBody(part -> part.getMessage().getBody(Odd.class).body()));
        Random random = new Random(options.hashCode());

        for (int round = 0; round < MESSAGES; round++) {
            List<Odd> parts = List.of(oddValue(random, 0), oddValue(random, 1));
            Exchange reply = ROUTES.trySend(uri, parts);
            for (int n = 0; n < parts.size(); n++) {
                if (Sink.statusesOf(reply).get(n).equals("failed")) {
                    assertThat(reply.getException() != null || options.equals("combine=summary"))
                            .isTrue();
                } else if (parts.get(n).trace() != null) {
                    assertThat(textOf(reply.getMessage().getBody()))
                            .contains(parts.get(n).trace());
                }
            }
        }
    }

    static Stream<String> everyShapeWithCallers() {
        return Stream.of(
                        "mode=count&count=3",
                        "mode=count&count=3&headers=last",
                        "mode=slots&correlate=none",
                        "mode=auto&correlate=header.key&partCount=header.of")
                .flatMap(mode ->
                        SHAPES.stream().filter(shape -> !shape.contains("#")).map(shape -> mode + "&" + shape));
    }

    /** The values are shared on purpose. All else that a caller sends has its name in it. */
    @ParameterizedTest
    @MethodSource("everyShapeWithCallers")
    void aReplyHoldsNothingThatOnlyAnotherCallerSent(String options) throws Exception {
        String name = "collect:odd" + collectors++;
        List<String> callers = List.of("ada", "bob", "cyd");
        RouteBuilder.addRoutes(ROUTES.context, r -> {
            callers.forEach(caller -> r.from("direct:" + caller + name).to(name + "?reply=true"));
            r.from(name + "?source=body.v&timeout=1m&" + options + (options.contains("reduce") ? "&target=body.v" : ""))
                    .log("answered");
        });
        Random random = new Random(options.hashCode());
        Map<String, CompletableFuture<Exchange>> calls = new HashMap<>();

        for (String caller : callers) {
            CompletableFuture<Exchange> call;
            do {
                call = call("direct:" + caller + name, caller, oddValue(random, calls.size()));
            } while (call.isDone() && call.get().getException() != null);
            calls.put(caller, call);
        }

        for (String caller : callers) {
            Exchange reply = calls.get(caller).get(10, TimeUnit.SECONDS);
            Message message = reply.getMessage();
            String all = textOf(message.getBody())
                    + message.getHeaders()
                    + reply.getProperties()
                    + reply.getVariables()
                    + reply.getMessage(AttachmentMessage.class).getAttachmentNames();
            assertThat(reply.getException()).isNull();
            assertThat(callers).filteredOn(other -> all.contains("of " + other)).containsExactly(caller);
        }
    }

    /** A refusal is there when this returns, as the send runs on this thread until it waits for its set. */
    private static CompletableFuture<Exchange> call(String uri, String caller, Odd odd) throws Exception {
        String secret = "of " + caller;
        Map<Object, Object> body = new HashMap<>(odd.body() instanceof Map<?, ?> fields ? fields : Map.of());
        body.putAll(Map.of("user", Map.of("name", secret), caller, secret));
        var endpoint = ROUTES.context.getEndpoint(uri);
        Exchange exchange = endpoint.createExchange();
        exchange.getMessage().setBody(body);
        exchange.getMessage()
                .getHeaders()
                .putAll(Map.of("key", 1, "of", 3, "user", new HashMap<>(Map.of("name", secret)), caller, secret));
        exchange.setProperty(caller, secret);
        exchange.setVariable(caller, secret);
        exchange.getMessage(AttachmentMessage.class).addAttachment(secret, new DataHandler(secret, "text/plain"));
        CompletableFuture<Exchange> reply = new CompletableFuture<>();
        endpoint.createAsyncProducer().process(exchange, sync -> reply.complete(exchange));
        return reply;
    }

    private static String textOf(Object body) {
        return Json.write(Plain.copy(body, leaf -> leaf instanceof byte[] bytes ? new String(bytes, UTF_8) : leaf));
    }
}
