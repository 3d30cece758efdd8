package io.github.camelcollect.storage;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Sink;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * A JVM that sends messages to 50 stored collectors until it is killed, and notes in a journal what was acknowledged and
 * what was delivered. Its arguments are the JDBC URL, the journal, and how many messages to send.
 */
public final class LoadedNode {
    static final Duration LEASE = Duration.ofSeconds(1);

    private static final int KEYS = 12;
    private static final int SENDERS = 16;
    private static final int OF_EACH_KIND = 25;

    private final OutputStream journal;
    private final String name;
    private final AtomicInteger unsent;
    private final AtomicInteger attempts = new AtomicInteger();

    private LoadedNode(Path journal, int messages) throws IOException {
        this.journal = new FileOutputStream(journal.toFile(), true);
        name = journal.getFileName().toString();
        unsent = new AtomicInteger(messages);
    }

    public static void main(String[] arguments) throws Exception {
        LoadedNode node = new LoadedNode(Path.of(arguments[1]), Integer.parseInt(arguments[2]));
        CamelContext context = new DefaultCamelContext();
        context.getRegistry().bind("db", Sql.pool(arguments[0]));
        String stored = "&dataSource=#db&maxRedeliveries=1000&lease=" + LEASE.toMillis();
        RouteBuilder.addRoutes(
                context,
                routes -> IntStream.range(0, OF_EACH_KIND).forEach(n -> {
                    routes.from("collect:pairs" + n + "?wires=a,b&correlate=header.key&timeout=300&onTimeout=partial"
                                    + stored)
                            .process(node::noteSet);
                    routes.from("collect:batches" + n + "?mode=mixed&count=5&window=300" + stored)
                            .process(node::noteSet);
                }));
        context.start();
        ProducerTemplate template = context.createProducerTemplate();
        for (int sender = 0; sender < SENDERS; sender++) {
            Random random = new Random((node.name + sender).hashCode());
            new Thread(() -> node.sendAll(template, random)).start();
        }
        // The end of its input means that the test has gone.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(1);
    }

    private void sendAll(ProducerTemplate template, Random random) {
        while (unsent.getAndDecrement() > 0) {
            String uri = random.nextInt(4) == 0
                    ? "collect:batches" + random.nextInt(OF_EACH_KIND)
                    : "collect:pairs" + random.nextInt(OF_EACH_KIND) + "?wire=" + (random.nextBoolean() ? "a" : "b");
            while (!send(template, uri, random.nextInt(KEYS))) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private boolean send(ProducerTemplate template, String uri, int key) {
        String message = name + "-" + attempts.incrementAndGet();
        boolean failed = template.send(uri, exchange -> {
                    exchange.getMessage().setBody(message);
                    exchange.getMessage().setHeader("key", key);
                })
                .isFailed();
        note((failed ? "refused " : "acknowledged ") + message);
        return !failed;
    }

    private void noteSet(Exchange exchange) {
        CollectedSet set = Sink.setOf(exchange);
        String messages = ((List<?>) exchange.getMessage().getBody())
                .stream().map(String::valueOf).collect(Collectors.joining(","));
        note(String.join(
                " ", "set", set.getId(), Boolean.toString(set.isRedelivered()), set.getCompletedBy(), messages));
    }

    /** One unbuffered write, which outlives a kill. */
    private void note(String line) {
        try {
            journal.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
