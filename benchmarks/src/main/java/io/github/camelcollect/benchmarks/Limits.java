package io.github.camelcollect.benchmarks;

import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.CollectException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Goes past each stated limit at its default, and shows how soon it is refused and that the collector goes on. */
final class Limits {
    private static final int MILLION = 1_000_000;

    /** Sends what is within the limit, and returns the message that passes it. */
    private interface Approach {
        Object body(Limits collector) throws Exception;
    }

    private final Rig rig = new Rig();
    private final AtomicReference<@Nullable Throwable> raised = new AtomicReference<>();
    private final LongAdder sets = new LongAdder();

    private Limits() {}

    static void run() throws Exception {
        System.out.println("| Limit | Refused in | With |\n|---|--:|---|");
        String once = "mode=count&count=1&";
        check("maxOpenSets", "mode=manual&correlate=body&completionPredicate=${body} == 0", 0, collector -> {
            IntStream.range(1, MILLION + 1).forEach(collector::send);
            return -1;
        });
        check(
                "maxSetSize",
                "mode=auto&correlate=body.id&partIndex=body.index&partCount=body.count",
                Map.of("id", 1, "index", 0, "count", 1),
                collector -> Map.of("id", 2, "index", 0, "count", 2_000_000_000));
        check("JSON size", once + "combine=merged", "{}", collector -> "[" + "1,".repeat(70 * MILLION) + "1]");
        check("JSON depth", once + "combine=merged", "{}", collector -> "[".repeat(MILLION));
        check(
                "Nesting of a value",
                once + "combine=string",
                "text",
                collector -> Stream.<Object>iterate(List.of(), List::of)
                        .skip(MILLION)
                        .findFirst()
                        .orElseThrow());
        check(
                "Key-match rows",
                once + "combine=keyMatch&match[0].lists=in.a,in.b&match[0].on=id",
                Map.of("a", List.of(), "b", List.of()),
                collector -> {
                    List<Object> repeated = Collections.nCopies(100_000, Map.of("id", 1));
                    return Map.of("a", repeated, "b", repeated);
                });
        check(
                "JSONata recursion",
                once + "initial=0&reduce=($f := function($n) {$n = 0 ? 0 : 1 + $f($n - 1)}; $f(payload))",
                1,
                collector -> MILLION);
        check(
                "JSONata time",
                once + "initial=0&reduce=($f := function($n) {$n = 0 ? 0 : $f($n)}; $f(payload))",
                0,
                collector -> 1);
        check("JSONata memory", once + "initial=0&reduce=$pad('', payload)", 1, collector -> 2_000_000_000);
        check(
                "Regular expression",
                once + "initial=0&reduce=$contains(payload, /^(.*a){30}$/)",
                "b",
                collector -> "a".repeat(60) + "!");
    }

    private static void check(String limit, String options, Object good, Approach approach) throws Exception {
        Limits collector = new Limits();
        try (Rig rig = collector.rig) {
            // Or this would be the limit that is reached first.
            rig.context.getComponent("collect", CollectComponent.class).setMaxMemory("100%");
            rig.routes(r -> {
                r.onException(CollectException.class)
                        .handled(true)
                        .process(exchange ->
                                collector.raised.set(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)));
                r.from("direct:in").routeId("in").to("collect:x");
                r.from("collect:x?" + options).process(exchange -> collector.sets.increment());
            });
            Object tooMuch = approach.body(collector);
            long start = System.nanoTime();
            collector.send(tooMuch);
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            Throwable refusal = collector.raised.getAndSet(null);
            rig.template().sendBody("collect:x?action=resetAll", "");
            collector.send(good);
            if (refusal == null || collector.raised.get() != null || collector.sets.sum() != 1) {
                throw new IllegalStateException(
                        limit + " was not refused, or the collector did not go on", collector.raised.get());
            }
            System.out.printf(Locale.ROOT, "| %s | %,d ms | %s |%n", limit, millis, refusal.getMessage());
        }
    }

    private void send(Object body) {
        rig.template().sendBody("direct:in", body);
    }
}
