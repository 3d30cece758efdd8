package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.route.model.Step.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.ExecutorServiceAwareDefinition;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.apache.camel.model.KameletDefinition;
import org.apache.camel.model.LoopDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.PollEnrichDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.RoutingSlipDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.apache.camel.spi.BeanIntrospection;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.jspecify.annotations.Nullable;

/** Reads what one step does with an exchange, apart from its children and from where it sends. */
public final class StepReader {
    /** The options with which a split gives up after some failures. They are newer than the oldest Camel that we build on. */
    private static final List<String> SPLIT_FAILURE_LIMITS = List.of("maxFailedRecords", "errorThreshold");

    private final Placeholders placeholders;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private long timeoutNanos;

    private StepReader(Placeholders placeholders) {
        this.placeholders = placeholders;
    }

    public static Step read(ProcessorDefinition<?> definition, Placeholders placeholders) {
        StepReader reader = new StepReader(placeholders);
        reader.readTraits(definition);
        return new Step(
                StepKinds.of(definition),
                String.valueOf(definition.getId()),
                List.of(),
                reader.traits,
                reader.timeoutNanos,
                Address.UNKNOWN,
                Destinations.ANYWHERE);
    }

    private void readTraits(ProcessorDefinition<?> definition) {
        mark(Trait.CUSTOM_ID, definition.hasCustomIdAssigned());
        mark(Trait.AFTER_ROUTE, definition instanceof OnCompletionDefinition);
        mark(Trait.POLLS, definition instanceof PollDefinition || definition instanceof PollEnrichDefinition);
        mark(Trait.KEEPS_CONTENT, OwnContent.isKeptBy(definition));
        mark(Trait.KAMELET, definition instanceof KameletDefinition);
        mark(Trait.TRANSACTED, definition instanceof TransactedDefinition);
        mark(Trait.AGGREGATES, definition instanceof AggregateDefinition);
        mark(Trait.RESEQUENCES, definition instanceof ResequenceDefinition);
        if (definition instanceof RoutingSlipDefinition || definition instanceof DynamicRouterDefinition) {
            traits.addAll(List.of(Trait.SENDS_TO_MANY, Trait.MAY_BREAK_OFF));
        } else if (definition instanceof MulticastDefinition step) {
            fanOut(
                    step,
                    step.getParallelProcessing(),
                    step.getStreaming(),
                    step.getShareUnitOfWork(),
                    step.getTimeout());
        } else if (definition instanceof RecipientListDefinition<?> step) {
            fanOut(
                    step,
                    step.getParallelProcessing(),
                    step.getStreaming(),
                    step.getShareUnitOfWork(),
                    step.getTimeout());
            traits.addAll(List.of(Trait.SENDS_TO_MANY, Trait.COPIES));
            mark(Trait.MAY_BREAK_OFF, placeholders.isOn(step.getStopOnException()));
        } else if (definition instanceof SplitDefinition step) {
            fanOut(
                    step,
                    step.getParallelProcessing(),
                    step.getStreaming(),
                    step.getShareUnitOfWork(),
                    step.getTimeout());
            mark(Trait.MAY_BREAK_OFF, placeholders.isOn(step.getStopOnException()) || hasFailureLimit(step));
        } else if (definition instanceof WireTapDefinition) {
            traits.addAll(List.of(Trait.COPIES, Trait.PARALLEL));
        } else if (definition instanceof LoopDefinition loop) {
            mark(Trait.STREAMING, placeholders.isOn(loop.getDoWhile()));
            traits.add(Trait.MAY_BREAK_OFF);
        } else if (definition instanceof IdempotentConsumerDefinition step && isOnByDefault(step.getSkipDuplicate())) {
            mark(Trait.STORES_KEYS_EAGERLY, isOnByDefault(step.getEager()) && isDurable(repositoryOf(step)));
            mark(Trait.CONFIRMS_KEYS_EAGERLY, placeholders.isOn(step.getCompletionEager()));
        } else if (definition instanceof OnExceptionDefinition handler) {
            mark(Trait.HANDLES, handler.getHandled() != null || handler.getHandledPolicy() != null);
        }
    }

    /** Whether this is an idempotent repository that may outlast the process. */
    public static boolean isDurable(@Nullable Object repository) {
        return repository instanceof IdempotentRepository
                && !(repository instanceof MemoryIdempotentRepository)
                && !repository.getClass().getSimpleName().equals("CaffeineIdempotentRepository");
    }

    private @Nullable Object repositoryOf(IdempotentConsumerDefinition step) {
        String name = step.getIdempotentRepository();
        return name == null
                ? step.getIdempotentRepositoryBean()
                : CamelContextHelper.lookup(
                        placeholders.context(), placeholders.text(name).replaceFirst("^#(bean:)?", ""));
    }

    private boolean isOnByDefault(@Nullable String flag) {
        return flag == null || placeholders.isOn(flag);
    }

    private void fanOut(
            ExecutorServiceAwareDefinition<?> step,
            @Nullable String parallel,
            @Nullable String streaming,
            @Nullable String shared,
            @Nullable String timeout) {
        mark(
                Trait.PARALLEL,
                placeholders.isOn(parallel)
                        || step.getExecutorServiceRef() != null
                        || step.getExecutorServiceBean() != null);
        mark(Trait.STREAMING, placeholders.isOn(streaming));
        mark(Trait.SHARES_UNIT_OF_WORK, placeholders.isOn(shared));
        if (timeout != null && isSet(timeout)) {
            timeoutNanos = CamelContextHelper.parseDuration(placeholders.context(), placeholders.text(timeout))
                    .toNanos();
        }
    }

    private boolean hasFailureLimit(SplitDefinition split) {
        BeanIntrospection beans = PluginHelper.getBeanIntrospection(placeholders.context());
        return SPLIT_FAILURE_LIMITS.stream()
                .anyMatch(option ->
                        beans.getOrElseProperty(split, option, null, false) instanceof String limit && isSet(limit));
    }

    private boolean isSet(String number) {
        return !Set.of("", "0").contains(placeholders.text(number));
    }

    private void mark(Trait trait, boolean applies) {
        if (applies) {
            traits.add(trait);
        }
    }
}
