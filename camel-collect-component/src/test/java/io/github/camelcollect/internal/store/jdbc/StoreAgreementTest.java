package io.github.camelcollect.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.StoredTypes;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.BatchRule;
import io.github.camelcollect.internal.engine.rule.EventWindowsRule;
import io.github.camelcollect.internal.engine.rule.LatestRule;
import io.github.camelcollect.internal.engine.rule.Limits;
import io.github.camelcollect.internal.engine.rule.PartsRule;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.SessionsRule;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.engine.rule.SlidingRule;
import io.github.camelcollect.internal.engine.rule.SlotsRule;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.lease.RedeliveryPolicy;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random work goes to one memory store, and in turns to two nodes on a database. The same must come out of both. */
@Tag("database")
class StoreAgreementTest {
    private static final List<String> WIRES = List.of("a", "b", "c");
    private static final Limits LIMITS = new Limits(40, 90, 0, 50);

    private enum Kind {
        QUEUEING_SLOTS(Mode.SLOTS, ids -> slots(ids, null)),
        REPLACING_SLOTS(Mode.SLOTS, ids -> slots(ids, OnDuplicate.REPLACE)),
        STRICT_SLOTS(Mode.SLOTS, ids -> slots(ids, OnDuplicate.FAIL)),
        PARTS(Mode.AUTO, ids -> new PartsRule(new Limits(40, 90, 10, 50), false)),
        FAILED_PARTS(Mode.AUTO, ids -> new PartsRule(LIMITS, true)),
        MIXED(Mode.MIXED, ids -> new BatchRule(Mode.MIXED, LIMITS, new BatchRule.Bounds(5, 30, 0, 20, 1, false))),
        DISTINCT(Mode.MIXED, ids -> new BatchRule(Mode.MIXED, LIMITS, new BatchRule.Bounds(4, 30, 0, 20, 1, false))),
        SLIDING_COUNT(
                Mode.COUNT,
                ids -> new SlidingRule(
                        Mode.COUNT, LIMITS, new BatchRule.Bounds(4, 0, 0, 0, 0, false), Retention.ALL, 2, () -> false)),
        SLIDING_TIME(
                Mode.TIME,
                ids -> new SlidingRule(
                        Mode.TIME,
                        LIMITS,
                        new BatchRule.Bounds(0, 30, 0, 0, 0, false),
                        Retention.ALL,
                        10,
                        () -> false)),
        EVENT_WINDOWS(
                Mode.TIME,
                ids -> new EventWindowsRule(
                        new Limits(0, 0, 30, 50),
                        new BatchRule.Bounds(0, 25, 0, 0, 0, false),
                        Retention.ALL,
                        10,
                        15,
                        null,
                        new Silence(() -> 0, () -> 0, () -> 0))),
        SESSIONS(
                Mode.MANUAL,
                ids -> new SessionsRule(
                        new Limits(4, 0, 30, 50),
                        new BatchRule.Bounds(0, 0, 0, 0, 0, false),
                        Retention.ALL,
                        15,
                        new Silence(() -> 0, () -> 0, () -> 0))),
        STICKY(Mode.SLOTS, ids -> slots(ids, null)),
        LATEST(Mode.LATEST, ids -> new LatestRule(LIMITS, roster(ids), set -> set)),
        CHANGE(
                Mode.PROPERTY_CHANGE,
                ids -> new BatchRule(Mode.PROPERTY_CHANGE, LIMITS, new BatchRule.Bounds(0, 0, 0, 0, 0, true)));

        final Mode mode;

        @SuppressWarnings("ImmutableEnumChecker")
        final Function<WireIds, Rule> rule;

        Kind(Mode mode, Function<WireIds, Rule> rule) {
            this.mode = mode;
            this.rule = rule;
        }

        private static Rule slots(WireIds ids, OnDuplicate policy) {
            return new SlotsRule(LIMITS, roster(ids), policy);
        }

        private static Supplier<WireList> roster(WireIds ids) {
            WireList roster = new WireList(WIRES.stream()
                    .map(name -> new Wire(ids.idOf(name), name, name.equals("c")))
                    .toList());
            return () -> roster;
        }
    }

    private interface Updates {
        void update(SetKey key, Store.Change change, Effects effects);
    }

    private record Node(Updates store, WireIds ids, Rule rule, Log log) {}

    private static final class Log implements Effects, StoreOwner {
        final List<String> closed = new CopyOnWriteArrayList<>();
        final List<String> other = new ArrayList<>();

        @Override
        public void closed(ClosedSet set) {
            closed.add(List.of(
                            set.key(),
                            set.completedBy(),
                            set.size(),
                            set.expected(),
                            set.complete(),
                            set.openedAt(),
                            set.roster().names())
                    + " "
                    + set.entries().stream()
                            .map(entry -> entry.index() + "=" + show(entry))
                            .toList() + show(set.last()));
        }

        @Override
        public void claimed(ClosedSet set, SetLease receipt) {
            CompletableFuture.runAsync(() -> {
                        closed(receipt.open());
                        receipt.finish();
                    })
                    .exceptionally(failure -> {
                        warn(failure.toString());
                        return null;
                    });
        }

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {
            other.add(key + " " + reason + show(entry));
        }

        @Override
        public List<String> wires() {
            return WIRES;
        }

        @Override
        public int maxOpenSets() {
            return 100;
        }

        @Override
        public Store.Change expiry() {
            return (set, now, effects) -> {};
        }

        @Override
        public Executor workers() {
            return Runnable::run;
        }

        @Override
        public boolean isTimed() {
            return false;
        }

        @Override
        public boolean hasDiscardUri() {
            return true;
        }

        @Override
        public Effects background() {
            return this;
        }

        @Override
        public void discard(SetKey key, Entry entry) {
            discarded(key, entry, DiscardReason.RESET);
        }

