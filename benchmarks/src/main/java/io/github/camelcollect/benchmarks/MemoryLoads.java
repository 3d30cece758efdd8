package io.github.camelcollect.benchmarks;

import io.github.camelcollect.CollectConstants;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.processor.aggregate.zipfile.ZipAggregationStrategy;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.apache.camel.util.FileUtil;
import org.h2.jdbcx.JdbcDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Loads that are far larger than the heap, with default options. Each must end in delivery or a refusal, and leave a collector that works. */
final class MemoryLoads {
    private static final int KB = 1 << 10;
    private static final long GB = 1L << 30;

    /** Each load sends this many times the heap. */
    private static final int HEAPS = 10;

    private final Rig rig = new Rig();
    private final LongAdder delivered = new LongAdder();
    private final LongAdder early = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final AtomicLong liveHeap = new AtomicLong();
    private final Processor deliver = exchange -> {
        CollectedSet set = exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class);
        early.add(CollectConstants.COMPLETED_BY_BYTES.equals(set.getCompletedBy()) ? 1 : 0);
        delivered.add(set.getSize());
    };

    /** Returns how many messages it sent. */
    private interface Load {
        long run(MemoryLoads with) throws Exception;
    }

    private MemoryLoads() {}

    /** Runs the loads whose names have this text. */
    static void run(String only) throws Exception {
        Map<String, Load> loads = new LinkedHashMap<>();
        for (int scale : List.of(1, 10)) {
            int ten = scale * 10 * KB;
            loads.put("Keys that never complete, " + scale * 100 + " kB", with -> with.join(10 * ten, id -> id));
            loads.put("One key, one wire, " + scale * 10 + " kB", with -> with.join(ten, id -> 0));
            loads.put(
                    "A window of a minute, " + scale * 100 + " kB",
                    with -> with.batch("mode=time&window=1m", 10 * ten, 1));
            loads.put(
                    "The same as one text, " + scale * 100 + " kB",
                    with -> with.batch("mode=time&window=1m&combine=string", 10 * ten, 1));
            loads.put(
                    "Bodies that nothing needs, " + scale + " MB",
                    with -> with.batch("mode=count&count=1000&source=header.id", scale * KB * KB, 1));
            loads.put(
                    "A slow route behind two templates, " + scale * 100 + " kB",
                    with -> with.batch("mode=count&count=10", 10 * ten, 2));
            loads.put(
                    "A slow route behind short windows, " + scale * 100 + " kB",
                    with -> with.batch("mode=time&window=2", 10 * ten, 1));
            loads.put(
                    "A slow route behind executorService, " + scale * 100 + " kB",
                    with -> with.batch("mode=count&count=10&executorService=#pool", 10 * ten, 1));
            loads.put("A stopped route, " + scale * 100 + " kB", with -> with.stopped(10 * ten));
            loads.put("A running total, " + scale * 10 + " kB", with -> with.runningTotal(ten));
            loads.put("A transacted split, " + scale * 20 + " kB", with -> with.transacted(2 * ten));
            loads.put("One file of " + scale * 300 + " MB, zipped", with -> with.zipped(scale * 300L * KB * KB));
        }
        loads.put("A CSV file of 2 GB, split in parallel and written back", MemoryLoads::rewrittenFile);
        loads.put("A sum of 50 million in one window", MemoryLoads::sum);
        System.out.println(
                "| Load | Sent | Delivered | Refused | Batches sent early | Most live heap, MB | Seconds |\n|---|--:|--:|--:|--:|--:|--:|");
        for (Map.Entry<String, Load> load : loads.entrySet()) {
            if (load.getKey().contains(only)) {
                new MemoryLoads().check(load.getKey(), load.getValue());
            }
        }
    }

    private void check(String name, Load load) throws Exception {
        long start = System.nanoTime();
        try (rig) {
            long sent = load.run(this);
            rig.template().sendBody("collect:x?action=completeAll", "");
            await(() -> delivered.sum() + refused.sum() == sent);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,d | %,d | %,d | %,d | %d | %d |%n",
                    name,
                    sent,
                    delivered.sum(),
                    refused.sum(),
                    early.sum(),
                    liveHeap.get() >> 20,
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
        }
    }

    /** The orders fill the collector, and then each gets its payment. */
    private long join(int size, IntUnaryOperator key) throws Exception {
        rig.routes(
                r -> r.from("collect:x?wires=order,payment&correlate=header.id").process(deliver));
        int orders = countFor(size);
        send("collect:x?wire=order", 0, orders, size, key);
        int taken = orders - refused.intValue();
        send("collect:x?wire=payment", 0, taken, 1, key);
        return (long) orders + taken;
    }

    private long batch(String options, int size, int threads) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        rig.closing(pool::shutdown);
        rig.context.getRegistry().bind("pool", pool);
        rig.routes(
                r -> r.from("collect:x?" + options).process(MemoryLoads::slowly).process(deliver));
        int each = countFor(size) / threads;
        IntStream.range(0, threads)
                .parallel()
                .forEach(thread -> send("collect:x", thread * each, each, size, id -> id));
        return (long) each * threads;
    }

    private long stopped(int size) throws Exception {
        rig.routes(r -> r.from("collect:x?mode=count&count=1").routeId("x").process(deliver));
        rig.context.getRouteController().stopRoute("x");
        send("collect:x", 0, countFor(size), size, id -> id);
        rig.context.getRouteController().startRoute("x");
        send("collect:x", 0, 1, size, id -> id);
        return countFor(size) + 1L;
    }

    private long runningTotal(int size) throws Exception {
        int count = countFor(size);
        rig.routes(r -> r.from("collect:x?mode=count&count=2&combine=first")
                .process(exchange -> delivered.increment())
                .filter(exchange -> delivered.sum() < count)
                .to("collect:x"));
        send("collect:x", 0, count + 1, size, id -> id);
        return count;
    }

    private long transacted(int size) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:loads");
        rig.context
                .getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(database)));
        rig.routes(r -> {
            r.from("direct:in")
                    .transacted("required")
                    .split(r.body())
                    .streaming()
                    .to("collect:x");
            r.from("collect:x?mode=count&count=500")
                    .process(MemoryLoads::slowly)
                    .process(deliver);
        });
        int count = countFor(size);
        rig.template()
                .sendBody(
                        "direct:in",
                        IntStream.range(0, count)
                                .mapToObj(n -> bodyOf(n, count, size))
                                .iterator());
        return count;
    }

    private long zipped(long size) throws Exception {
        Path folder = folder();
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("in/large").toFile(), "rw")) {
            file.setLength(size);
        }
        rig.context.getRegistry().bind("zip", new ZipAggregationStrategy());
        rig.routes(r -> {
            r.from("collect:x?mode=count&count=1&combine=#zip")
                    .to("file:" + folder + "?fileName=all.zip")
                    .process(deliver);
            r.from("file:" + folder + "/in?delete=true").to("collect:x");
        });
        await(() -> !Files.exists(folder.resolve("in/large")));
        try (ZipFile zip = new ZipFile(folder.resolve("all.zip").toFile())) {
            require(zip.getEntry("large").getSize() == size, "the zip is not whole");
        }
        return 1;
    }

    private long rewrittenFile() throws Exception {
        Path folder = folder();
        String text = "," + "x".repeat(200);
        long rows = 2 * GB / text.length();
        try (Writer csv = Files.newBufferedWriter(folder.resolve("in/rows.csv"))) {
            csv.write("id,text\n");
            for (long id = 0; id < rows; id++) {
                csv.write(id + text + "\n");
            }
        }
        rig.routes(r -> {
            r.from("collect:x?mode=auto&keep=none&combine=string&joiner=\\n&prefix=id,text\\n")
                    .to("file:" + folder)
                    .process(deliver);
            r.from("file:" + folder + "/in?delete=true")
                    .split()
                    .tokenize("\n", 1, true)
                    .streaming()
                    .parallelProcessing()
                    .setBody(row -> row.getMessage().getBody(String.class).toUpperCase(Locale.ROOT))
                    .to("collect:x");
        });
        await(() -> !Files.exists(folder.resolve("in/rows.csv")));
        try (BufferedReader csv = Files.newBufferedReader(folder.resolve("rows.csv"))) {
            require("id,text".equals(csv.readLine()), "the header is missing");
            String changed = text.toUpperCase(Locale.ROOT);
            for (long id = 0; id < rows; id++) {
                require((id + changed).equals(csv.readLine()), "a row is out of place");
            }
        }
        return rows;
    }

    private long sum() throws Exception {
        int count = 50_000_000;
        rig.routes(r -> r.from("collect:x?mode=time&window=1h&keep=none&reduce=$A + payload&initial=0")
                .process(exchange -> require(exchange.getMessage().getBody(Long.class) == count, "the sum is wrong"))
                .process(deliver));
        Endpoint in = rig.context.getEndpoint("collect:x");
        for (int n = 0; n < count; n++) {
            rig.template().sendBody(in, 1);
            sampleHeap(n, count);
        }
        return count;
    }

    private void send(String uri, int first, int count, int size, IntUnaryOperator key) {
        for (int n = 0; n < count; n++) {
            try {
                rig.template().sendBodyAndHeader(uri, bodyOf(n, count, size), "id", key.applyAsInt(first + n));
            } catch (CamelExecutionException e) {
                if (!(e.getCause() instanceof CollectorFullException)) {
                    throw e;
                }
                refused.increment();
            }
        }
    }

    private String bodyOf(int n, int count, int size) {
        sampleHeap(n, count);
        return "x".repeat(size);
    }

    private void sampleHeap(int n, int count) {
        if (n % (count / 23 + 1) == 0) {
            liveHeap.accumulateAndGet(Heap.used(), Math::max);
        }
    }

    private Path folder() throws IOException {
        Path folder = Files.createTempDirectory("collect-loads");
        rig.closing(() -> FileUtil.removeDir(folder.toFile()));
        Files.createDirectory(folder.resolve("in"));
        return folder;
    }

    private void await(BooleanSupplier done) throws InterruptedException {
        long start = System.nanoTime();
        for (int n = 0; !done.getAsBoolean(); n++) {
            require(
                    System.nanoTime() - start < TimeUnit.MINUTES.toNanos(15),
                    "not every message was delivered or refused");
            sampleHeap(n, 23 * 100);
            Thread.sleep(50);
        }
    }

    /** Slower than any sender, for messages of these sizes. */
    private static void slowly(Exchange exchange) throws InterruptedException {
        Thread.sleep(5
                + exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class)
                                .getSize()
                        / 20);
    }

    private static int countFor(int size) {
        return (int) (HEAPS * Runtime.getRuntime().maxMemory() / size);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
