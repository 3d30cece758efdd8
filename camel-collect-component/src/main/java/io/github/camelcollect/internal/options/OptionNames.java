package io.github.camelcollect.internal.options;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the option that a user means, or says what to write instead. */
public final class OptionNames {
    private static final Map<String, String> FROM_AGGREGATE = hints("""
            completionSize: use mode=count&count=100
            completionSizeExpression: use mode=count&count=header.n
            completionTimeout: use timeout=5s
            completionTimeoutExpression: use timeout=header.wait
            completionInterval: use mode=time&window=5s
            completionFromBatchConsumer: use mode=manual&endWithSource=true
            completionOnNewCorrelationGroup: use mode=propertyChange&changeOn=header.id
            eagerCheckCompletion: leave it out, as completionPredicate always sees the arriving message
            correlationExpression correlationKey: use correlate=header.id
            ignoreInvalidCorrelationKeys: leave it out, and put a filter for the key before the send
            closeCorrelationKeyOnCompletion: use correlate=header.id&rememberFor=10m
            aggregationStrategy strategyRef: use combine=#bean, or the name of a shape
            aggregationStrategyMethodName: use combine=#bean, with AggregationStrategies.bean(…) as the bean
            aggregationStrategyMethodAllowNull: use combine=#bean, with AggregationStrategies.beanAllowNull(…) as the bean
            aggregationRepository: use dataSource=#db
            discardOnCompletionTimeout: use timeout=5s&onTimeout=discard
            discardOnAggregationFailure: use discardUri=log:discards, which gets the sets that cannot be combined
            parallelProcessing: use executorService=#pool
            forceCompletionOnStop completeAllOnStop: leave it out, as a stop always ends the sets that are open in memory
            optimisticLocking optimisticLockingSyncRetry optimisticLockRetryPolicy: leave it out, as each key has its own lock
            completionTimeoutCheckerInterval timeoutCheckerExecutorService: leave it out, as all collectors share one exact timer
            aggregateController: leave it out, and use Operations.of(context)""");

    private static final Map<String, String> FROM_NODE_RED = hints("""
            property: use source=body.value
            propertyType: use source=message, for the complete message
            build: use combine=string, or array, bytes, object or merged
            key: use combine=object&keyBy=header.topic
            joinerType: use combine=bytes&joinerBytes=13,10, for a joiner of bytes
            accumulate: use mode=latest
            useparts: use mode=auto&correlate=header.parts.id&partIndex=header.parts.index&partCount=header.parts.count
            reduceExp reduceInit reduceInitType: use reduce=$A + payload&initial=0
            reduceFixup: use reduce=$A + payload&initial=0&fixup=$A / $N
            reduceRight: use reduce=$A + payload&initial=0&reverse=true
            overlap: use mode=count&count=3&slide=1, where slide is the count less the overlap
            honourParts: use mode=count&count=100&endWithSource=true
            interval: use mode=time&window=5s
            allowEmptySequence: use mode=time&window=5s&sendEmpty=true
            topics: use mode=slots&correlate=none&onDuplicate=queue&combine=concat, with a wire for each topic""");

    private static final double LEAST_LIKENESS = 0.35;

    private OptionNames() {}

    /** The known name that this is, ignoring case and dashes as Camel does. */
    public static String resolve(String given, List<String> known) {
        String plain = plain(given);
        return known.stream()
                .filter(plain::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("There is no option " + given + ". " + advice(plain, known)));
    }

    static String plain(String name) {
        return name.replace("-", "").toLowerCase(Locale.ROOT);
    }

    /** Reads lines of names, a colon and their hint. */
    private static Map<String, String> hints(String lines) {
        return lines.lines()
                .map(line -> line.split(": ", 2))
                .flatMap(line -> Stream.of(line[0].split(" ")).map(name -> Map.entry(plain(name), line[1])))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static String advice(String plain, List<String> known) {
        if (FROM_AGGREGATE.containsKey(plain)) {
            return "That name is from aggregate(). Here, " + FROM_AGGREGATE.get(plain) + ".";
        }
        if (FROM_NODE_RED.containsKey(plain)) {
            return "That name is from Node-RED. Here, " + FROM_NODE_RED.get(plain) + ".";
        }
        String nearest = known.stream()
                .filter(name -> likeness(plain, name) >= LEAST_LIKENESS)
                .sorted(Comparator.comparingDouble(name -> -likeness(plain, name)))
                .limit(3)
                .collect(Collectors.joining(", "));
        return nearest.isEmpty()
                ? "The options are listed in docs/options.md."
                : "The nearest names are: " + nearest + ".";
    }

    /** The share of their pairs of letters that two names have in common, which a slip or an added word lowers only a little. */
    private static double likeness(String plain, String known) {
        String one = "^" + plain + "$";
        String other = "^" + plain(known) + "$";
        long shared = IntStream.range(1, other.length())
                .filter(end -> one.contains(other.substring(end - 1, end + 1)))
                .count();
        return 2.0 * shared / (one.length() + other.length() - 2);
    }
}
