package io.github.camelcollect.internal.store.jdbc.sql;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the file of an embedded H2, which no SQL can do.
 *
 * <ul>
 *   <li>H2 delays its writes unless told not to, and without that delay it no longer compacts its file. Each commit
 *       takes some 17 kB, which one open set keeps from being used again. So this has the file compacted.
 *   <li>H2 uses free space again only after 45 seconds, by when it expects the system to have written what replaced it.
 *       This syncs the file far more often, and shortens that time to match.
 *   <li>Once it uses space again, H2 after 2.3 writes a header that names the chunk before the one just written, and its
 *       recovery then misses up to twenty commits. So this has the header written again after each commit.
 *   <li>Each commit writes all tables, one after another. If another transaction is changing them meanwhile, a crash
 *       leaves their indexes out of step for good. So no other connection may write the file during one of ours.
 * </ul>
 */
final class H2File {
    private static final Logger LOG = LoggerFactory.getLogger(H2File.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final long SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int ADMIN_RIGHTS_REQUIRED = 90040;
    private static final int RETENTION_MILLIS = 250;
    private static final int TARGET_FILL_PERCENT = 50;
    private static final int COMPACTED_BYTES = 4 << 20;

    /** Whoever holds this is the only one who can write the file. */
    final Lock writing;

    private final Object store;
    private final Object fileStore;

    private final @Nullable Header header;

    private long syncedAt = System.nanoTime() - SYNC_NANOS;

    private record Header(Lock saving, Method write) {}

    private H2File(Object store, Object fileStore, boolean mendsHeader) throws ReflectiveOperationException {
        this.store = store;
        this.fileStore = fileStore;
        writing = lockOf(store, store.getClass(), "storeLock");

        header = mendsHeader ? headerOf(fileStore) : null;
        int retention = Math.min(RETENTION_MILLIS, (Integer) call(store, "getRetentionTime"));
        store.getClass().getMethod("setRetentionTime", int.class).invoke(store, retention);
    }

    static void turnOffWriteDelay(Session session) {
        String setting =
                "SELECT DISTINCT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
        // Setting it waits for the application's DDL, and meanwhile stops all its statements.
        if (session.query(setting, row -> row.getString(1)).equals(List.of("0"))) {
            return;
        }
        try {
            session.execute("SET WRITE_DELAY 0");
        } catch (DatabaseException e) {
            if (!(e.getCause() instanceof SQLException cause && cause.getErrorCode() == ADMIN_RIGHTS_REQUIRED)) {
                throw e;
            }
            throw new UnusableDatabaseException(
                    "H2 delays its writes, so a crash would lose messages that were"
                            + " acknowledged, and this user may not change that. Connect as an admin, or have one run SET WRITE_DELAY 0.");
        }
    }

    /** Null for a database in memory, and where the file is out of reach. */
    static @Nullable H2File of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        try {
            Object store = driversOwn(connection);
            for (String step : List.of("getSession", "getDatabase", "getStore", "getMvStore")) {
                store = call(store, step);
            }
            Object fileStore = call(store, "getFileStore");
            boolean mendsHeader = about.getDatabaseMajorVersion() * 100 + about.getDatabaseMinorVersion() > 203;
            return fileStore == null ? null : new H2File(store, fileStore, mendsHeader);
        } catch (ReflectiveOperationException | SQLException | RuntimeException e) {
            if (!WARNED.getAndSet(true)) {
                LOG.warn(
                        "The file of H2 {} cannot be reached from here ({}), so it may grow large, and a crash may damage it or lose"
                                + " its last commits. Embed H2 in this process, or use PostgreSQL or MariaDB.",
                        about.getDatabaseProductVersion(),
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
            if (header != null) {
                rewrite(header);
            }
            if (syncs) {
                call(store, "sync");
                syncedAt = System.nanoTime();
            }
        } catch (ReflectiveOperationException e) {
            throw new SQLException("H2 cannot write its file: " + e.getCause(), e);
        }
    }

    private void rewrite(Header stale) throws ReflectiveOperationException {
        stale.saving().lock();
        try {
            stale.write().invoke(fileStore);
        } finally {
            stale.saving().unlock();
        }
    }

    private static Header headerOf(Object fileStore) throws ReflectiveOperationException {
        Class<?> type = Class.forName(
                "org.h2.mvstore.RandomAccessStore", false, fileStore.getClass().getClassLoader());
        Method write = type.getDeclaredMethod("writeStoreHeader");
        write.setAccessible(true);
        return new Header(lockOf(fileStore, type.getSuperclass(), "saveChunkLock"), write);
    }

    private static Lock lockOf(Object owner, Class<?> type, String name) throws ReflectiveOperationException {
        Field lock = type.getDeclaredField(name);
        lock.setAccessible(true);
        return (Lock) lock.get(owner);
    }

    /** Wrappers may answer a plain unwrap with themselves. */
    private static Object driversOwn(Connection connection) throws SQLException, ClassNotFoundException {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), H2File.class.getClassLoader());
        return connection.unwrap(Class.forName("org.h2.jdbc.JdbcConnection", false, loader));
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
