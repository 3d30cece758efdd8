package io.github.camelcollect.store.jdbc;

import java.nio.file.Path;
import java.util.UUID;

/** The databases that sets can be stored in. */
public enum Db {
    H2,
    POSTGRESQL;

    /** The JDBC URL of an empty database. */
    public String create(Path directory) {
        return this == H2
                ? "jdbc:h2:file:" + directory.resolve(UUID.randomUUID().toString())
                : PostgresServer.shared().newSchema();
    }
}
