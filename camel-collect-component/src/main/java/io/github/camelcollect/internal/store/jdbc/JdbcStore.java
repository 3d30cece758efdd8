package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.StoredTypes;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sets of one collector, in a database that other nodes may share. A change may be run more than once, when another
 * node gets in between; only the effects of the run that was committed are reported, and only after the commit.
 */
public final class JdbcStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStore.class);
    private static final int PAGE = 200;
    /** How soon this node learns of work that another node has left. */
    private static final long POLL = 1_000_000;

    private static final long RECOUNT = 10_000_000;
    private static final String OF_SHELF = " FROM collect_key WHERE collector = ? AND layout = ?";

    private final Settings settings;
    private final Database database;
    private final Shelf shelf;
    private final OpenCount openCount;
    private final Alarm alarm;
    private final Alarm upkeep;
    private final Outbox outbox;
    private final Committer committer;
    private final CommitQueue<Request> changes;
    private final CommitQueue<Adoption> adoptions = new CommitQueue<>(this::adoptAll);
    private final Peers peers;
    private long recountAt;
    private long greetAt;

    /**
     * What a store needs to know of its collector.
     *
     * @param definition the mode and wires, for other nodes to compare with theirs
     * @param room how many sets may be open
     * @param failures told of each set that is to be delivered again or is parked
     * @param lease in microseconds: how long a silent node keeps the sets that it was delivering
     */
    public record Settings(
            String collector,
            Mode mode,
            WireIds wireIds,
            Supplier<String> definition,
            StoredTypes storedTypes,
            IntSupplier room,
            int maxRedeliveries,
            long lease,
            Consumer<String> failures) {}

    /** Connects on first use. */
    public JdbcStore(DataSource dataSource, Settings settings) {
        this.settings = settings;
        database = Database.use(dataSource);
        EntryCodec codec = new EntryCodec(settings.collector(), settings.storedTypes());
        shelf = new Shelf(settings.collector(), Layout.of(settings.mode()), settings.wireIds(), codec, Ids.next());
        openCount = new OpenCount(shelf, settings.room());
        alarm = new Alarm(database::now, database::later);
        upkeep = new Alarm(database::now, database::later);
        outbox = new Outbox(database, shelf, settings, alarm::ringBy);
        committer = new Committer(database, shelf, openCount, outbox::close, alarm::ringBy);
        changes = new CommitQueue<>(committer::commit);
        peers = new Peers(shelf, settings.definition());
    }

    /** Refuses a database that cannot hold sets. One that is only down is waited for, while sends fail. */
    public void start() {
        try {
            database.call(openCount::recount);
        } catch (UnusableDatabaseException refusal) {
            throw refusal;
        } catch (CollectException down) {
            LOG.debug("collect:{} starts without its database", settings.collector(), down);
        }
        upkeep.start(this::keepUp);
        upkeep.ringBy(0);
    }

    /**
     * From now on, this node takes the sets that close on it, and looks for others.
     *
     * @param duePass calls {@link #updateDue} and returns what that did. It is run whenever there may be work.
     */
    public void startDelivering(LongSupplier duePass) {
        outbox.startDelivering();
        if (database.outage() == null) {
            // What waited for this start goes into line before this thread can send anything.
            database.runLogged(() -> alarm.ringBy(duePass.getAsLong()));
        }
        alarm.start(duePass);
        alarm.ringBy(0);
        upkeep.ringBy(0);
    }

    /** Takes on no more than the sets that this node's senders complete. */
    public void stopLooking() {
        alarm.stop();
    }

    /** Leaves deadlines, and the sets that close from now on, to other nodes or to a later start. */
    public void stopDelivering() {
        outbox.stopDelivering();
        stopLooking();
    }

    /** Open sets stay where they are. */
    public void close() {
        stopDelivering();
        upkeep.stop();
        outbox.claims.giveBackUntried();
        try {
            outbox.claims.flush();
            peers.leave(database);
        } catch (CollectException e) {
            LOG.warn(
                    "collect:{} stops without its database, so its last sets may be delivered again: {}",
                    shelf.collector(),
                    e.getMessage());
        } finally {
            database.release();
        }
    }

    @Override
    public void update(SetKey key, Change change, Effects effects) {
        changes.submit(new Request(shelf, key.toString(), change, effects));
    }

    /** Throws unless this entry, which is held in memory for now, could be stored. */
    public void checkStorable(Entry entry) {
        shelf.codec().encode(entry);
        if (database.outage() != null) {
            database.ping();
        }
    }

    /** Stores sets that have closed in memory, all or none. */
    public void adopt(List<ClosedSet> sets, Effects effects) {
        adoptions.submit(new Adoption(shelf.codec(), sets, effects));
    }

    @Override
    public void updateAll(Change change, Effects effects) {
        updateOpen(shelf, committer, change, effects);
    }

    /** Also reports the closed sets that no live node is delivering. Times are on the database's clock. */
    @Override
    public long updateDue(Change change, Effects effects) {
        record Waking(UUID rowId, long at) {}
        if (!outbox.wantsMore()) {
            return database.now() + POLL / 50;
        }
        long next = Math.min(database.now() + POLL, outbox.claimAvailable(effects));
        List<Waking> soonest = database.call(session -> session.query(
                "SELECT id, wake_at" + OF_SHELF + " AND wake_at <= ? ORDER BY collector, layout, wake_at LIMIT " + PAGE,
                row -> new Waking(row.getObject(1, UUID.class), row.getLong(2)),
                shelf.collector(),
                shelf.layout().name(),
                next));
        long now = database.now();
        List<UUID> due = soonest.stream()
                .filter(set -> set.at() <= now)
                .map(Waking::rowId)
                .toList();
        updateRows(committer, due, change, effects);
        return due.size() < soonest.size() ? soonest.get(due.size()).at() : due.size() == PAGE ? now : next;
    }

    /** On all nodes, with other nodes' changes up to ten seconds late. */
    @Override
    public int openSets() {
        return openCount.get();
    }

    @Override
    public <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader) {
        String sql = KeyRow.SELECT
                + "collector = ? AND layout = ? AND opened_at IS NOT NULL ORDER BY collector, layout, opened_at, id LIMIT ? OFFSET ?";
        return database.call(session -> {
            List<T> page = new ArrayList<>();
            for (KeyRow.Stored row : session.query(
                    sql, KeyRow.Stored::read, shelf.collector(), shelf.layout().name(), limit, offset)) {
                committer.inspect(session, row.rowId(), set -> page.add(reader.apply(set)));
            }
            return page;
        });
    }

    public Backlog backlog() {
        return new Backlog(database, shelf.collector(), alarm::ringBy);
    }

    /** Why the database cannot be used, or null if it can. */
    public @Nullable String outage() {
        return database.outage();
    }

    /** How other live nodes define this collector, where that differs from this node. */
    public List<String> disagreements() {
        return peers.differing();
    }

    /** The database's time, in microseconds. */
    public long now() {
        return database.now();
    }

    private void adoptAll(List<Adoption> group) {
        database.call(session -> {
            Writes writes = new Writes();
            List<Runnable> reports = group.stream()
                    .flatMap(adoption -> adoption.addTo(writes, outbox::close))
                    .toList();
            database.commit(session, writes);
            reports.forEach(Runnable::run);
            return true;
        });
    }

    private int updateOpen(Shelf from, Committer through, Change change, Effects effects) {
        List<UUID> open = database.call(session -> session.query(
                "SELECT id" + OF_SHELF + " AND opened_at IS NOT NULL ORDER BY opened_at",
                row -> row.getObject(1, UUID.class),
                from.collector(),
                from.layout().name()));
        Change ifOpen = (set, now, noted) -> {
            if (set.open) {
                change.apply(set, now, noted);
            }
        };
        for (int start = 0; start < open.size(); start += PAGE) {
            updateRows(through, open.subList(start, Math.min(start + PAGE, open.size())), ifOpen, effects);
        }
        return open.size();
    }

    private static void updateRows(Committer through, List<UUID> rowIds, Change change, Effects effects) {
        if (!rowIds.isEmpty()) {
            List<Request> group =
                    rowIds.stream().map(id -> new Request(id, change, effects)).toList();
            through.commit(group);
            group.forEach(Request::throwIfFailed);
        }
    }

    private long keepUp() {
        database.ping();
        outbox.claims.flush();
        outbox.claims.renew();
        long now = database.now();
        if (now >= recountAt || openCount.isFull()) {
            database.call(openCount::recount);
            recountAt = now + RECOUNT;
        }
        if (now >= greetAt && outbox.isDelivering()) {
            peers.greet(database, settings.lease()).forEach(this::parkAbandoned);
            greetAt = now + settings.lease() / 4;
        }
        return now + Math.min(POLL, settings.lease() / 4);
    }

    /** Sets that were opened under another mode would otherwise wait for ever once the last node with that mode is gone. */
    private void parkAbandoned(Layout layout) {
        Shelf abandoned = new Shelf(shelf.collector(), layout, new WireIds(), shelf.codec(), shelf.node());
        Turn.Closer parker = outbox.parker("it was opened under another mode, and no node has that mode any more");
        Committer closing = new Committer(database, abandoned, new OpenCount(abandoned, () -> 0), parker, time -> {});
        Rule rule = layout.closingRule();
        int parked = updateOpen(
                abandoned,
                closing,
                (set, now, effects) -> rule.complete(set, CompletedBy.STOP, now, effects),
                Effects.NONE);
        if (parked > 0) {
            LOG.warn(
                    "collect:{}: {} open sets were left by nodes with another mode. They are parked; replay them to send them as they stand.",
                    shelf.collector(),
                    parked);
        }
    }
}
