package io.github.camelcollect.storage;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The databases that sets can be stored in. */
public enum Db {
    H2,
    POSTGRESQL,
    MARIADB;

    /** For all the tests that do not stop their server. They end with the JVM. */
    private static final Map<Db, DatabaseServer> SHARED = new ConcurrentHashMap<>();

    /** The JDBC URL of an empty database. H2's is a file in the build's directory. */
    public String create() {
        return this == H2
                ? "jdbc:h2:file:"
                        + Path.of("target", "h2", UUID.randomUUID().toString()).toAbsolutePath()
                : SHARED.computeIfAbsent(this, Db::startServer).newSchema();
    }

    /** Crashes the shared server and starts it again, for a module whose tests run one at a time. */
    public void restart() {
        SHARED.get(this).crash();
        SHARED.get(this).resume();
    }

    DatabaseServer startServer() {
        return this == POSTGRESQL ? PostgresServer.start() : MariaDbServer.start();
    }
}
