package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables, for the length of one transaction. Reads happen at once. Writes are gathered until the commit, which runs
 * each {@link Write} once for all its rows.
 */
public final class Repository {
    public final KeyTable keys = new KeyTable(this);
    public final EntryTable entries = new EntryTable(this);
    public final ClosedTable closed = new ClosedTable(this);
    public final OriginTable origins = new OriginTable(this);
    public final NodeTable nodes = new NodeTable(this);

    private final Supplier<Session> session;
    private final Map<Write, List<@Nullable Object[]>> writes = new EnumMap<>(Write.class);
    private long mark;

    /** A message that this transaction has sent to the database. */
    private @Nullable EntryRow lastAdded;

    /** The session is asked for at each statement, so that a {@link HeadStart} can do without one until it reads. */
    Repository(Supplier<Session> session) {
        this.session = session;
    }

    /** Leaves a trace of this commit that lasts even if another node delivers its sets at once. */
    public void markCommit(UUID node) {
        mark = Ids.token();
        add(Write.MARK_COMMIT, mark, node);
    }

    /** Whether a commit on one connection could damage the database while another is changing rows, as in H2. */
    public boolean takesTurns() {
        return session().dialect.takesTurns();
    }

    /** A text as the database would give it back. */
    public String storable(String text) {
        return (String) session().dialect.parameter(text);
    }

    /** Writes what has been gathered so far, so that a large transaction need not be held in memory. */
    public void flush() {
        flush(false);
    }

    /** Takes back what has been gathered. */
    public void forgetWrites() {
        writes.clear();
        entries.writes = new EntryWrites();
    }

    Session session() {
        return session.get();
    }

    void takeWritesOf(Repository other) {
        writes.putAll(other.writes);
        entries.writes = other.entries.writes;
    }

    long currentTime() {
        return session().number(session().dialect.clock());
    }

    /** Makes rows in each table, changes them and deletes them. */
    void tryEveryWrite() {
        KeyRow key = new KeyRow(Ids.next(), 1, 0, null, new byte[1]);
        ClosedRow set = ClosedRow.available(key.id(), 0);
        byte[] content = new byte[1 << 16];
        ThreadLocalRandom.current().nextBytes(content);
        EntryRow entry = new EntryRow(key.id(), 0, 0, content);
        OriginRow origin = new OriginRow(key.id(), OriginRow.NO_LOG, 0, "");
        origins.insert(origin);
        keys.insert(new Scope("?", "?"), key);
        closed.insert("?", set, key.state());
        entries.writes.insert(entry);
        flush();
        origins.update(origin, origin);
        keys.update(key, 1);
        closed.update(set);
        entries.writes.move(entry, key.id(), 1, 0);
        flush();
        origins.delete(origin);
        keys.delete(key.id(), 1);
        closed.delete(key.id(), 0);
    }

    /** Says whether anything was gathered. */
    boolean commit() {
        boolean wrote = flush(true);
        session().commit();
        return wrote;
    }

    /** Whether anything would show that this transaction was committed, if its answer is lost. */
    boolean leavesTrace() {
        return mark != 0 || lastAdded != null;
    }

    /** Looks for the trace of a transaction whose answer was lost. */
    boolean findsTraceOf(Repository earlier) {
        EntryRow added = earlier.lastAdded;
        if (earlier.mark != 0
                && session().number("SELECT COUNT(*) FROM collect_node WHERE last_commit = ?", earlier.mark) > 0) {
            return true;
        }
        return added != null
                && entries.find(added.setId(), added.slot(), 0)
                        .filter(found -> found.arrivedAt() == added.arrivedAt() && found.length() == added.length())
                        .isPresent();
    }

    void add(Write write, @Nullable Object... row) {
        writes.computeIfAbsent(write, unused -> new ArrayList<>()).add(row);
    }

    private boolean flush(boolean commitIsNext) {
        EntryRow added = entries.writes.writeTo(this::add);
        lastAdded = added == null ? lastAdded : added;
        boolean any = !writes.isEmpty();
        if (any) {
            session().dialect.write(session(), writes, commitIsNext);
        }
        forgetWrites();
        return any;
    }
}
