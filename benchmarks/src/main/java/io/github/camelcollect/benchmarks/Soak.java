package io.github.camelcollect.benchmarks;

import ch.qos.logback.classic.Level;
import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.CollectedSet;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.StreamCachingStrategy;
import org.apache.camel.util.FileUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every mode at once, with failures, skips, timeouts and spooled streams mixed in: first in one context for a long
 * time, and then in 200 short-lived ones. It fails on a lost message, a growing heap, or anything left behind.
 */
final class Soak {
    private static final int RESTARTS = 200;
    private static final int SENDERS = 2;
    private static final int SAMPLES = 10;
    private static final long HEAP_SLACK = 16 << 20;
    private static final byte[] LARGE = new byte[200_000];
    private static final List<String> BATCHES = List.of(
            "mode=count&count=50&correlate=header.group",
            "mode=time&window=50",
            "mode=mixed&count=20&window=30&correlate=header.group&combine=string",
            "mode=propertyChange&changeOn=header.group&window=40",
            "mode=manual&timeout=20&correlate=header.id&reduce=$A + 1&initial=0",
            "mode=auto&correlate=header.pair&partIndex=header.half&partCount=header.halves&timeout=40&rememberFor=1s",
            "wires=a,b&correlate=header.pair&timeout=40");

    /** Messages that a collector accepted, and those that came out of one by any way. */
    private final LongAdder accepted = new LongAdder();

    private final LongAdder accountedFor = new LongAdder();
    private final AtomicLong ids = new AtomicLong();

    void run(Duration length) throws Exception {
        Path folder = Files.createTempDirectory("collect-soak");
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
        try (HikariDataSource database = new HikariDataSource()) {
            database.setJdbcUrl("jdbc:h2:" + folder.resolve("sets") + ";CACHE_SIZE=2048");
            database.getConnection().close();
            int threads = threads();

            List<Long> heap = new ArrayList<>();
            try (CamelContext context = start(folder, database)) {
                for (int sample = 0; sample < SAMPLES; sample++) {
                    load(context, length.dividedBy(SAMPLES));
                    heap.add(Heap.used());
                }
            }
            report("One context for " + length.toSeconds() + " s", heap, threads, folder, database);

            heap.clear();
            for (int restart = 1; restart <= RESTARTS; restart++) {
                try (CamelContext context = start(folder, database)) {
                    load(context, Duration.ofMillis(20));
                }
                if (restart % (RESTARTS / SAMPLES) == 0) {
                    heap.add(Heap.used());
                }
            }
            report(RESTARTS + " contexts", heap, threads, folder, database);
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }

    private CamelContext start(Path folder, DataSource database) throws Exception {
        CamelContext context = new DefaultCamelContext();
        StreamCachingStrategy caching = context.getStreamCachingStrategy();
        caching.setSpoolEnabled(true);
        caching.setSpoolDirectory(folder.resolve("spool").toFile());
        caching.setRemoveSpoolDirectoryWhenStopping(false);
        context.getRegistry().bind("database", database);
        RouteBuilder.addRoutes(context, this::routes);
        context.start();
        return context;
    }

    private void routes(RouteBuilder r) {
        Processor accept = exchange -> accepted.increment();
        Processor sometimesFails = exchange -> {
            if (ThreadLocalRandom.current().nextInt(20) == 0) {
                throw new IllegalStateException("as planned");
            }
        };
        org.apache.camel.Predicate mostly =
                exchange -> ThreadLocalRandom.current().nextInt(20) != 0;
        String queue = "?pollTimeout=10&blockWhenFull=true&size=200";

        r.from("direct:fanOut").wireTap("seda:b" + queue).multicast().to("direct:a");
        r.from("direct:a").process(sometimesFails).to("collect:run").process(accept);
        r.from("seda:b?pollTimeout=10&size=200")
                .filter(mostly)
                .to("collect:run")
                .process(accept);

        r.from("direct:orders")
                .split(r.body())
                .split(r.body())
                .process(sometimesFails)
                .filter(mostly)
                .to("collect:lines")
                .process(accept);
        r.from("collect:lines?mode=auto&onFail=collect")
                .process(this::account)
                .to("collect:orders")
                .process(accept);
        r.from("collect:orders?mode=auto&combine=summary").process(this::account);

        Map<String, String> failing =
                new HashMap<>(Map.of("run", "timeout=100", "stored", "mode=count&count=1&dataSource=#database"));
        for (int i = 0; i < BATCHES.size(); i++) {
            failing.put("batch" + i, BATCHES.get(i));
            r.from("direct:batch" + i)
                    .toD("collect:batch" + i + "?wire=${header.wire}")
                    .process(accept);
        }
        r.from("direct:stored").to("collect:stored").process(accept);
        failing.forEach((name, options) -> r.from("collect:" + name + "?discardUri=direct:discards&" + options)
                .process(name.equals("stored") ? exchange -> {} : sometimesFails)
                .process(this::account));
        r.from("direct:discards").process(exchange -> {
            String reason = exchange.getMessage().getHeader("CamelCollectDiscardReason", String.class);
            if (List.of("failed", "timeout", "stopped").contains(reason)) {
                account(exchange);
            } else if (exchange.getVariable(CollectedSet.VARIABLE) == null) {
                accountedFor.increment();
            }
        });
    }

    private void account(Exchange exchange) {
        accountedFor.add(exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class).getResults().stream()
                .filter(result -> result.getStatus().equals("ok"))
                .count());
    }

