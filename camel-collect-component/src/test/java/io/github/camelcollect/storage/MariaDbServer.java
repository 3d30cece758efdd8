package io.github.camelcollect.storage;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

final class MariaDbServer extends DatabaseServer {
    private final Path daemon;
    private Process process;

    private MariaDbServer(Path daemon) {
        this.daemon = daemon;
    }

    static MariaDbServer start() {
        Path installer = find("mariadb-install-db", List.of());
        MariaDbServer server = new MariaDbServer(find("mariadbd", List.of(Path.of("/usr/sbin"))));
        server.run(server.command(
                installer,
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                "--innodb-flush-method=nosync"));
        server.resume();
        return server;
    }

    @Override
    public String newSchema() {
        String schema = newName();
        Sql.run(url(""), "CREATE DATABASE " + schema);
        return url(schema);
    }

    @Override
    public void crash() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void resume() {
        process = launch(
                command(daemon, "--port=" + port, "--bind-address=127.0.0.1", "--socket=socket", "--pid-file=pid"));
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().untilAsserted(() -> Sql.run(url(""), "SELECT 1"));
    }

    private String url(String schema) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + schema + "?user=root";
    }

    private List<String> command(Path program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(), "--no-defaults", "--datadir=" + home.resolve("data"), "--skip-name-resolve"));
        command.addAll(AS_ROOT ? List.of("--user=root") : List.of());
        command.addAll(List.of(options));
        return command;
    }
}
