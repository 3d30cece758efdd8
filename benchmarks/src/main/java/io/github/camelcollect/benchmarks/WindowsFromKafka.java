package io.github.camelcollect.benchmarks;

import io.github.camelcollect.CollectedSet;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.util.FileUtil;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.WindowStore;

/**
 * A full topic of readings from a thousand devices into one-minute totals, beside Kafka Streams. Each does it once in memory, and
 * once so that it survives a crash: {@code collect:} on PostgreSQL, and Kafka Streams with RocksDB and a changelog.
 */
final class WindowsFromKafka {
    private static final int SECONDS = 300;
    private static final int RECORDS = SECONDS * Windows.DEVICES;

    /** The first only warms up. */
    private static final int ROUNDS = 4;

    private final String address;
    private final Path folder;
    private final AtomicLong start = new AtomicLong();
    private CountDownLatch readings = new CountDownLatch(0);

    private WindowsFromKafka(String address, Path folder) {
        this.address = address;
        this.folder = folder;
    }

    static void run() throws Exception {
        Path folder = Files.createTempDirectory("collect-benchmark");
        Process broker = new ProcessBuilder(
                        "java",
                        "-cp",
                        System.getProperty("broker.classpath"),
                        "io.github.camelcollect.examples.broker.Broker",
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            String address = Objects.requireNonNull(broker.inputReader().readLine(), "the broker did not start");
            new WindowsFromKafka(address, folder).compare();
        } finally {
            broker.destroyForcibly().waitFor();
            FileUtil.removeDir(folder.toFile());
        }
    }

    private void compare() throws Exception {
        fill();
        System.out.println("| Records a second from a topic | collect: | Kafka Streams |\n|---|--:|--:|");
        for (boolean durable : List.of(false, true)) {
            List<Double> ours = new ArrayList<>();
            List<Double> theirs = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(collect(durable));
                theirs.add(streams(durable));
            }
            System.out.printf(
                    "| One-minute stats, %s | %,.0f | %,.0f |%n",
                    durable ? "durable" : "in memory",
                    Peers.median(ours.subList(1, ROUNDS)),
                    Peers.median(theirs.subList(1, ROUNDS)));
        }
    }

    /** The readings of one more second end the last window. */
    private void fill() {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address), new StringSerializer(), new StringSerializer())) {
            for (int n = 0; n < RECORDS + Windows.DEVICES; n++) {
                long time = Windows.START + 1000L * (n / Windows.DEVICES);
                var unused = producer.send(new ProducerRecord<>(
                        "readings", "d" + n % Windows.DEVICES, time + "," + n % 40 + "." + n % 10));
            }
        }
    }

    private double collect(boolean durable) throws Exception {
        begin();
        try (Rig rig = new Rig()) {
            if (durable) {
                rig.context.getRegistry().bind("db", rig.closing(Postgres.emptySchema()));
            }
            rig.routes(r -> {
                r.from("collect:x?correlate=body.device&eventTime=body.at&window=1m&discardUri=log:late&combine=stats"
                                + "&source=body.celsius&target=body"
                                + (durable ? "&dataSource=#db" : "&keep=none&acknowledge=atSend"))
                        .process(set -> cameOut(set.getVariable(CollectedSet.VARIABLE, CollectedSet.class)
                                .getSize()));
                r.from("kafka:readings?brokers=" + address + "&groupId=" + UUID.randomUUID()
                                + "&autoOffsetReset=earliest")
                        .process(this::parse)
                        .to("collect:x");
            });
            return rate();
        }
    }

    private void parse(Exchange reading) {
        start.compareAndSet(0, System.nanoTime());
        Message record = reading.getMessage();
        String text = (String) record.getBody();
        record.setBody(
                Map.of("device", record.getHeader(KafkaConstants.KEY), "at", timeOf(text), "celsius", celsiusOf(text)));
    }

    /** Its totals are doubles, which is less work than exact decimals. */
    private double streams(boolean durable) throws Exception {
        begin();
        Serde<double[]> totals = Serdes.serdeFrom(
                (topic, sums) -> {
                    ByteBuffer bytes = ByteBuffer.allocate(4 * Double.BYTES);
                    bytes.asDoubleBuffer().put(sums);
                    return bytes.array();
                },
                (topic, bytes) -> {
                    double[] sums = new double[4];
                    ByteBuffer.wrap(bytes).asDoubleBuffer().get(sums);
                    return sums;
                });
        Materialized<String, double[], WindowStore<Bytes, byte[]>> store = Materialized.with(Serdes.String(), totals);
        StreamsBuilder topology = new StreamsBuilder();
        topology.stream(
                        "readings",
                        Consumed.with(Serdes.String(), Serdes.String())
                                .withTimestampExtractor((record, partitionTime) -> timeOf((String) record.value())))
                .peek((device, text) -> start.compareAndSet(0, System.nanoTime()))
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMinutes(1)))
                .aggregate(
                        () -> new double[] {0, 0, Double.MAX_VALUE, -Double.MAX_VALUE},
                        (device, text, sums) -> {
                            double value = celsiusOf(text);
                            return new double[] {
                                sums[0] + 1, sums[1] + value, Math.min(sums[2], value), Math.max(sums[3], value)
                            };
                        },
                        durable
                                ? store
                                : store.withStoreType(Materialized.StoreType.IN_MEMORY)
                                        .withLoggingDisabled())
                .suppress(Suppressed.untilWindowCloses(
                        durable
                                ? Suppressed.BufferConfig.unbounded()
                                : Suppressed.BufferConfig.unbounded().withLoggingDisabled()))
                .toStream()
                .foreach((window, sums) -> cameOut((int) sums[0]));
        Properties settings = new Properties();
        settings.put("bootstrap.servers", address);
        settings.put("application.id", UUID.randomUUID().toString());
        settings.put("state.dir", folder.resolve("kafka-streams").toString());
        // Its cache lets totals out only at a commit, by default each 30 seconds.
        settings.put("commit.interval.ms", "100");
        try (KafkaStreams streams = new KafkaStreams(topology.build(), settings)) {
            streams.start();
            return rate();
        }
    }

    private static long timeOf(String reading) {
        return Long.parseLong(reading, 0, reading.indexOf(','), 10);
    }

    private static double celsiusOf(String reading) {
        return Double.parseDouble(reading.substring(reading.indexOf(',') + 1));
    }

    private void begin() {
        start.set(0);
        readings = new CountDownLatch(RECORDS);
    }

    private void cameOut(int count) {
        for (int i = 0; i < count; i++) {
            readings.countDown();
        }
    }

    /** From the first record on, as joining the group takes a while. */
    private double rate() throws InterruptedException {
        if (!readings.await(3, TimeUnit.MINUTES)) {
            throw new IllegalStateException(readings.getCount() + " readings never came out");
        }
        return RECORDS * 1e9 / (System.nanoTime() - start.get());
    }
}
