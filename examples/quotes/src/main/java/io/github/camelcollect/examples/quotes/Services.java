package io.github.camelcollect.examples.quotes;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.stereotype.Component;

/** Three HTTP services on loopback. Stock fails for the item urn, and reviews takes four seconds for pot. */
@Component
public final class Services implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ScheduledExecutorService replies = Executors.newSingleThreadScheduledExecutor();

    public Services() throws IOException {
        server.createContext("/price", call -> reply(call, 0, 200, "{\"cents\": 450}"));
        server.createContext("/stock", call -> reply(call, 0, isFor(call, "urn") ? 500 : 200, "{\"inStock\": 12}"));
        server.createContext("/reviews", call -> reply(call, isFor(call, "pot") ? 4 : 0, 200, "{\"stars\": 4.5}"));
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/";
    }

    private static boolean isFor(HttpExchange call, String item) {
        return item.equals(call.getRequestHeaders().getFirst("item"));
    }

    private void reply(HttpExchange call, int afterSeconds, int status, String json) {
        var unused = replies.schedule(
                () -> {
                    try (call) {
                        call.sendResponseHeaders(status, 0);
                        call.getResponseBody().write(json.getBytes(StandardCharsets.UTF_8));
                        return null;
                    }
                },
                afterSeconds,
                SECONDS);
    }

    @Override
    public void close() {
        server.stop(0);
        replies.shutdownNow();
    }
}
