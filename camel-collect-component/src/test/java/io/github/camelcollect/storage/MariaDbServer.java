package io.github.camelcollect.storage;

import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

final class MariaDbServer extends DatabaseServer {
    private final Path daemon;
    private final List<String> settings;
    private Process process;

    private MariaDbServer(Path daemon, List<String> settings) {
        this.daemon = daemon;
        this.settings = settings;
    }

    static MariaDbServer start(String... settings) {
        Path installer = find("mariadb-install-db", List.of());
        MariaDbServer server = new MariaDbServer(find("mariadbd", List.of(Path.of("/usr/sbin"))), List.of(settings));
        if (AS_ROOT) {
            // Galera cannot copy its state to a server that runs as root.
            server.run(List.of("chown", "mysql", "."));
        }
        server.run(server.command(
                installer,
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                "--innodb-flush-method=nosync"));
        server.resume();
        return server;
    }

    /** A node of a Galera cluster. It founds the cluster if it is the first of these ports. */
    static MariaDbServer startGalera(int groupPort, int firstGroupPort) {
        find("rsync", List.of());
        Path library = Path.of("/usr/lib/galera/libgalera_smm.so");
        return start(
                "--wsrep-on=ON",
                "--wsrep-provider=" + (Files.exists(library) ? library : missing("galera-4")),
                "--wsrep-cluster-address=gcomm://" + (groupPort == firstGroupPort ? "" : "127.0.0.1:" + firstGroupPort),
                "--wsrep-node-address=127.0.0.1:" + groupPort,
                "--wsrep-provider-options=gcache.size=16M;gmcast.listen_addr=tcp://127.0.0.1:" + groupPort
                        + ";ist.recv_addr=127.0.0.1:" + freePort(),
                "--wsrep-sst-receive-address=127.0.0.1:" + freePort(),
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2");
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
        List<String> command =
                command(daemon, "--port=" + port, "--bind-address=127.0.0.1", "--socket=socket", "--pid-file=pid");
        command.addAll(settings);
        process = launch(command);
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().untilAsserted(() -> Sql.run(url(""), "SELECT 1"));
    }

    String url(String schema) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + schema + "?user=root";
    }

    private List<String> command(Path program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(), "--no-defaults", "--datadir=" + home.resolve("data"), "--skip-name-resolve"));
        // A server that starts deletes every temporary table in its tmpdir, so two servers must not share one.
        command.add("--tmpdir=" + home);
        command.addAll(AS_ROOT ? List.of("--user=mysql") : List.of());
        command.addAll(List.of(options));
        return command;
    }
}
