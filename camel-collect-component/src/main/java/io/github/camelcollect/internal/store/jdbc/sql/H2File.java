package io.github.camelcollect.internal.store.jdbc.sql;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes H2 find its last commits after a crash. Once it reuses space in its file, H2 2.5 writes a header that names the
 * chunk before the one just written, and its recovery then misses up to twenty commits, whatever the write delay. No SQL
 * rewrites that header, so this calls the method that does.
 */
final class H2File {
    static void configure(Session session) {
        try {
            session.execute("SET WRITE_DELAY 0");
        } catch (DatabaseException notAdmin) {
            String setting = "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
            if (!session.query(setting, row -> row.getString(1)).stream().allMatch("0"::equals)) {
                throw new UnusableDatabaseException("H2 delays its writes, so a crash would lose messages that were"
                        + " acknowledged, and this user may not change that. Connect as an admin, or have one run"
                        + " SET WRITE_DELAY 0.");
            }
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(H2File.class);
    private static final String STORE = "org.h2.mvstore.RandomAccessStore";

    private final Object fileStore;
    private final Lock saving;
    private final Method writeHeader;

    private H2File(Object fileStore) throws ReflectiveOperationException {
        this.fileStore = fileStore;
        Class<?> store = Class.forName(STORE, false, fileStore.getClass().getClassLoader());
        Field lock = store.getSuperclass().getDeclaredField("saveChunkLock");
        lock.setAccessible(true);
        saving = (Lock) lock.get(fileStore);
        writeHeader = store.getDeclaredMethod("writeStoreHeader");
        writeHeader.setAccessible(true);
    }

    /** Null for a database in memory, for versions up to 2.3, which need no help, and where the file is out of reach. */
    static @Nullable H2File of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        if (about.getDatabaseMajorVersion() * 100 + about.getDatabaseMinorVersion() <= 203) {
            return null;
        }
        try {
            Object reached = driversOwn(connection);
            for (String step : List.of("getSession", "getDatabase", "getStore", "getMvStore", "getFileStore")) {
                reached = reached.getClass().getMethod(step).invoke(reached);
            }
            return reached == null ? null : new H2File(reached);
        } catch (ReflectiveOperationException | SQLException | RuntimeException e) {
            LOG.warn(
                    "H2 {} can lose its last commits in a crash, and its file cannot be reached from here to prevent that"
                            + " ({}). Embed H2 in this process, or use H2 2.3 or PostgreSQL.",
                    about.getDatabaseProductVersion(),
                    e.toString());
            return null;
        }
    }

    /** Wrappers may answer a plain unwrap with themselves. */
    private static Object driversOwn(Connection connection) throws SQLException, ClassNotFoundException {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), H2File.class.getClassLoader());
        return connection.unwrap(Class.forName("org.h2.jdbc.JdbcConnection", false, loader));
    }

    void afterCommit() throws SQLException {
        saving.lock();
        try {
            writeHeader.invoke(fileStore);
        } catch (ReflectiveOperationException e) {
            throw new SQLException("H2 cannot write its file's header", e);
        } finally {
            saving.unlock();
        }
    }
}
