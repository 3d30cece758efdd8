package io.github.camelcollect.examples.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A Kafka broker in this process, on loopback. Topics are created on first use, with two partitions. */
public final class Broker implements AutoCloseable {
    public final String address = freeAddress();

    private final KafkaRaftServer server;

    public Broker(Path directory) throws IOException {
        String controller = freeAddress();
        Properties settings = new Properties();
        settings.setProperty("process.roles", "broker,controller");
        settings.setProperty("node.id", "1");
        settings.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty("controller.quorum.voters", "1@" + controller);
        settings.setProperty("log.dirs", directory.resolve("kafka").toString());
        settings.setProperty("log.cleaner.enable", "false");
        settings.setProperty("num.partitions", "2");
        settings.setProperty("offsets.topic.num.partitions", "1");
        settings.setProperty("offsets.topic.replication.factor", "1");
        settings.setProperty("group.initial.rebalance.delay.ms", "1000");

        Path file = directory.resolve("kafka.properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            settings.store(out, null);
        }
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()};
        StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        server.startup();
    }

    /** Prints the address of a broker whose files are in this directory, and runs it until the standard input ends. */
    public static void main(String[] arguments) throws IOException {
        try (Broker broker = new Broker(Path.of(arguments[0]))) {
            System.out.println(broker.address);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }
}
