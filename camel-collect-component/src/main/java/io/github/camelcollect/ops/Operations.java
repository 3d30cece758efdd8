package io.github.camelcollect.ops;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.Inspector;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.ValueOrder;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.OpenSetSummary;
import io.github.camelcollect.internal.monitoring.Diagram;
import io.github.camelcollect.internal.monitoring.Monitoring;
import io.github.camelcollect.internal.monitoring.States;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an operator can see of the collectors of one Camel context, and do to them. A name that is no collector's is
 * refused with a {@link NoSuchElementException}.
 */
public final class Operations {
    private static final Logger LOG = LoggerFactory.getLogger(Operations.class);

    private static final int MAX_LIMIT = 1000;

    private final CamelContext context;

    private Operations(CamelContext context) {
        this.context = context;
    }

    public static Operations of(CamelContext context) {
        return new Operations(context);
    }

    /** Every collector, by name. */
    public List<CollectorState> collectors() {
        return Monitoring.collectorsOf(context).map(States::collector).toList();
    }

    public CollectorState collector(String name) {
        return States.collector(named(name));
    }

    /** A page of a collector's open sets, oldest first. */
    public Page<SetState> openSets(String name, int offset, int limit) {
        checkPage(offset, limit);
        Collector collector = named(name);
        Inspector inspector = collector.inspector();
        List<SetState> sets = inspector.browse(offset, limit).stream()
                .map(set -> States.openSet(inspector, set))
                .toList();
        return new Page<>(collector.openSets(), offset, sets);
    }

    /** The open set with this key, as {@link SetState#key} shows it. */
    public Optional<SetState> openSet(String name, String key) {
        Inspector inspector = named(name).inspector();
        return withKey(inspector, key).map(set -> States.openSet(inspector, set));
    }

    /** What has become of a key: its stored sets that are not yet delivered, oldest first, and then its open set. */
    public List<FoundSet> find(String name, String key) {
        // In this order, a set that closes meanwhile is not missed.
        Optional<FoundSet> open = openSet(name, key).map(set -> new FoundSet(FoundSet.OPEN, null, 0, null));
        return Stream.concat(closedSets(name, key).map(States::foundSet), open.stream())
                .toList();
    }

    /** Sends an open set as it stands, and says whether there was one. */
    public boolean complete(String name, String key) {
        return change(name, key, "completes", Collector::complete);
    }

    /** Ends an open set now, as its timeout or window would, and says whether there was one. */
    public boolean expire(String name, String key) {
        return change(name, key, "expires", Collector::expire);
    }

    /** Ends every open set now, as its timeout or window would, and says how many there were. */
    public int expireAll(String name) {
        int expired = named(name).expireAll();
        LOG.info("collect:{}: an operator expires {} sets", name, expired);
        return expired;
    }

    /** Discards the messages of the open set with this key, or else of its parked sets, and says whether there were any. */
    public boolean reset(String name, String key) {
        if (change(name, key, "resets", Collector::reset)) {
            return true;
        }
        List<Backlog.Item> parked = closedSets(name, key)
                .filter(set -> set.row().availableAt() == null)
                .toList();
        parked.forEach(set -> changeParked(name, set.row().id().toString(), "resets", Backlog::discard));
        return !parked.isEmpty();
    }

    /** A page of a collector's parked sets, oldest first. One that keeps its sets in memory has none. */
    public Page<ParkedSet> parkedSets(String name, int offset, int limit) {
        checkPage(offset, limit);
        return backlogOf(name)
                .map(backlog -> new Page<>(
                        backlog.counts().parked(),
                        offset,
                        backlog.parked(offset, limit).stream()
                                .map(States::parkedSet)
                                .toList()))
                .orElse(new Page<>(0, offset, List.of()));
    }

    /** Has a parked set delivered again, and says whether there was one with this id. */
    public boolean replay(String name, String id) {
        return changeParked(name, id, "replays", Backlog::replay);
    }

    /**
     * Has a parked set delivered with the messages that it has, raising no error for those that are missing or have failed.
     * Says whether there was one with this id.
     */
    public boolean sendParked(String name, String id) {
        return changeParked(name, id, "sends on", Backlog::sendAsItStands);
    }

    /** Has every parked set delivered again, and says how many there were. */
    public int replayAll(String name) {
        int replayed = backlogOf(name).map(Backlog::replayAll).orElse(0);
        LOG.info("collect:{}: an operator replays {} parked sets", name, replayed);
        return replayed;
    }

    /** Deletes a parked set and its messages for good, and says whether there was one with this id. */
    public boolean deleteParked(String name, String id) {
        return changeParked(name, id, "deletes", Backlog::delete);
    }

    /** The triggers, wires and collectors, as a Mermaid flowchart. */
    public String diagram() {
        return Diagram.of(collectors());
    }

    private static void checkPage(int offset, int limit) {
        if (offset < 0 || limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("offset=" + offset + " with limit=" + limit
                    + " is not a page. Use an offset from 0, and a limit from 1 to " + MAX_LIMIT + ".");
        }
    }

    /** A key is trimmed as it is in a message. It is tried whole first, as an older stored set may have it so. */
    private static Optional<OpenSetSummary> withKey(Inspector inspector, String key) {
        return spellings(key).flatMap(each -> inspector.find(each).stream()).findFirst();
    }

    private static Stream<String> spellings(String key) {
        return Stream.of(key, ValueOrder.keyText(key, Converter.NONE)).distinct();
    }

    private boolean change(String name, String key, String verb, BiConsumer<Collector, SetKey> change) {
        Collector collector = named(name);
        Optional<SetKey> found = withKey(collector.inspector(), key).map(OpenSetSummary::key);
        found.ifPresent(open -> {
            LOG.info("collect:{}: an operator {} {}", name, verb, open.describe());
            change.accept(collector, open);
        });
        return found.isPresent();
    }

    private boolean changeParked(
            String name, String id, String verb, BiFunction<Backlog, String, Optional<SetKey>> change) {
        Optional<SetKey> changed = backlogOf(name).flatMap(backlog -> change.apply(backlog, id));
        changed.ifPresent(key -> LOG.info(
                "collect:{}: an operator {} {}, which was parked with the id {}",
                name,
                verb,
                key.describe(),
                LogText.printable(id)));
        return changed.isPresent();
    }

    private Stream<Backlog.Item> closedSets(String name, String key) {
        return backlogOf(name).stream()
                .flatMap(backlog -> spellings(key).flatMap(each -> backlog.withKey(each).stream()));
    }

    private Optional<Backlog> backlogOf(String name) {
        return Optional.ofNullable(named(name).storage()).map(JdbcStore::backlog);
    }

    private Collector named(String name) {
        return Monitoring.collectorsOf(context)
                .filter(collector -> collector.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException("There is no collector '" + LogText.printable(name)
                        + "'. The collectors are "
                        + Monitoring.collectorsOf(context).map(Collector::name).toList() + "."));
    }
}
