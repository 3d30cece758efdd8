package io.github.camelcollect.internal.engine.rule;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Measures how long a key has been silent. Only time in which a message could have come counts. So it begins afresh at a start
 * and after an outage, and stands still while a sender is held back, as that sender may have a backlog of any key behind it.
 */
public final class Silence {
    /** How soon a set is looked at again while the count stands still. */
    private static final long RECHECK = 100_000;

    /** A sender that has waited this long for its commit has been held back. */
    private static final long SLOW_COMMIT = 250_000;

    /** How long a source that was rolled back is given to come again. */
    private static final long MAX_RETRY_WAIT = 30_000_000;

    /** Other nodes know nothing of this one's backlog, so they are kept off its keys for this long. */
    private static final long BACKLOG_LEASE = 3_000_000;

    private static final long HEARTBEAT = 1_000_000;
    private static final int MAX_NOTED = 4096;

    private final LongSupplier clock;
    private final LongSupplier reachableSince;
    private final LongSupplier othersHeardUntil;

    /** By the end of each pause, how long all pauses have lasted up to then. */
    private final NavigableMap<Long, Long> totals = new TreeMap<>();

    /** Oldest first. */
    private final Set<Send> uncommitted = new LinkedHashSet<>();

    private final List<BooleanSupplier> stopped = new ArrayList<>(0);
    private volatile long backlogEndedAt;
    private int backlogs;
    private long total;
    private long startedAt;
    private int held;
    private long heldSince;

    /**
     * Begins to measure.
     *
     * @param reachableSince since when the collector has taken messages without a break; the present during an outage
     * @param othersHeardUntil until when the collector's other nodes are all known to have lived
     */
    public Silence(LongSupplier clock, LongSupplier reachableSince, LongSupplier othersHeardUntil) {
        this.othersHeardUntil = othersHeardUntil;
        this.clock = clock;
        this.reachableSince = reachableSince;
    }

    public synchronized void restart() {
        startedAt = clock.getAsLong();
    }

    /** A message was not stored, and any key may be among those that come again with it. */
    public synchronized void awaitRetry() {
        startedAt = clock.getAsLong() + MAX_RETRY_WAIT;
    }

    public synchronized void retried() {
        startedAt = Math.min(startedAt, clock.getAsLong());
    }

    /**
     * A message on its way to the database. It holds up only the windows whose silence would end after it was sent. A pause would
     * not do, as under steady load some message is always on its way, and a quiet key would never close.
     */
    public final class Send {
        private final long sentAt = clock.getAsLong();

        /** The commit is over. If it was {@code awaited}, its sender could send nothing else meanwhile. */
        public void end(boolean awaited) {
            synchronized (Silence.this) {
                uncommitted.remove(this);
                if (awaited && clock.getAsLong() - sentAt > SLOW_COMMIT) {
                    pause();
                    heldSince = Math.min(heldSince, Math.max(sentAt, totals.isEmpty() ? 0 : totals.lastKey()));
                    resume();
                }
            }
        }
    }

    public synchronized Send send() {
        Send send = new Send();
        uncommitted.add(send);
        return send;
    }

    /** A source has more to give, until one call of {@link #endBacklog}. */
    public synchronized void beginBacklog() {
        pause();
        backlogs++;
        backlogEndedAt = Long.MAX_VALUE;
    }

    public synchronized void endBacklog() {
        resume();
        backlogEndedAt = --backlogs == 0 ? clock.getAsLong() : Long.MAX_VALUE;
    }

    /** A source that is stopped may be gathering a backlog. It gives no sign when it is removed, so it is asked. */
    public synchronized void whileStopped(BooleanSupplier isStopped) {
        stopped.removeIf(this::endIfOver);
        beginBacklog();
        stopped.add(isStopped);
    }

    private boolean endIfOver(BooleanSupplier isStopped) {
        boolean over = !isStopped.getAsBoolean();
        if (over) {
            endBacklog();
        }
        return over;
    }

    /** The earliest that any node may look at a key which is heard now. */
    long leasedUntil(long now) {
        long ended = backlogEndedAt;
        return ended == 0 ? 0 : Math.min(ended, now) + BACKLOG_LEASE;
    }

    /** A sender is held back, until one call of {@link #resume}. */
    public synchronized void pause() {
        if (held++ == 0) {
            heldSince = clock.getAsLong();
        }
    }

    public synchronized void resume() {
        long now = clock.getAsLong();
        if (--held == 0 && now > heldSince) {
            total += now - heldSince;
            totals.put(now, total);
            if (totals.size() > MAX_NOTED) {
                thinOut(now);
            }
        }
    }

    /** When a key that was last heard at this time will have been silent for so long, unless there is another pause. */
    synchronized long endsAt(long heardAt, long length, long now) {
        if (!stopped.isEmpty()) {
            stopped.removeIf(this::endIfOver);
        }
        long reachable = reachableSince.getAsLong();
        long from = Math.max(heardAt, Math.max(startedAt, reachable));
        long end =
                from + length + total - totalAt(from) + (held > 0 ? Math.max(0, now - Math.max(from, heldSince)) : 0);
        if (end <= now && !uncommitted.isEmpty() && uncommitted.iterator().next().sentAt < end) {
            return now + RECHECK;
        }
        // A node that has died may have had the key's partition or file, which comes to another only after a while.
        if (end <= now && backlogEndedAt != 0 && othersHeardUntil.getAsLong() < end) {
            return now + HEARTBEAT;
        }
        return end > now && (held > 0 || reachable >= now)
                ? Math.max(end, now + (backlogs > 0 ? BACKLOG_LEASE : RECHECK))
                : end;
    }

    /** Where pauses have been thinned out this is too low, which errs towards waiting. */
    private long totalAt(long time) {
        Map.Entry<Long, Long> before = totals.floorEntry(time);
        Map.Entry<Long, Long> after = totals.higherEntry(time);
        long least = before == null ? 0 : before.getValue();
        return after == null ? least : Math.max(least, after.getValue() - (after.getKey() - time));
    }

    /** The older the pauses, the fewer are kept, so that any silence is off by only a few per cent of its length. */
    private void thinOut(long now) {
        long kept = Long.MIN_VALUE;
        for (Iterator<Long> ends = totals.keySet().iterator(); ends.hasNext(); ) {
            long end = ends.next();
            if (end - (now - end) / 64 < kept) {
                ends.remove();
            } else {
                kept = end;
            }
        }
    }
}
