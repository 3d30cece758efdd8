package io.github.camelcollect.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random collectors, sends and ends. Each message is a token such as {@code t7}, and each send has a source that, when it
 * is committed, looks whether all its tokens have come out.
 */
class RandomHoldsTest {
    private static final Pattern TOKEN = Pattern.compile("t\\d+");
    private static final List<String> COLLECTORS = List.of(
            "mode=count&count=3",
            "mode=count&count=4&bisect=true",
            "mode=mixed&count=3&window=1m&correlate=body.key&bisect=true",
            "mode=time&window=1m&correlate=body.key&combine=object&keyBy=body.n",
            "mode=propertyChange&changeOn=body.key&maxBytes=10",
            "mode=count&count=5&keep=none&combine=string&joiner=,",
            "mode=time&window=1m&keep=none&reduce=$append($A, payload)&initial=[]",
            "wires=a,b&correlate=body.key&timeout=1m",
            "wires=a,b&correlate=body.key&timeout=1m&onTimeout=discard&onDuplicate=replace&rememberFor=30s",
            "wires=a,b&correlate=body.key&onTimeout=partial&onDuplicate=keepFirst&maxOpenSets=2",
            "wires=a,b&correlate=body.key&onDuplicate=fail",
            "mode=auto&correlate=body.key&partIndex=body.n&partCount=body.of&timeout=1m&onTimeout=partial&rememberFor=30s",
            "mode=auto&correlate=body.key&partIndex=body.n&partCount=body.of&keep=none&combine=string&joiner=,&rememberFor=0",
            "mode=auto",
            "mode=auto&keep=none&combine=bytes&joiner=,");

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private final Set<String> safe = ConcurrentHashMap.newKeySet();
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    private boolean stored;
    private int tokens;

    private final class Source extends ExchangeAcknowledgement {
        final List<String> own = new ArrayList<>();
        final AtomicInteger ends = new AtomicInteger();

        @Override
        protected void finish(Exception rollBackFor) {
            ends.incrementAndGet();
            if (rollBackFor == null && !stored && !safe.containsAll(own)) {
                faults.add("committed before all of " + own + " came out");
            }
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 15 * Integer.getInteger("collect.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingLeaksAndNothingIsAcknowledgedEarly(int seed) throws Exception {
        Random random = new Random(seed);
        String options = COLLECTORS.get(seed % COLLECTORS.size());
        boolean rejoins = options.startsWith("mode=auto") && !options.contains("partIndex");
        start(options, random);
        MemoryBudget budget = routes.collectors().budget();

        for (int step = 0; step < 60; step++) {
            int choice = random.nextInt(20);
            if (choice == 0) {
                routes.advance(Duration.ofSeconds(40));
            } else if (choice == 1 && !rejoins) {
                // Nothing is left of folded messages to show that they were reset.
                routes.trySend(
                        "collect:x?action="
                                + (random.nextBoolean() && !options.contains("none") ? "resetAll" : "completeAll"),
                        "");
            } else {
                send(
                        rejoins ? "split" : List.of("one", "split", "each").get(random.nextInt(3)),
                        options.contains("wires"),
                        random);
            }
            // A split would wait for the stopped route, so it is stopped only after the last.
            if (step == (rejoins ? 59 : 55) && random.nextInt(4) == 0) {
                routes.context.getRouteController().stopRoute("x");
            }
        }
        routes.close();

        assertThat(faults).as(options).isEmpty();
        assertThat(sources).as(options).allMatch(source -> source.ends.get() == 1, "has ended once");
        assertThat(budget.held()).as(options).isZero();
    }

    private void start(String options, Random random) throws Exception {
        stored = random.nextInt(8) == 0 && !options.contains("none");
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:holds" + random.nextInt());
        routes.context.getRegistry().bind("db", database);
        routes.component().setMaxMemory(random.nextInt(3) == 0 ? "30kB" : "10MB");
        boolean chained = random.nextBoolean() && !stored;
        int failEvery = random.nextBoolean() ? 7 : Integer.MAX_VALUE;
        Processor insert = exchange -> {
            if (tokensOf(exchange).stream().anyMatch(token -> Integer.parseInt(token.substring(1)) % failEvery == 6)) {

                throw new IllegalStateException("a bad row");
            }
        };
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("direct:one")
                    .process(this::begin)
                    .setBody(r.simple("${body[0]}"))
                    .toD("collect:x${header.wire}");
            r.from("direct:each").process(this::begin).toD("collect:x${header.each}");
            r.from("direct:split").process(this::begin).split(r.body()).toD("collect:x${header.wire}");
            r.from("collect:x?source=body.token&target=body&discardUri=direct:discards&" + options
                            + (stored ? "&dataSource=#db&maxRedeliveries=0" : ""))
                    .routeId("x")
                    .to(chained ? "collect:next" : "direct:out");
            r.from("collect:next?mode=count&count=2&combine=string&joiner=,").to("direct:out");
            r.from("direct:out").process(insert).process(exchange -> safe.addAll(tokensOf(exchange)));
            r.from("direct:discards").process(exchange -> {
                String reason = exchange.getMessage().getHeader(CollectHeaders.DISCARD_REASON, String.class);
                if (!reason.equals("stopped") && (!reason.equals("failed") || options.contains("bisect"))) {
                    safe.addAll(tokensOf(exchange));
                }
            });
        });
    }

    private void begin(Exchange exchange) {
        Source source = new Source();
        source.own.addAll(tokensOf(exchange));
        sources.add(source);
        source.beginOn(exchange);
    }

    private void send(String way, boolean wired, Random random) {
        List<Map<String, Object>> rows = Stream.generate(() -> {
                    Map<String, Object> row = new HashMap<>(Map.of(
                            "token", "t" + tokens++, "n", random.nextInt(3), "of", 3, "filler", "x".repeat(500)));
                    row.compute("key", (name, none) -> random.nextInt(15) == 0 ? null : random.nextInt(4));
                    return row;
                })
                .limit(way.equals("one") ? 1 : 1 + random.nextInt(4))
                .toList();
        String wire = wired ? "wire=" + (random.nextBoolean() ? "a" : "b") : "";
        routes.trySend(
                "direct:" + way,
                rows,
                "wire",
                wired ? "?" + wire : "",
                "each",
                "?each=body" + (wired ? "&" + wire : ""),
                "shared",
                new byte[5000]);
    }

    private static List<String> tokensOf(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        String text = body instanceof Collection || body instanceof Map
                ? body.toString()
                : exchange.getMessage().getBody(String.class);
        return TOKEN.matcher(String.valueOf(text))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
