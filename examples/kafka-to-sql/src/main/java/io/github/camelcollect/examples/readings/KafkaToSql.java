package io.github.camelcollect.examples.readings;

import io.github.camelcollect.examples.broker.Broker;
import io.github.camelcollect.examples.drill.CrashDrill;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.util.FileUtil;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Fills a topic, and puts its import through a crash and a failing insert. */
public final class KafkaToSql {
    private KafkaToSql() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createTempDirectory("kafka-to-sql");
        try {
            run(folder, Integer.getInteger("input", 200_000), System.out::println);
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }

    static void run(Path folder, int rows, Consumer<String> report) throws Exception {
        try (Broker broker = new Broker(folder);
                KafkaProducer<String, String> devices = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.address), new StringSerializer(), new StringSerializer())) {
            for (int id = 0; id < rows; id++) {
                String device = "device-" + id % 10;
                var unused = devices.send(new ProducerRecord<>(
                        "readings",
                        device,
                        "{\"id\":" + id + ",\"device\":\"" + device + "\",\"celsius\":" + id % 90 + "}"));
            }
            devices.flush();
            CrashDrill.run(ReadingRoutes.class, broker.address, rows, report, () -> {});
        }
    }
}