    private void load(CamelContext context, Duration length) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
        try (ProducerTemplate template = context.createProducerTemplate()) {
            for (Future<Object> sender : senders.invokeAll(Collections.nCopies(SENDERS, () -> {
                while (System.nanoTime() < end) {
                    sendOneOfEach(template, ids.getAndIncrement());
                }
                return true;
            }))) {
                sender.get();
            }
        } finally {
            senders.shutdown();
        }
    }

    private static void sendOneOfEach(ProducerTemplate template, long id) {
        // One pair in a hundred is left without its other half.
        Map<String, Object> headers = Map.of(
                "id",
                id,
                "group",
                id / 7 % 10,
                "pair",
                id % 200 == 0 ? -id : id / 2,
                "half",
                id % 2,
                "halves",
                2,
                "wire",
                id % 2 == 0 ? "a" : "b");
        BiConsumer<String, Supplier<Object>> send = (uri, body) -> template.send(uri, exchange -> {
            exchange.getMessage().setHeaders(headers);
            exchange.getMessage().setBody(body.get());
        });
        Supplier<Object> body =
                () -> id % 101 == 0 ? new BufferedInputStream(new ByteArrayInputStream(LARGE)) : "message " + id;
        send.accept("direct:fanOut", body);
        send.accept("direct:orders", () -> List.of(List.of(1, 2), List.of(), List.of(3)));
        IntStream.range(0, BATCHES.size()).forEach(i -> send.accept("direct:batch" + i, body));
        if (id % 50 == 0) {
            send.accept("direct:stored", body);
        }
    }

    private void report(String what, List<Long> heap, int threadsBefore, Path folder, HikariDataSource database)
            throws Exception {
        // Pools that were told to stop need a moment to do so.
        for (int wait = 0; wait < 100 && threads() > threadsBefore; wait++) {
            Thread.sleep(50);
        }
        long spoolFiles;
        try (Stream<Path> files = Files.list(folder.resolve("spool"))) {
            spoolFiles = files.count();
        }
        long lost = accepted.sum() - accountedFor.sum();
        int leakedThreads = threads() - threadsBefore;
        int connections = database.getHikariPoolMXBean().getActiveConnections();
        System.out.printf(
                Locale.ROOT,
                "%s: %,d messages so far, %d unaccounted for; heap in MB %s; left behind %d threads, %d spool files, %d connections%n",
                what,
                accepted.sum(),
                lost,
                heap.stream().map(bytes -> bytes >> 20).toList(),
                leakedThreads,
                spoolFiles,
                connections);
        boolean grew = heap.get(SAMPLES - 1) > Collections.max(heap.subList(0, SAMPLES / 2)) + HEAP_SLACK;
        if (lost != 0 || grew || leakedThreads != 0 || spoolFiles != 0 || connections != 0) {
            throw new IllegalStateException("The soak test failed");
        }
    }

    /** Camel and the collectors name all their threads so. The JDK's cleaner has one for the whole JVM, which stays. */
    private static int threads() {
        return (int) Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(?i)(camel|collect(?!LostExchanges)).*"))
                .count();
    }
}
