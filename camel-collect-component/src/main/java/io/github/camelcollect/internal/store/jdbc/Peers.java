package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.jdbc.commit.KeyedSets;
import io.github.camelcollect.internal.store.jdbc.commit.SetLayout;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one collector knows of the other nodes that run it, and of the open sets that none of them can end. */
final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final long FORGOTTEN_AFTER = TimeUnit.HOURS.toMicros(1);
    private static final long WIRE_CHECK = TimeUnit.SECONDS.toMicros(60);

    /** By default, Kafka gives a dead consumer's partitions to another after 45 seconds. */
    private static final long TAKEOVER = TimeUnit.SECONDS.toMicros(60);

    private static final String WIRES = " with the wires ";

    /** The sets of a wire that has gone are older than any opened since, so only the oldest are looked at. */
    private static final int SETS_CHECKED = 1000;

    /** This collector's row in {@code collect_node}. */
    final UUID node = Ids.next();

    /** The oldest last heartbeat of the nodes that have run beside this one, and whose work may not have been taken over yet. */
    volatile long heardUntil = OpenSet.NEVER;

    /** Until when those nodes, and any that live, have all read their topics. */
    volatile long readUntil = OpenSet.NEVER;

    private final String collector;
    private final Mode mode;
    private final long lease;
    private final Supplier<List<String>> wires;
    private final LongSupplier ownReadUntil;

    private volatile List<NodeRow> others = List.of();
    private volatile List<String> differing = List.of();
    private volatile Map<String, Long> openByLayout = Map.of();
    private volatile long heartbeatAt;
    private volatile long startedAt = OpenSet.NEVER;

    /** Since when this node has been heard from without a gap. */
    private volatile long presentSince;

    private volatile @Nullable String unknownWires;
    private Set<String> checkedAgainst = Set.of();
    private long checkAt;

    Peers(String collector, Mode mode, long lease, Supplier<List<String>> wires, LongSupplier ownReadUntil) {
        this.ownReadUntil = ownReadUntil;
        this.collector = collector;
        this.mode = mode;
        this.lease = lease;
        this.wires = wires;
    }

    boolean hasOthers() {
        return !others.isEmpty();
    }

    /** The definitions of live nodes that differ from this node's. */
    List<String> differing() {
        return differing;
    }

    @Nullable
    String unknownWires() {
        return unknownWires;
    }

    boolean isHeartbeatDue(long now) {
        return now - heartbeatAt >= (hasOthers() ? Math.min(lease / 4, Poller.INTERVAL) : lease / 4);
    }

    void heartbeat(Repository repository, List<NodeRow> nodes, long now) {
        presentSince = now - heartbeatAt > lease ? now : presentSince;
        startedAt = Math.min(startedAt, now);
        heartbeatAt = now;
        NodeRow own = new NodeRow(
                node, collector, SetLayout.of(mode).name(), definition(), now + lease, ownReadUntil.getAsLong());
        if (nodes.stream().anyMatch(row -> row.id().equals(node))) {
            repository.nodes.update(own);
        } else {
            repository.nodes.insert(own);
            nodes.stream()
                    .filter(row -> row.collector().equals(repository.storable(collector))
                            && row.aliveUntil() < now - FORGOTTEN_AFTER)
                    .forEach(row -> repository.nodes.delete(row.id()));
        }
        see(repository, nodes, now);
        String stored = repository.storable(own.definition());
        List<String> unlike = others.stream()
                .map(NodeRow::definition)
                .filter(other -> !other.equals(stored))
                .distinct()
                .sorted()
                .toList();
        if (!differing.containsAll(unlike)) {
            LOG.warn(
                    "collect:{} has {} here, but {} on another node. No message is lost, but until the nodes agree a set"
                            + " is judged by the node that closes it.",
                    collector,
                    own.definition(),
                    String.join(" and ", unlike));
        }
        differing = unlike;
    }

    void see(Repository repository, List<NodeRow> nodes, long now) {
        String name = repository.storable(collector);
        List<NodeRow> all = nodes.stream()
                .filter(row -> row.collector().equals(name) && !row.id().equals(node))
                .toList();
        others = all.stream().filter(row -> row.aliveUntil() >= now).toList();
        List<NodeRow> recent = all.stream()
                .filter(row -> row.aliveUntil() - lease > Math.max(startedAt, now - TAKEOVER))
                .toList();
        heardUntil = recent.stream().mapToLong(row -> row.aliveUntil() - lease).reduce(OpenSet.NEVER, Math::min);
        // After a long outage all nodes seem to have gone, so each gives the others a moment to return.
        long before = now - presentSince < 3 * Poller.INTERVAL ? readUntil : OpenSet.NEVER;
        readUntil = Stream.concat(others.stream(), recent.stream())
                .mapToLong(NodeRow::readUntil)
                .reduce(before, Math::min);
    }

    void seeOpenSets(Map<String, Long> byLayout) {
        openByLayout = byLayout;
    }

    /** The layouts that have open sets and no live node. After a gap of this node's own, the others get time to return. */
    List<SetLayout> abandonedLayouts(long now) {
        if (now - heartbeatAt > lease || heartbeatAt - presentSince < lease) {
            return List.of();
        }
        return Stream.of(SetLayout.values())
                .filter(layout -> layout != SetLayout.of(mode) && openByLayout.getOrDefault(layout.name(), 0L) > 0)
                .filter(layout ->
                        others.stream().noneMatch(other -> other.layout().equals(layout.name())))
                .toList();
    }

    /** Looks for messages from wires that no live node has: when the wires have changed, while there are some, and now and then. */
    synchronized void checkWires(KeyedSets sets, long now) {
        Set<String> known = new HashSet<>(wires.get());
        others.forEach(other -> known.addAll(wiresIn(other.definition())));
        if (!mode.hasWires() || (known.equals(checkedAgainst) && now < checkAt && unknownWires == null)) {
            return;
        }
        Map<String, Long> unknown = sets.openSets() == 0 ? new HashMap<>() : sets.countByWire(SETS_CHECKED);
        unknown.keySet().removeAll(known);
        String report = unknown.isEmpty() ? null : describe(unknown);
        if (report != null && unknownWires == null) {
            LOG.warn("collect:{}: {}", collector, report);
        }
        unknownWires = report;
        checkedAgainst = known;
        checkAt = now + WIRE_CHECK;
    }

    private String describe(Map<String, Long> unknown) {
        String first = unknown.keySet().iterator().next();
        return LogText.printable(
                "open sets hold messages from wires that no node has (sets by wire: " + unknown
                        + "), and will not count them for "
                        + wires.get() + ". If a route or step was renamed, give its send the old name, as in collect:"
                        + collector + "?wire=" + first
                        + ". Otherwise complete or reset those sets.",
                Integer.MAX_VALUE);
    }

    /** Other nodes compare this text with theirs, and read the wires from it. */
    private String definition() {
        List<String> names = wires.get();
        return LogText.printable("mode=" + mode.label() + (names.isEmpty() ? "" : WIRES + names), Integer.MAX_VALUE);
    }

    private static List<String> wiresIn(String definition) {
        int start = definition.indexOf(WIRES);
        return start < 0
                ? List.of()
                : List.of(definition
                        .substring(start + WIRES.length() + 1, definition.length() - 1)
                        .split(", "));
    }
}
