package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.route.model.Step.Kind;
import io.github.camelcollect.internal.route.model.Step.Trait;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.model.ProcessorDefinition;

/**
 * What each of Camel's steps does with an exchange, by its name in XML and YAML. {@code StepKindsTest} fails on a step
 * that is not listed. For most new steps, one more name here is all that it takes.
 */
final class StepKinds {
    /** The plain steps that depend on nothing but the body, where others may look something up. */
    private static final String KEEPING_CONTENT = """
            convertBodyTo convertHeaderTo convertVariableTo delay log marshal removeHeader removeHeaders
            removeProperties removeProperty removeVariable setExchangePattern setHeader setHeaders setProperty
            setVariable setVariables throttle unmarshal validate
            """;

    private static final Map<String, List<Kind>> KINDS = byName(Map.ofEntries(
            Map.entry(Kind.PLAIN, KEEPING_CONTENT + """
                    bean claimCheck intercept interceptSendToEndpoint pausable poll pollEnrich process resumable
                    rollback script serviceCall setBody sort throwException tokenizer transform transformDataType"""),
            Map.entry(Kind.STOP, "stop sample"),
            Map.entry(
                    Kind.SEQUENCE,
                    "a2aSubTask doFinally doTry kamelet output pipeline policy route saga step threads transacted"),
            Map.entry(Kind.CONDITIONAL, "doCatch filter idempotentConsumer interceptFrom loadBalance"),
            Map.entry(Kind.CHOICE, "choice"),
            Map.entry(Kind.MULTICAST, "multicast"),
            Map.entry(Kind.SPLIT, "split"),
            Map.entry(Kind.LOOP, "loop"),
            Map.entry(Kind.SEND, "to"),
            Map.entry(Kind.WIRE_TAP, "wireTap"),
            Map.entry(Kind.DYNAMIC, "dynamicRouter enrich recipientList routingSlip toD"),
            Map.entry(Kind.BREAKER, "circuitBreaker"),
            Map.entry(Kind.OPAQUE, "aggregate onCompletion resequence"),
            Map.entry(Kind.HANDLER, "onException")));

    /** The traits that a step has whatever its options are. */
    private static final Map<String, List<Trait>> TRAITS = byName(Map.ofEntries(
            Map.entry(Trait.PARALLEL, "wireTap"),
            Map.entry(Trait.COPIES, "recipientList wireTap"),
            Map.entry(Trait.SENDS_TO_MANY, "dynamicRouter recipientList routingSlip"),
            Map.entry(Trait.MAY_BREAK_OFF, "dynamicRouter loop routingSlip"),
            Map.entry(Trait.AFTER_ROUTE, "onCompletion"),
            Map.entry(Trait.POLLS, "poll pollEnrich"),
            Map.entry(Trait.KAMELET, "kamelet"),
            Map.entry(Trait.TRANSACTED, "transacted"),
            Map.entry(Trait.KEEPS_KEYS, "idempotentConsumer"),
            Map.entry(Trait.AGGREGATES, "aggregate"),
            Map.entry(Trait.RESEQUENCES, "resequence"),
            Map.entry(Trait.KEEPS_CONTENT, KEEPING_CONTENT)));

    private StepKinds() {}

    /** A step that is not listed is opaque: what comes out of it is taken, and until then the set waits. */
    static Kind of(ProcessorDefinition<?> step) {
        return KINDS.getOrDefault(step.getShortName(), List.of(Kind.OPAQUE)).get(0);
    }

    static List<Trait> traitsOf(ProcessorDefinition<?> step) {
        return TRAITS.getOrDefault(step.getShortName(), List.of());
    }

    static boolean isListed(ProcessorDefinition<?> step) {
        return KINDS.containsKey(step.getShortName());
    }

    private static <T> Map<String, List<T>> byName(Map<T, String> names) {
        return names.entrySet().stream()
                .flatMap(row -> Stream.of(row.getValue().split("\\s+")).map(name -> Map.entry(name, row.getKey())))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }
}
