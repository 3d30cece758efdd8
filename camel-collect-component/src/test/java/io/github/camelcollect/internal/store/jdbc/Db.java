package io.github.camelcollect.internal.store.jdbc;

import java.nio.file.Path;
import java.util.UUID;

/** The databases that sets can be stored in. */
public enum Db {
    H2,
    POSTGRESQL;

    /** The JDBC URL of an empty database. H2's is a file in the build's directory. */
    public String create() {
        return this == H2
                ? "jdbc:h2:file:"
                        + Path.of("target", "h2", UUID.randomUUID().toString()).toAbsolutePath()
                : PostgresServer.shared().newSchema();
    }
}
