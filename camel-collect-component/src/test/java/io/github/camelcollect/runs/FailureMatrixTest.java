package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Three wires, of which the middle one meets each fate, under each error handler and each way of fanning out. */
class FailureMatrixTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final ForkJoinPool arms = new ForkJoinPool(4);

    enum Trait {
        /** The third branch starts only once the second has ended. */
        IN_TURN,
        /** The third branch does not start if the second fails. */
        BREAKS_OFF,
        /** The sender's error handler never tries a branch again. */
        DETACHED,
        /** The second branch waits for the others, which its failure might otherwise keep from starting. */
        RACES
    }

    record FanOut(String name, String endpoint, BiConsumer<RouteDefinition, String[]> steps, Set<Trait> traits) {
        static FanOut of(String name, String endpoint, BiConsumer<RouteDefinition, String[]> steps, Trait... traits) {
            return new FanOut(name, endpoint, steps, Set.of(traits));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static final String DIRECT = "direct:%s";
    private static final String SEDA = "seda:%s?pollTimeout=5";
    private static final List<FanOut> FAN_OUTS = List.of(
            FanOut.of("pipeline", DIRECT, RouteDefinition::to, Trait.IN_TURN, Trait.BREAKS_OFF),
            FanOut.of("multicast", DIRECT, (from, to) -> from.multicast().to(to), Trait.IN_TURN),
            FanOut.of(
                    "parallel",
                    DIRECT,
                    (from, to) -> from.multicast().parallelProcessing().to(to)),
            FanOut.of(
                    "stopOnException",
                    DIRECT,
                    (from, to) -> from.multicast().stopOnException().to(to),
                    Trait.IN_TURN,
                    Trait.BREAKS_OFF),
            FanOut.of(
                    "parallel stopOnException",
                    DIRECT,
                    (from, to) -> from.multicast()
                            .parallelProcessing()
                            .executorService("arms")
                            .stopOnException()
                            .to(to),
                    Trait.RACES),
            FanOut.of(
                    "shareUnitOfWork",
                    DIRECT,
                    (from, to) -> from.multicast().shareUnitOfWork().to(to),
                    Trait.IN_TURN),
            FanOut.of(
                    "transacted",
                    DIRECT,
                    (from, to) -> from.transacted().multicast().to(to),
                    Trait.IN_TURN,
                    Trait.DETACHED),
            FanOut.of("recipientList", DIRECT, (from, to) -> from.recipientList(Builder.header("to")), Trait.IN_TURN),
            FanOut.of(
                    "parallel recipientList",
                    DIRECT,
                    (from, to) -> from.recipientList(Builder.header("to")).parallelProcessing()),
            FanOut.of(
                    "recipientList, shareUnitOfWork",
                    DIRECT,
                    (from, to) -> from.recipientList(Builder.header("to")).shareUnitOfWork(),
                    Trait.IN_TURN),
            FanOut.of(
                    "recipientList to seda",
                    SEDA,
                    (from, to) -> from.recipientList(Builder.header("to")),
                    Trait.DETACHED),
            FanOut.of(
                    "routingSlip",
                    DIRECT,
                    (from, to) -> from.routingSlip(Builder.header("to")),
                    Trait.IN_TURN,
                    Trait.BREAKS_OFF),
            FanOut.of("wireTap", DIRECT, (from, to) -> Arrays.stream(to).forEach(from::wireTap)),
            FanOut.of("seda", SEDA, RouteDefinition::to, Trait.DETACHED),
            FanOut.of(
                    "seda, concurrentConsumers", SEDA + "&concurrentConsumers=2", RouteDefinition::to, Trait.DETACHED),
            FanOut.of(
                    "seda, multipleConsumers",
                    "seda:%2$s?pollTimeout=5&multipleConsumers=true",
                    (from, to) -> from.to(to[0]),
                    Trait.DETACHED),
            FanOut.of(
                    "seda, waiting",
                    SEDA + "&waitForTaskToComplete=Always",
                    RouteDefinition::to,
                    Trait.IN_TURN,
                    Trait.BREAKS_OFF));

    /** All but the first two try a step once more. */
    enum Handler {
        DEFAULT,
        NONE,
        RETRYING,
        DEAD_LETTER,
        DEAD_LETTER_TO_COLLECTOR,
        HANDLED,
        NOT_HANDLED,
        CONTINUED,
        /** The branches have no error handler, so that the sender's tries their whole route again. */
        SENDERS_ONLY
    }

    enum Fate {
        DELIVERS,
        THROWS_ONCE,
        THROWS_EARLY,
        THROWS_AFTER_DELIVERING,
        IS_FILTERED,
        HANGS
    }

    /** One run, which travels in a header. */
    static final class Cell {
        final Fate fate;
        final AtomicInteger attempts = new AtomicInteger();
        final CountDownLatch othersDelivered;
        final CountDownLatch hanging = new CountDownLatch(1);
        final CountDownLatch released = new CountDownLatch(1);

        Cell(Fate fate, FanOut fanOut) {
            this.fate = fate;
            othersDelivered = new CountDownLatch(fanOut.traits().contains(Trait.IN_TURN) ? 1 : 2);
        }

        static Cell of(Exchange exchange) {
            return exchange.getMessage().getHeader("cell", Cell.class);
        }

        void beforeWire() throws InterruptedException {
            if (fate == Fate.THROWS_EARLY || (fate == Fate.THROWS_ONCE && attempts.incrementAndGet() == 1)) {
                throw new IllegalStateException("early");
            } else if (fate == Fate.HANGS) {
                hanging.countDown();
                await(released);
            }
        }

        void afterWire() {
            if (fate == Fate.THROWS_AFTER_DELIVERING) {
                throw new IllegalStateException("afterwards");
            }
        }
    }

    static Stream<Arguments> fanOuts() {
        return FAN_OUTS.stream()
                .flatMap(fanOut -> Stream.of(Arguments.of(fanOut, false), Arguments.of(fanOut, true)))
                .filter(row ->
                        row.get()[1].equals(false) || !row.get()[0].toString().startsWith("parallel"));
    }

    @ParameterizedTest(name = "{0}, pooled={1}")
    @MethodSource("fanOuts")
    void eachRunHasOneOutcomeThatShowsEachSlot(FanOut fanOut, boolean pooled) throws Exception {
        Failing.addTransactions(Failing.pooled(routes, pooled).frozen());
        routes.context.getRegistry().bind("arms", arms);
        for (Handler handler : Handler.values()) {
            RouteBuilder.addRoutes(routes.context, r -> addRoutes(r, fanOut, handler));
        }
        routes.context.start();

        List<String> wrong = new ArrayList<>();
        for (Handler handler : Handler.values()) {
            for (Fate fate : Fate.values()) {
                String expected = statusesFor(fanOut, handler, fate);
                String actual = run(fanOut, handler, fate);
                if (!actual.equals(expected)) {
                    wrong.add(handler + ", " + fate + ": " + actual + " instead of " + expected);
                }
            }
        }

        assertThat(wrong).isEmpty();
        Failing.assertNothingMore(routes);
    }

    private static String statusesFor(FanOut fanOut, Handler handler, Fate fate) {
        boolean retries = handler != Handler.DEFAULT
                && handler != Handler.NONE
                && !(handler == Handler.SENDERS_ONLY && fanOut.traits().contains(Trait.DETACHED));
        String afterFailure = fanOut.traits().contains(Trait.BREAKS_OFF) ? "failed" : "ok";
        if (fate == Fate.IS_FILTERED) {
            return "ok skipped ok";
        } else if (fate == Fate.HANGS) {
            return fanOut.traits().contains(Trait.IN_TURN) ? "ok missing missing" : "ok missing ok";
        } else if (fate == Fate.DELIVERS || handler == Handler.CONTINUED || (fate == Fate.THROWS_ONCE && retries)) {
            return "ok ok ok";
        }
        return (fate == Fate.THROWS_AFTER_DELIVERING ? "ok ok " : "ok failed ") + afterFailure;
    }

    private String run(FanOut fanOut, Handler handler, Fate fate) throws Exception {
        Cell cell = new Cell(fate, fanOut);
        Future<Exchange> sent = routes.template().asyncSend("direct:" + handler, exchange -> {
            exchange.getMessage().setHeader("cell", cell);
            exchange.getMessage().setHeader("to", List.of(endpoints(fanOut, handler)));
        });
        if (fate == Fate.HANGS) {
            await(cell.hanging);
            await(cell.othersDelivered);
            routes.advance(Duration.ofMinutes(1));
        }
        Exchange outcome = routes.out.next("the set of %s, %s, %s".formatted(fanOut, handler, fate));
        cell.released.countDown();
        sent.get();
        // An arm may outlive its multicast, and must not overlap the next run.
        assertThat(arms.awaitQuiescence(10, TimeUnit.SECONDS))
                .as("the arms ended")
                .isTrue();
        assertThat(Cell.of(outcome)).as("the run after %s, %s", handler, fate).isSameAs(cell);
        return String.join(" ", Sink.statusesOf(outcome));
    }

    private static String[] endpoints(FanOut fanOut, Handler handler) {
        return Stream.of("a", "b", "c")
                .map(wire -> fanOut.endpoint().formatted(handler + "-" + wire, handler))
                .toArray(String[]::new);
    }

    private void addRoutes(RouteBuilder r, FanOut fanOut, Handler handler) {
        String collector = "collect:" + handler;
        r.errorHandler(
                switch (handler) {
                    case DEFAULT -> Failing.quiet(r);
                    case NONE, SENDERS_ONLY -> r.noErrorHandler();
                    case DEAD_LETTER ->
                        r.deadLetterChannel("log:dead?level=OFF")
                                .maximumRedeliveries(1)
                                .redeliveryDelay(0);
                    case DEAD_LETTER_TO_COLLECTOR ->
                        r.deadLetterChannel(collector).maximumRedeliveries(1).redeliveryDelay(0);
                    default -> Failing.quiet(r).maximumRedeliveries(1);
                });
        switch (handler) {
            case HANDLED, NOT_HANDLED ->
                r.onException(IllegalStateException.class)
                        .maximumRedeliveries(1)
                        .redeliveryDelay(0)
                        .logExhausted(false)
                        .handled(handler == Handler.HANDLED)
                        .setBody(r.constant("sorry"));
            case CONTINUED ->
                r.onException(IllegalStateException.class)
                        .maximumRedeliveries(1)
                        .redeliveryDelay(0)
                        .logExhausted(false)
                        .continued(true);
            default -> {}
        }
        String[] to = endpoints(fanOut, handler);
        RouteDefinition trigger = r.from("direct:" + handler);
        if (handler == Handler.SENDERS_ONLY) {
            trigger.errorHandler(Failing.quiet(r).maximumRedeliveries(1));
        }
        fanOut.steps().accept(trigger, to);

        r.from(to[0])
                .to(collector)
                .process(exchange -> Cell.of(exchange).othersDelivered.countDown());
        r.from(to[1])
                .process(exchange -> {
                    if (fanOut.traits().contains(Trait.RACES)) {
                        await(Cell.of(exchange).othersDelivered);
                    }
                    Cell.of(exchange).beforeWire();
                })
                .filter(exchange -> Cell.of(exchange).fate != Fate.IS_FILTERED)
                .to(collector)
                .process(exchange -> Cell.of(exchange).afterWire());
        r.from(to[2])
                .to(collector)
                .process(exchange -> Cell.of(exchange).othersDelivered.countDown());
        r.from(collector + "?deadline=1m&onTimeout=partial&" + Failing.LENIENT).process(routes.out);
    }
}