        @Override
        public void warn(String text) {
            other.add(text);
        }

        private static String show(Entry entry) {
            return entry == null
                    ? ""
                    : Arrays.asList(entry.source(), entry.status(), entry.value(), entry.timestamp(), entry.headers())
                            .toString();
        }
    }

    static Stream<Object[]> cases() {
        return Stream.of(Db.values()).flatMap(db -> Stream.of(Kind.values()).map(kind -> new Object[] {db, kind}));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void twoNodesDoWhatMemoryDoes(Db db, Kind kind) {
        String url = db.create();
        try (HikariDataSource pool = Sql.pool(url)) {
            WireIds memoryIds = new WireIds();
            MemoryStore inMemory =
                    new MemoryStore(() -> 0, time -> {}, () -> 100, new MemoryBudget(() -> 1 << 26).newAccount());
            Node memory = new Node(inMemory::update, memoryIds, kind.rule.apply(memoryIds), new Log());
            Log stored = new Log();
            List<JdbcStore> stores = new ArrayList<>();
            List<Node> nodes = List.of(
                    node(pool, kind, stored, stores, "c", "b"), node(pool, kind, stored, stores, "b", "x", "a"));
            // The first node leaves the sets that it closes in the database, for the second to read back.
            JdbcStore reader = stores.get(1);
            reader.startDelivering();

            Random random = new Random(kind.name().hashCode());
            int current = 0;
            long future = reader.now() + TimeUnit.DAYS.toMicros(1);
            for (int step = 1; step <= 400; step++) {
                // Long turns, so that a node comes to trust what it remembers before the other one changes it.
                current = random.nextInt(step < 300 ? 50 : 2) == 0 ? 1 - current : current;
                long seed = random.nextLong();
                act(memory, kind, future + step, new Random(seed));
                act(nodes.get(current), kind, future + step, new Random(seed));
            }
            inMemory.updateAll(
                    (set, now, effects) -> memory.rule().expire(set, future + 10_000, effects), memory.log());
            stores.get(0)
                    .updateAll(
                            (set, now, effects) -> nodes.get(0).rule().expire(set, future + 10_000, effects), stored);

            await().untilAsserted(() -> assertThat(stored.closed).hasSameSizeAs(memory.log().closed));
            stores.forEach(JdbcStore::close);
            assertThat(stored.closed).hasSizeGreaterThan(20).containsExactlyInAnyOrderElementsOf(memory.log().closed);
            assertThat(stored.other).isEqualTo(memory.log().other);
            assertThat(Sql.count(url, "collect_entry") + Sql.count(url, "collect_closed"))
                    .isZero();
        }
    }

    private static Node node(DataSource dataSource, Kind kind, Log log, List<JdbcStore> stores, String... knownFirst) {
        WireIds ids = new WireIds();
        Stream.of(knownFirst).forEach(ids::idOf);
        StoredTypes none = new StoredTypes(List.of(), Node.class.getClassLoader());
        StoreSettings settings = new StoreSettings(
                "x",
                kind.mode,
                ids,
                new EntryCodec("x", none),
                new RedeliveryPolicy(10_000_000, 5, 5, true),
                new MemoryBudget(() -> 1 << 26),
                () -> 1 << 26);
        JdbcStore store = new JdbcStore(dataSource, settings, log);
        stores.add(store);
        return new Node(store::update, ids, kind.rule.apply(ids), log);
    }

    private static void act(Node node, Kind kind, long time, Random random) {
        String key = "k" + random.nextInt(3);
        if (random.nextInt(25) == 0) {
            node.store()
                    .update(
                            new TextKey(key),
                            (set, now, effects) -> node.rule().complete(set, CompletedBy.REQUEST, time, effects),
                            node.log());
            return;
        }
        if (random.nextInt(60) == 0) {
            node.store()
                    .update(new TextKey(key), (set, now, effects) -> node.rule().reset(set, time, effects), node.log());
            return;
        }
        String wire = !kind.mode.hasWires() || random.nextInt(15) == 0 ? null : WIRES.get(random.nextInt(3));
        Object[] headers = {"n", random.nextInt()};
        Entry entry = new Entry(
                        wire, random.nextInt(5) == 0 ? Status.FAILED : Status.OK, "v" + time, Entry.Details.NONE)
                .keep(time, headers, Map.of(), Map.of());
        int position = kind.mode.hasWires() ? node.ids().idOf(wire) : random.nextInt(4);
        int count = random.nextInt(3) == 0 ? 3 + Math.min(1, random.nextInt(8)) : Arrival.UNKNOWN;
        String changeValue = kind == Kind.CHANGE ? "c" + random.nextInt(8) / 7 : null;
        String distinct = kind == Kind.DISTINCT ? "d" + random.nextInt(6) : null;
        PerMessageLimits terms = random.nextInt(10) == 0
                ? new PerMessageLimits(2 + random.nextInt(4), 5 + random.nextInt(60), PerMessageLimits.UNSAID)
                : null;
        Arrival.Conditions conditions = new Arrival.Conditions(random.nextInt(8), changeValue, null, distinct, terms);
        entry.place(0, time - random.nextInt(30));
        Arrival arrival = kind == Kind.STICKY && "a".equals(wire)
                ? new Arrival.Sticky(entry, position, conditions)
                : new Arrival.Described(entry, position, count, conditions);
        boolean[] accepted = {false};
        try {
            node.store()
                    .update(
                            new TextKey(key),
                            (set, now, effects) -> accepted[0] = node.rule().accept(set, arrival, time, effects),
                            node.log());
            node.log().other.add("accepted " + accepted[0]);
        } catch (CollectException refusal) {
            node.log().other.add(refusal.getMessage());
        }
    }
}
