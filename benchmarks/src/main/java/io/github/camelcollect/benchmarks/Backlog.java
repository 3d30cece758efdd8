package io.github.camelcollect.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A row of the comparison that works through a file or topics from start to end, in this JVM, with the contenders taking turns. */
record Backlog(String name, String title, Contender peer, Measure measure) {
    static final List<Backlog> ALL = Stream.concat(
                    Stream.of(
                            new Backlog(
                                    "file-batch",
                                    "PostgreSQL, a split file into batches of 100",
                                    Contender.TUNED,
                                    contenders -> FileImport.rates(false, contenders)),
                            new Backlog(
                                    "file-keyed",
                                    "PostgreSQL, a split file into keyed sets of 3",
                                    Contender.TUNED,
                                    contenders -> FileImport.rates(true, contenders)),
                            new Backlog(
                                    "kafka",
                                    "Kafka to SQL in batches, in memory",
                                    Contender.KAFKA,
                                    contenders -> KafkaImport.rates())),
                    Stream.of(TopicJoin.Variant.values())
                            .map(variant -> new Backlog(
                                    variant.row(),
                                    variant.title,
                                    Contender.STREAMS,
                                    contenders -> TopicJoin.rates(variant, contenders))))
            .toList();

    interface Measure {
        Map<Contender, Double> rates(Set<Contender> contenders) throws Exception;
    }

    static Optional<Backlog> named(String name) {
        return ALL.stream().filter(row -> row.name.equals(name)).findFirst();
    }
}
