package io.github.camelcollect.storage;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** PgBouncer in transaction mode, whose clients all share one connection to PostgreSQL. */
final class PgBouncer extends DatabaseServer {
    private final Path program;
    private Process process;

    private PgBouncer(Path program) {
        this.program = program;
    }

    static PgBouncer start() throws IOException {
        String postgres = Db.POSTGRESQL.create();
        PgBouncer bouncer = new PgBouncer(find("pgbouncer", List.of(Path.of("/usr/sbin"))));
        Sql.run(postgres, "CREATE DATABASE pooled" + bouncer.port);
        Files.writeString(bouncer.home.resolve("pgbouncer.ini"), """
                [databases]
                pooled = host=127.0.0.1 port=%d dbname=pooled%d user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %2$d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        URI.create(postgres.substring("jdbc:".length())).getPort(), bouncer.port));
        if (AS_ROOT) {
            bouncer.run(List.of("chown", "postgres", "."));
        }
        bouncer.resume();
        return bouncer;
    }

    /** There is only one. */
    @Override
    public String newSchema() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/pooled?user=postgres&prepareThreshold=0";
    }

    @Override
    public void crash() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void resume() {
        // It refuses to run as root.
        process = launch(
                AS_ROOT
                        ? List.of(program.toString(), "-u", "postgres", "pgbouncer.ini")
                        : List.of(program.toString(), "pgbouncer.ini"));
        await().ignoreExceptions().untilAsserted(() -> Sql.run(newSchema(), "SELECT 1"));
    }
}
