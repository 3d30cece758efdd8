package io.github.camelcollect.benchmarks;

/** Who does the work. */
public enum Contender {
    /** The same sends into routes that join nothing. */
    FLOOR("route alone"),
    /** A join with no options, behind a real endpoint. */
    LEAN("lean join"),
    COLLECT("collect:"),
    AGGREGATE("aggregate()"),
    /** With a synchronous executor. */
    TUNED("tuned aggregate()"),
    OPTIMISTIC("optimistic aggregate()"),
    INTEGRATION("Spring Integration"),
    GROUPED("grouped-body strategy"),
    JSONATA("jsonata: step"),
    /** With {@code batching=true}, and a commit after each insert. */
    KAFKA("camel-kafka's batching"),
    STREAMS("Kafka Streams");

    final String label;

    Contender(String label) {
        this.label = label;
    }
}
