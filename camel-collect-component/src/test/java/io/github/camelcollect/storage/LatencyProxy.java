package io.github.camelcollect.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Stands between a test and its own database server, and makes each round trip take longer. */
final class LatencyProxy implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("(?<=//127\\.0\\.0\\.1:)\\d+");

    /** The JDBC URL that leads through this proxy. */
    final String url;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final long delayNanos;

    /** An empty one ends the stream. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packet(byte[] bytes, long dueAt) {}

    LatencyProxy(String serverUrl, Duration roundTrip) throws IOException {
        delayNanos = roundTrip.toNanos() / 2;
        int serverPort = Integer.parseInt(
                PORT.matcher(serverUrl).results().findFirst().orElseThrow().group());
        url = PORT.matcher(serverUrl).replaceFirst(Integer.toString(listener.getLocalPort()));
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                inBackground(() -> connect(client, serverPort));
            }
        });
    }

    /** For the benchmark. Takes a JDBC URL and milliseconds, prints the new URL, and runs until the standard input ends. */
    public static void main(String[] arguments) throws IOException {
        try (LatencyProxy proxy = new LatencyProxy(arguments[0], Duration.ofMillis(Long.parseLong(arguments[1])))) {
            System.out.println(proxy.url);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Object connect(Socket client, int serverPort) throws IOException {
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            sockets.add(server);
            relay(client, server);
            relay(server, client);
        } catch (IOException serverDown) {
            client.close();
        }
        return null;
    }

    /** Packets are delayed side by side, as on a long wire, and not one after another. */
    private void relay(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Packet> underWay = new LinkedBlockingQueue<>();
        inBackground(() -> {
            try {
                byte[] buffer = new byte[1 << 16];
                for (int read; (read = from.getInputStream().read(buffer)) > 0; ) {
                    underWay.add(new Packet(Arrays.copyOf(buffer, read), System.nanoTime() + delayNanos));
                }
                return null;
            } finally {
                underWay.add(new Packet(new byte[0], 0));
            }
        });
        inBackground(() -> {
            try (to) {
                for (Packet packet = underWay.take(); packet.bytes().length > 0; packet = underWay.take()) {
                    while (packet.dueAt() - System.nanoTime() > 0) {
                        LockSupport.parkNanos(packet.dueAt() - System.nanoTime());
                    }
                    to.getOutputStream().write(packet.bytes());
                }
                return null;
            }
        });
    }

    /** A task ends when its socket is closed. */
    private void inBackground(Callable<?> task) {
        var unused = threads.submit(task);
    }
}
