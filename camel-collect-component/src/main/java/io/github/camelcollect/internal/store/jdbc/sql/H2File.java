package io.github.camelcollect.internal.store.jdbc.sql;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the file of an embedded H2, which no SQL can do. It runs between two transactions, when nothing else writes.
 *
 * <ul>
 *   <li>Without its write delay, H2 no longer compacts its file. Each commit takes some 17 kB, which one open set keeps from
 *       being used again. So this has the file compacted.
 *   <li>H2 uses free space again only after 45 seconds, by when it expects the system to have written what replaced it.
 *       This syncs the file far more often, and shortens that time to match.
 *   <li>Once it uses space again, H2 after 2.3 writes a header that names the chunk before the one just written, and its
 *       recovery then misses up to twenty commits. So this has the header written again after each commit.
 * </ul>
 */
final class H2File {
    private static final Logger LOG = LoggerFactory.getLogger(H2File.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final long SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int RETENTION_MILLIS = 250;
    private static final int TARGET_FILL_PERCENT = 50;
    private static final int COMPACTED_BYTES = 4 << 20;

    private final Object store;
    private final Object fileStore;
    private final Method writeHeader;
    private long syncedAt = System.nanoTime() - SYNC_NANOS;

    private H2File(Object connection) throws ReflectiveOperationException {
        store = call(call(call(call(connection, "getSession"), "getDatabase"), "getStore"), "getMvStore");
        fileStore = call(store, "getFileStore");
        writeHeader = Class.forName(
                        "org.h2.mvstore.RandomAccessStore",
                        false,
                        store.getClass().getClassLoader())
                .getDeclaredMethod("writeStoreHeader");
        writeHeader.setAccessible(true);
        int retention = Math.min(RETENTION_MILLIS, (Integer) call(store, "getRetentionTime"));
        store.getClass().getMethod("setRetentionTime", int.class).invoke(store, retention);
    }

    /** Returns null, and warns, if the file is out of reach, as that of an H2 server is. */
    static @Nullable H2File of(Session session) {
        try {
            return new H2File(session.unwrap("org.h2.jdbc.JdbcConnection"));
        } catch (ReflectiveOperationException | RuntimeException e) {
            if (!WARNED.getAndSet(true)) {
                LOG.warn(
                        "H2's file cannot be reached from here ({}), so it may grow large, and a crash may damage it or lose"
                                + " its last commits. Embed a current H2 in this process, or use PostgreSQL or MariaDB.",
                        e.toString());
            }
            return null;
        }
    }

    void afterCommit() throws SQLException {
        try {
            boolean syncs = System.nanoTime() - syncedAt >= SYNC_NANOS;
            if (syncs) {
                store.getClass()
                        .getMethod("compact", int.class, int.class)
                        .invoke(store, TARGET_FILL_PERCENT, COMPACTED_BYTES);
                call(store, "commit");
            }
            writeHeader.invoke(fileStore);
            if (syncs) {
                call(store, "sync");
                syncedAt = System.nanoTime();
            }
        } catch (ReflectiveOperationException e) {
            throw new SQLException("H2 cannot write its file: " + e.getCause(), e);
        }
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
