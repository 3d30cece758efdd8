package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.commit.KeyedSets;
import io.github.camelcollect.internal.store.jdbc.commit.SetLayout;
import io.github.camelcollect.internal.store.jdbc.lease.Backlog;
import io.github.camelcollect.internal.store.jdbc.lease.Handover;
import io.github.camelcollect.internal.store.jdbc.lease.SetLoader;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.RouteConnection;
import io.github.camelcollect.internal.store.jdbc.sql.UnusableDatabaseException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sets of one collector, in a database that other nodes may share. When another node gets in between, a change is run again,
 * and only the effects of the run that was committed are reported. The committing thread reports them, in the order of the
 * commits, while the caller waits.
 */
public final class JdbcStore {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStore.class);

    /** MariaDB's indexes allow no more. A longer name would fail a statement that all collectors share. */
    private static final int MAX_NAME_LENGTH = 500;

    final String collector;
    final StoreOwner owner;
    final KeyedSets sets;
    final Handover handover;
    final Peers peers;

    private final StoreGroup group;
    private final EntryCodec codec;
    private final Backlog backlog;

    /** When a set of this collector may next be due or available. */
    private final AtomicLong wakeAt = new AtomicLong(OpenSet.NEVER);

    private volatile boolean looking;

    /** The closed sets of all nodes, parked or not, as of the last count. */
    volatile long closedSets;

    /** Connects on first use. */
    public JdbcStore(DataSource dataSource, StoreSettings settings, StoreOwner owner) {
        collector = settings.collector();
        if (collector.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "With a dataSource, a collector's name has at most " + MAX_NAME_LENGTH + " characters.");
        }
        this.owner = owner;
        codec = settings.codec();
        group = StoreGroup.join(dataSource);
        Database database = group.database;
        SetLoader loader = new SetLoader(database, codec, settings.wireIds(), settings.maxHeap());
        peers = new Peers(collector, settings.mode(), settings.policy().lease(), owner::wires, owner::readUntil);
        Handover.Listener listener =
                new Handover.Listener(this::wakeBy, owner.background(), owner::warn, peers::hasOthers);
        handover = new Handover(collector, settings.policy(), group.leases, loader, settings.budget(), listener);
        backlog = new Backlog(collector, loader, owner, () -> {
            wakeBy(0);
            group.upkeep.recount(List.of(this));
        });
        sets = new KeyedSets(
                new KeyedSets.Context(
                        collector,
                        peers.node,
                        database,
                        group.committer,
                        settings.wireIds(),
                        codec,
                        owner::maxOpenSets,
                        settings.maxHeap(),
                        handover,
                        backlog,
                        this::wakeBy,
                        owner.workers()),
                SetLayout.of(settings.mode()));
    }

    /** Refuses a database that cannot hold sets. One that is only down is waited for, while sends fail. */
    public void start() {
        try {
            group.upkeep.introduce(this);
        } catch (UnusableDatabaseException refusal) {
            throw refusal;
        } catch (CollectException down) {
            LOG.debug("collect:{} starts without its database", collector, down);
        }
        group.stores.add(this);
    }

    /** From now on, this node takes the sets that close on it, and looks for others. */
    public void startDelivering() {
        handover.start();
        looking = true;
        group.stores.add(this);
        if (databaseProblem() == null) {
            // What waited for this start goes into line before this thread can send anything.
            group.database.polls.runLogged(() -> {
                group.upkeep.showLife();
                group.poller.catchUp();
            });
        }
    }

    /** Takes on no more than the sets that this node's senders complete. */
    public void stopLooking() {
        looking = false;
    }

    /** Leaves deadlines, and the sets that close from now on, to other nodes or to a later start. */
    public void stopDelivering() {
        handover.stop();
        stopLooking();
    }

    /** Open sets stay where they are. */
    public void close() {
        stopDelivering();
        try {
            group.committer.flush();
            // This waits for any poll that is under way, whose leases must be given back too.
            group.database.polls.await(() -> group.stores.remove(this));
            group.leases.giveBackUntried(handover);
            group.leases.writeOutcomes();
            if (databaseProblem() == null) {
                group.committer.forgetter.forgetAll();
                group.database.leases.run(repository -> repository.nodes.delete(peers.node));
            }
        } catch (CollectException e) {
            LOG.warn(
                    "collect:{} stops without its database, so its last sets may be delivered again: {}",
                    collector,
                    e.getMessage());
        } finally {
            group.leave();
        }
    }

    /** As {@link Store#update}. */
    public void update(SetKey key, Store.Change change, Effects effects) {
        sets.update(key.toString(), change, effects);
    }

    /** As {@link KeyedSets#updateLate}. */
    public void updateLate(Store.LateChange change, Effects effects) {
        sets.updateLate(change, effects);
    }

    /** Returns once the changes that have been made so far are committed, or have failed. */
    public void flush() {
        group.committer.flush();
    }

    /** As {@link Store#updateTogether}, in one commit. */
    public void updateTogether(List<? extends Store.KeyedChange> changes, Effects effects) {
        sets.updateTogether(changes, effects);
    }

    /** As {@link Store#updateAll}. */
    public void updateAll(Store.Change change, Effects effects) {
        sets.updateAll(change, effects);
    }

    /** Throws unless this entry, which is held in memory for now, could be stored. */
    public void checkStorable(Entry entry) {
        codec.encode(entry);
        if (databaseProblem() != null) {
            group.database.check();
        }
    }

    /** Stores a set that has closed in memory. */
    public void adopt(ClosedSet set, Effects effects) {
        sets.adopt(set, effects);
    }

    /** The open sets of all nodes. Other nodes' changes show up to ten seconds late. */
    public int openSets() {
        return sets.openSets();
    }

    public <T> List<T> browse(int offset, int limit, Function<OpenSet, T> reader) {
        return sets.browse(offset, limit, reader);
    }

    public <T> Optional<T> find(String key, Function<OpenSet, T> reader) {
        return sets.find(key, reader);
    }

    /** Why the connection of a route's transaction cannot remove this collector's sets, or null if it can. */
    public @Nullable String whyNotReachedBy(DataSource transaction) {
        return new RouteConnection(transaction).whyNotOn(group.database);
    }

    /** Whether the database can hold no tables of the application. */
    public boolean isOnItsOwn() {
        return group.database.transfers.call(Repository::takesTurns);
    }

    public Backlog backlog() {
        return backlog;
    }

    /** Why the database cannot be used, or null if it can. */
    public @Nullable String databaseProblem() {
        return group.database.problem();
    }

    /** Why this node's last delivery failed, or null if it did not. */
    public @Nullable String deliveryProblem() {
        return handover.failure();
    }

    /** The parked sets of all nodes. Other nodes' changes show up to ten seconds late. */
    public long parkedSets() {
        return handover.parked();
    }

    /** Tells of open sets that hold messages from wires that no live node has; null if there are none. */
    public @Nullable String unknownWires() {
        return peers.unknownWires();
    }

    /** How other live nodes define this collector, where that differs from this node. */
    public List<String> disagreements() {
        return peers.differing();
    }

    /** The database's time, in microseconds. */
    public long now() {
        return group.database.now();
    }

    /** As {@link Database#reachableSince}. */
    public long reachableSince() {
        return group.database.reachableSince();
    }

    /**
     * Until when all nodes have read the topics of a join, so that a set which was due by then has no partner waiting in one. What was
     * read before an outage may not have been stored. A collector that is full does not wait, as only timeouts might make room.
     */
    public long readUntil() {
        long until = sets.isFull() ? OpenSet.NEVER : Math.min(owner.readUntil(), peers.readUntil);
        return until < reachableSince() ? 0 : until;
    }

    /** As {@link Peers#heardUntil}. */
    public long othersHeardUntil() {
        return peers.heardUntil;
    }

    void wakeBy(long time) {
        wakeAt.accumulateAndGet(time, Math::min);
        group.poller.wakeBy(time);
    }

    long wakeAt() {
        return wakeAt.get();
    }

    /** Whether to look for this collector's sets now. The time is used up, until a poll or a commit sets the next. */
    boolean wakes(long now) {
        return wakeAt.getAndUpdate(time -> time <= now ? OpenSet.NEVER : time) <= now
                && looking
                && handover.wantsMore();
    }
}
