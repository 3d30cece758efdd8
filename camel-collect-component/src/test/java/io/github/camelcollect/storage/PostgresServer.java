package io.github.camelcollect.storage;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

final class PostgresServer extends DatabaseServer {
    private static final String USER = "postgres";

    private final Path binaries;

    private PostgresServer(Path binaries) {
        this.binaries = binaries;
    }

    static PostgresServer start() {
        Stream<Path> debian = Stream.of(
                        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        PostgresServer server =
                new PostgresServer(find("initdb", debian.toList()).getParent());
        if (AS_ROOT) {
            // The server refuses to run as root.
            server.run(List.of("chown", USER, "."));
        }
        server.run("initdb", "-D", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        server.resume();
        return server;
    }

    @Override
    public String newSchema() {
        String schema = newName();
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + USER;
        Sql.run(url, "CREATE SCHEMA " + schema);
        return url + "&currentSchema=" + schema;
    }

    @Override
    public void crash() {
        if (Files.exists(home.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
        }
    }

    @Override
    public void resume() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories=''";
        run("pg_ctl", "-D", "data", "-l", "server.log", "-o", options, "-w", "start");
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(AS_ROOT ? List.of("runuser", "-u", USER, "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        run(command);
    }
}
