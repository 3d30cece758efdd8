package io.github.camelcollect.benchmarks;

import static io.github.camelcollect.benchmarks.Contender.AGGREGATE;
import static io.github.camelcollect.benchmarks.Contender.COLLECT;
import static io.github.camelcollect.benchmarks.Contender.FLOOR;
import static io.github.camelcollect.benchmarks.Contender.GROUPED;
import static io.github.camelcollect.benchmarks.Contender.INTEGRATION;
import static io.github.camelcollect.benchmarks.Contender.JSONATA;
import static io.github.camelcollect.benchmarks.Contender.LEAN;
import static io.github.camelcollect.benchmarks.Contender.OPTIMISTIC;
import static io.github.camelcollect.benchmarks.Contender.TUNED;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One row of the comparison: some work on so many threads, and who does it. */
record Race(String title, Work work, int threads, Set<Contender> contenders) {

    static final List<Race> ALL = List.of(
            of("Keyed fan-in of 3, 1 thread", Work.KEYED, 1, FLOOR, LEAN, AGGREGATE, TUNED, INTEGRATION),
            of("Keyed fan-in of 3, 2 threads", Work.KEYED, 2, FLOOR, LEAN, TUNED, OPTIMISTIC, INTEGRATION),
            of("Batches of 100", Work.BATCH, 1, FLOOR, LEAN, TUNED, INTEGRATION),
            of("Per-run fan-out of 3", Work.FAN_OUT, 1, FLOOR, TUNED),
            of("Split of 1,000 rejoined", Work.SPLIT, 1, FLOOR, TUNED),
            of("Strategy in a multicast of 3", Work.MULTICAST_STRATEGY, 1, GROUPED),
            of("Strategy in a split of 1,000", Work.SPLIT_STRATEGY, 1, GROUPED),
            of("reduce of $A + payload", Work.REDUCE, 1, JSONATA),
            of("A route that reaches no collector", Work.BYSTANDER, 1, FLOOR),
            of("each into batches of 100", Work.EACH_BATCH, 1, TUNED),
            of("each into a keyed fan-in of 3", Work.EACH_KEYED, 1, TUNED),
            of("PostgreSQL fan-in, 1 thread", Work.STORED_KEYED, 1, LEAN, TUNED, INTEGRATION),
            of("PostgreSQL fan-in, 8 threads", Work.STORED_KEYED, 8, TUNED, INTEGRATION),
            of("PostgreSQL batches of 1,000", Work.STORED_BATCH, 1, LEAN, TUNED, INTEGRATION),
            of("PostgreSQL, each into batches of 100", Work.STORED_EACH_BATCH, 1, TUNED),
            of("PostgreSQL, each into a fan-in of 3", Work.STORED_EACH_KEYED, 1, TUNED));

    private static Race of(String title, Work work, int threads, Contender... peers) {
        return new Race(title, work, threads, EnumSet.of(COLLECT, peers));
    }

    static Race named(String name) {
        return ALL.stream()
                .filter(race -> race.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no row " + name + ". Use one of "
                        + ALL.stream().map(Race::name).toList()));
    }

    /** Its name on the command line, such as {@code each-batch}, or {@code keyed-2} for two threads. */
    String name() {
        return work.name().toLowerCase(Locale.ROOT).replace('_', '-') + (threads == 1 ? "" : "-" + threads);
    }

    Contender contender(String name) {
        return contenders.stream()
                .filter(contender -> contender.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The row " + name() + " has no contender " + name + ". Use one of " + contenders));
    }
}
