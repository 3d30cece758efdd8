package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How far one partition or file has been stored in one collector, and confirmed. It is kept as a row of {@code collect_key}, so
 * that it is locked and checked along with the keys of a commit.
 *
 * <p>It stands in for the positions that have been forgotten. Say a node has polled offset 7 and freezes. Another takes the partition
 * over, stores 7 and confirms it, and then the first wakes up. It was reading the log before that confirmation, so its 7 is a repeat.
 * A file that is put back is read only after its confirmation, and so counts again.
 */
final class SourceLog {
    static final Scope SCOPE = new Scope("*", "LOG");

    /** How long a log outlasts the confirmation of all its positions. */
    private static final long KEPT = TimeUnit.HOURS.toMicros(1);

    /** How long positions are kept that nobody confirms or adds to, as those of a file that was deleted. */
    private static final long ABANDONED = TimeUnit.DAYS.toMicros(30);

    private final UUID id;
    private final @Nullable KeyRow row;
    private long highest = -1;
    private long confirmedBelow;
    private long confirmedAt;

    SourceLog(UUID id, @Nullable KeyRow row) {
        this.id = id;
        this.row = row;
        if (row != null) {
            Input in = new Input(row.state());
            highest = in.number();
            confirmedBelow = in.number();
            confirmedAt = in.number();
        }
    }

    /** What the rows of {@code collect_origin} call the log. */
    static long numberOf(UUID log) {
        return log.getMostSignificantBits();
    }

    boolean wasConfirmedDuring(Identity message) {
        return message.place() < confirmedBelow && message.readSince() < confirmedAt;
    }

    void add(Identity message) {
        // A log that is read again on purpose starts anew.
        confirmedBelow = message.place() < confirmedBelow ? 0 : confirmedBelow;
        highest = Math.max(highest, message.place());
    }

    void confirm(long below, long time) {
        confirmedBelow = Math.max(confirmedBelow, below);
        confirmedAt = Math.max(confirmedAt, time);
    }

    /** The commit is a conflict if another has changed the row since it was read. */
    KeyRow save(Repository repository, long now) {
        byte[] state = new Output()
                .number(highest)
                .number(confirmedBelow)
                .number(confirmedAt)
                .toBytes();
        // The time moves on in large steps, which spares its index.
        long end = now - now % KEPT + KEPT + (highest < confirmedBelow ? KEPT : ABANDONED);
        KeyRow next = new KeyRow(id, Ids.token(), end, null, state);
        if (row == null) {
            repository.keys.insert(SCOPE, next);
        } else {
            repository.keys.update(next, row.version());
        }
        return next;
    }
}
