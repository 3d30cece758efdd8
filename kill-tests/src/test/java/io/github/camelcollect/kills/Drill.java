package io.github.camelcollect.kills;

import static org.awaitility.Awaitility.await;

import io.github.camelcollect.kills.Workload.Message;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Joins the two wires of a source on nodes of which the oldest is killed again and again, always at work. */
final class Drill {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int KILLS_BETWEEN_STOPS = 5;

    /** Longer than the lease, than Kafka's session, and than the database lets a transaction of the collector stand still. */
    private static final Duration FREEZE = Duration.ofSeconds(7);

    final Workload workload = new Workload();
    final Deliveries deliveries = new Deliveries();

    private final Source source;
    private final Db db;
    private final boolean hasOutages;
    private final String database;
    private final int nodeCount;
    private final Path logs;
    private final List<Node> nodes = new ArrayList<>();
    private final Random random = new Random(1);
    private int started;

    /** With {@code hasOutages}, a node is also frozen once, and the database crashes once. */
    Drill(Source source, Db db, boolean hasOutages, Path logs) throws IOException {
        this.db = db;
        this.hasOutages = hasOutages;
        this.source = source;
        this.logs = Files.createDirectories(logs);
        // An H2 file has one process, and must stay open until Camel has stopped.
        database = db.create() + (db == Db.H2 ? ";DB_CLOSE_ON_EXIT=FALSE" : "");
        nodeCount = db == Db.H2 ? 1 : 2;
        if (db != Db.H2) {
            Sql.run(database, "CREATE TABLE pairs (pair VARCHAR(100))");
        }
    }

    /** The rows that the collector's route has committed. Nothing but the collector keeps them from repeating. */
    List<String> written() {
        return Sql.column(database, "SELECT pair FROM pairs").stream()
                .map(String.class::cast)
                .toList();
    }

    /** Returns the collector's state when all is done. The sets that were open then are in the deliveries' orphans. */
    Node.State run(int kills) throws Exception {
        try {
            if (source.isBroker()) {
                killConsumers(kills);
            } else {
                killFileReaders(kills);
            }
            return finish();
        } finally {
            for (Node node : nodes) {
                node.kill();
            }
        }
    }

    /** Each node that joins takes a share of the messages from the other, and one that stops hands its own back. */
    private void killConsumers(int kills) throws Exception {
        replaceConsumers();
        for (int kill = 1; kill <= kills; kill++) {
            if (kill % KILLS_BETWEEN_STOPS == 0) {
                awaitWork(Workload.KEYS);
                nodes.get(0).stop();
                nodes.remove(0);
                replaceConsumers();
            }
            if (kill == (kills + 1) / 2) {
                goThroughOutages(Workload.KEYS);
            }
            awaitWork(Workload.KEYS);
            nodes.remove(0).kill();
            replaceConsumers();
        }
        waitFor("room for the last round", 100, source::canTakeRound);
        source.offer(workload.lastRound());
    }

    private void replaceConsumers() throws IOException {
        startNodes().forEach(node -> node.read(Workload.WIRES));
    }

    /** At first each node reads a file. After a kill, the node that is left takes both, and the new one stands by. */
    private void killFileReaders(int kills) throws Exception {
        List<Message> rows = new ArrayList<>();
        // A kill takes half a round at most. The rest is for the pairs that come before the signal does.
        for (int round = 0; round < kills + (hasOutages ? 6 : 2); round++) {
            rows.addAll(workload.nextRound());
        }
        rows.addAll(workload.lastRound());
        source.offer(rows);

        startNodes();
        nodes.get(0).read(List.of(Workload.ORDERS));
        nodes.get(nodeCount - 1).read(List.of(Workload.PAYMENTS));
        for (int kill = 1; kill <= kills; kill++) {
            if (kill == (kills + 1) / 2) {
                goThroughOutages(Workload.KEYS / 4);
            }
            awaitWork(Workload.KEYS / 4);
            nodes.remove(0).kill();
            startNodes();
            nodes.get(0).read(Workload.WIRES);
        }
    }

    private void goThroughOutages(int pairsBefore) throws Exception {
        if (hasOutages) {
            awaitWork(pairsBefore);
            nodes.get(0).freezeFor(FREEZE);
            awaitWork(pairsBefore);
            db.restart();
        }
    }

    /** Starts as many nodes as are missing, and returns those. */
    private List<Node> startNodes() throws IOException {
        int running = nodes.size();
        while (nodes.size() < nodeCount) {
            nodes.add(new Node(database, source, deliveries, logs.resolve("node-" + ++started + ".log")));
        }
        waitFor("the nodes to start", 10, () -> nodes.stream().allMatch(Node::hasStarted));
        return nodes.subList(running, nodeCount);
    }

    /** Returns while the nodes are busy: each has sent, at least this many pairs have come, and more are waiting. */
    private void awaitWork(int newPairs) {
        Map<Node, Integer> sentBefore =
                nodes.stream().filter(Node::isReading).collect(Collectors.toMap(node -> node, Node::sent));
        int pairs = deliveries.pairs.size() + newPairs + random.nextInt(newPairs);
        waitFor("the nodes to be at work", 2, () -> {
            if (source.isBroker() && pairsToCome() < 3 * Workload.KEYS && source.canTakeRound()) {
                source.offer(workload.nextRound());
            }
            return pairsToCome() > 0
                    && deliveries.pairs.size() >= pairs
                    && sentBefore.keySet().stream().allMatch(node -> node.sent() > sentBefore.get(node));
        });
    }

    private int pairsToCome() {
        return workload.pairs.size() - deliveries.pairs.size();
    }

    private Node.State finish() throws InterruptedException {
        Node node = nodes.get(0);
        waitFor("every message to be acknowledged", 100, source::isDrained);
        waitFor("every pair to be delivered", 100, () -> node.state().undelivered() == 0);
        Node.State end = node.state();

        waitFor("the open sets to expire", 100, () -> {
            node.expireAll();
            Node.State state = node.state();
            return state.open() == 0 && state.undelivered() == 0;
        });
        return end;
    }

    private void waitFor(String what, int pollMillis, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(pollMillis))
                .failFast(() -> nodes.forEach(Node::checkAlive))
                .until(condition);
    }
}
