package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random events and silences go through a route, and through a model that keeps each window as a plain list. */
class EventTimeModelTest {
    private static final long START = Instant.parse("2025-06-01T00:00:00Z").getEpochSecond();
    private static final int SEEDS = Integer.getInteger("collect.seeds", 1);

    private record Event(long time, int value) {}

    /** Times are in seconds. A slide of 0 makes sessions, whose gap is the size. */
    private static final class Key {
        final long size;
        final long slide;
        final long grace;
        final boolean stats;
        final List<String> sent = new ArrayList<>();
        final TreeMap<Long, List<Event>> open = new TreeMap<>();
        final Map<Long, List<Event>> left = new HashMap<>();
        long time = Long.MIN_VALUE;
        long silentFor;

        Key(long size, long slide, long grace, boolean stats) {
            this.size = size;
            this.slide = slide;
            this.grace = grace;
            this.stats = stats;
        }

        boolean take(Event event) {
            time = Math.max(time, event.time());
            while (!open.isEmpty() && remaining() < (slide == 0 ? 0 : 1)) {
                sendFirst();
            }
            boolean taken = slide == 0 ? takeInSession(event) : takeInWindows(event);
            silentFor = taken ? 0 : silentFor;
            return taken;
        }

        boolean takeInWindows(Event event) {
            boolean taken = false;
            for (long start = Math.floorDiv(event.time(), slide) * slide; start + size > event.time(); start -= slide) {
                if (!left.containsKey(start) && start + size + grace > time) {
                    open.computeIfAbsent(start, unused -> new ArrayList<>()).add(event);
                    taken = true;
                }
            }
            return taken;
        }

        boolean takeInSession(Event event) {
            List<Event> joined = new ArrayList<>();
            open.values().removeIf(session -> isNear(session, event) && joined.addAll(session));
            if (joined.isEmpty()
                    && (event.time() + size + grace < time
                            || left.values().stream().anyMatch(session -> isNear(session, event)))) {
                return false;
            }
            joined.add(event);
            open.put(joined.stream().mapToLong(Event::time).min().orElseThrow(), joined);
            return true;
        }

        boolean isNear(List<Event> session, Event event) {
            return session.stream().anyMatch(other -> Math.abs(other.time() - event.time()) <= size);
        }

        void beSilent(long seconds) {
            silentFor += seconds;
            while (!open.isEmpty() && silentFor > 0 && remaining() <= silentFor) {
                sendFirst();
            }
        }

        long endOfFirst() {
            return slide == 0
                    ? open.firstEntry().getValue().stream()
                            .mapToLong(Event::time)
                            .max()
                            .orElseThrow()
                    : open.firstKey() + size;
        }

        long remaining() {
            return endOfFirst() + (slide == 0 ? size : 0) + grace - time;
        }

        void sendFirst() {
            long end = endOfFirst();
            Map.Entry<Long, List<Event>> first = open.pollFirstEntry();
            left.put(slide == 0 ? left.size() : first.getKey(), first.getValue());
            List<Integer> values = first.getValue().stream()
                    .sorted(Comparator.comparingLong(Event::time).thenComparingInt(Event::value))
                    .map(Event::value)
                    .toList();
            sent.add(first.getKey() + " to " + end + ": " + values.size() + " "
                    + (stats ? values.stream().mapToInt(value -> value).sum() : values));
        }
    }

    static Stream<Object[]> cases() {
        long[][] shapes = {{60, 60, 0}, {60, 60, 150}, {60, 20, 0}, {50, 20, 70}, {35, 0, 0}, {30, 0, 15}, {20, 0, 95}};
        return Stream.of(shapes)
                .flatMap(shape -> Stream.of("", "&dataSource=#db", "&combine=stats", "&combine=stats&keep=none")
                        .flatMap(more -> IntStream.range(0, SEEDS)
                                .mapToObj(seed -> new Object[] {shape[0], shape[1], shape[2], more, seed})));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theRouteSendsWhatTheModelDoes(long size, long slide, long grace, String more, int seed) throws Exception {
        Random random = new Random(Objects.hash(size, slide, grace, more, seed));
        // A database goes by its own clock, so there the test ends long before any silence does.
        boolean stored = more.contains("dataSource");
        Map<String, Key> keys = new TreeMap<>();
        Map<String, Long> clocks = new HashMap<>();
        Set<Object> late = new HashSet<>();
        try (Routes routes = new Routes().withDatabase().frozen()) {
            routes.start(r -> {
                r.from("direct:late").process(routes.discards);
                r.from(
                                "collect:x?correlate=header.k&eventTime=body.t&source=body.v&target=body&discardUri=direct:late&grace="
                                        + grace + "s"
                                        + (slide == 0
                                                ? "&timeout=" + size + "s"
                                                : "&window=" + size + "s&slide=" + slide + "s")
                                        + more)
                        .process(routes.out);
            });
            for (int value = 0; value < (stored ? 200 : 1000); ) {
                String name = "k" + random.nextInt(3);
                Key key = keys.computeIfAbsent(name, unused -> new Key(size, slide, grace, more.contains("stats")));
                List<Object> list = new ArrayList<>();
                for (int items = random.nextInt(5) == 0 ? 6 : 1; items > 0; items--, value++) {
                    long clock = clocks.merge(
                            name, 10L * (random.nextInt(20) == 0 ? random.nextInt(30) : random.nextInt(3)), Long::sum);
                    Event event =
                            new Event(START + clock - 10L * (random.nextInt(3) == 0 ? random.nextInt(25) : 0), value);
                    list.add(Map.of("t", event.time() * 1000, "v", value));
                    if (!key.take(event)) {
                        late.add(list.get(list.size() - 1));
                    }
                    key.beSilent(0);
                }
                routes.send(
                        list.size() == 1 ? "collect:x" : "collect:x?each=body",
                        list.size() == 1 ? list.get(0) : list,
                        "k",
                        name);
                if (!stored && random.nextInt(12) == 0) {
                    long seconds = 1L + random.nextInt((int) (size + grace));
                    routes.advance(Duration.ofSeconds(seconds));
                    keys.values().forEach(each -> each.beSilent(seconds));
                }
            }
            keys.values().forEach(each -> each.beSilent(1000));
            routes.send("collect:x?action=completeAll", null);

            Map<String, List<String>> sent = new HashMap<>();
            for (int count = keys.values().stream()
                            .mapToInt(key -> key.sent.size())
                            .sum();
                    count > 0;
                    count--) {
                Exchange window = routes.out.next();
                CollectedSet set = Sink.setOf(window);
                Object body = window.getMessage().getBody();
                sent.computeIfAbsent(set.getKey(), unused -> new ArrayList<>())
                        .add(set.getWindowStart().getEpochSecond() + " to "
                                + set.getWindowEnd().getEpochSecond() + ": " + set.getSize() + " "
                                + (body instanceof Map<?, ?> stats ? stats.get("sum") : body));
            }
            keys.forEach((name, key) -> assertThat(sent.get(name)).isEqualTo(key.sent));
            assertThat(late).isNotEmpty();
            for (int count = late.size(); count > 0; count--) {
                assertThat(late.remove(routes.discards.nextBody())).isTrue();
            }
            await().until(() -> routes.collectors().budget().held() == 0);
            assertThat(routes.out.size()
                            + routes.discards.size()
                            + routes.collector("x").openSets())
                    .isZero();
        }
    }
}
