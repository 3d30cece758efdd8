package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.route.model.Step.Kind;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.model.ProcessorDefinition;

/**
 * What each of Camel's steps does with an exchange, by its name in XML and YAML. {@code StepKindsTest} fails on a step
 * that is not listed. For most new steps, one more name here is all that it takes.
 */
final class StepKinds {

    private static final Map<Kind, String> NAMES = Map.ofEntries(
            Map.entry(Kind.PLAIN, """
                    bean claimCheck convertBodyTo convertHeaderTo convertVariableTo delay log marshal pausable poll
                    pollEnrich process removeHeader removeHeaders removeProperties removeProperty removeVariable
                    resumable rollback script setBody setExchangePattern setHeader setHeaders setProperty setVariable
                    setVariables sort throttle throwException tokenizer transform transformDataType unmarshal validate
                    intercept interceptSendToEndpoint serviceCall"""),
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
            Map.entry(Kind.HANDLER, "onException"));

    private static final Map<String, Kind> BY_NAME = NAMES.entrySet().stream()
            .flatMap(kind -> Stream.of(kind.getValue().split("\\s+")).map(name -> Map.entry(name, kind.getKey())))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private StepKinds() {}

    /** A step that is not listed is opaque: what comes out of it is taken, and until then the set waits. */
    static Kind of(ProcessorDefinition<?> step) {
        return BY_NAME.getOrDefault(step.getShortName(), Kind.OPAQUE);
    }

    static boolean isListed(ProcessorDefinition<?> step) {
        return BY_NAME.containsKey(step.getShortName());
    }
}
