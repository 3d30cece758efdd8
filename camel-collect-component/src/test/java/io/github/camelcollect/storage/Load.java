package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.CollectedSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Nodes in this JVM with the same collectors on one database, and senders that keep them busy. */
final class Load implements AutoCloseable {
    private final List<CamelContext> contexts = new ArrayList<>();
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<ProducerTemplate> templates = new ArrayList<>();
    private final Set<String> setIds = ConcurrentHashMap.newKeySet();

    final AtomicLong sent = new AtomicLong();
    final AtomicLong delivered = new AtomicLong();
    final AtomicLong repeats = new AtomicLong();

    /** Makes the sender's n-th message. */
    interface Sender {
        void send(int sender, int n);
    }

    /** The collectors are named c0, c1 and so on. */
    Load(String url, int nodes, int collectors, String options) throws Exception {
        for (int node = 0; node < nodes; node++) {
            CamelContext context = new DefaultCamelContext();
            contexts.add(context);
            pools.add(Sql.pool(url));
            context.getRegistry().bind("db", pools.get(node));
            RouteBuilder.addRoutes(
                    context,
                    routes -> IntStream.range(0, collectors)
                            .forEach(i -> routes.from("collect:c" + i + "?dataSource=#db&" + options)
                                    .process(this::note)));
            context.start();
            templates.add(context.createProducerTemplate());
        }
    }

    void send(int node, String uri, Object body, Object key) {
        templates.get(node % templates.size()).sendBodyAndHeader(uri, body, "key", key);
        sent.incrementAndGet();
    }

    /** Sends on so many threads for a time, in rounds of two, and returns how many sends a second that made. */
    static long run(int senders, Duration time, Sender sender) {
        long start = System.nanoTime();
        List<CompletableFuture<Integer>> counts = IntStream.range(0, senders)
                .mapToObj(each -> CompletableFuture.supplyAsync(
                        () -> {
                            int n = 0;
                            while (n % 2 == 1 || System.nanoTime() - start < time.toNanos()) {
                                sender.send(each, n++);
                            }
                            return n;
                        },
                        task -> new Thread(task).start()))
                .toList();
        return counts.stream().mapToLong(CompletableFuture::join).sum() * 1_000_000_000 / (System.nanoTime() - start);
    }

    int sets() {
        return setIds.size();
    }

    void awaitAllDelivered() {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(delivered).hasValue(sent.get()));
    }

    @Override
    public void close() {
        contexts.forEach(CamelContext::stop);
        pools.forEach(HikariDataSource::close);
    }

    private void note(Exchange exchange) {
        CollectedSet set = exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class);
        if (setIds.add(set.getId())) {
            delivered.addAndGet(set.getSize());
        } else {
            repeats.incrementAndGet();
        }
    }
}
