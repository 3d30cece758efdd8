package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.route.model.Step.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.model.ExecutorServiceAwareDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.apache.camel.model.LoopDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.model.language.SingleInputTypedExpressionDefinition;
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

    /** The languages that read nothing but the body, unless they are told to. */
    private static final Set<String> BODY_LANGUAGES = Set.of("tokenize", "xtokenize", "xpath", "jsonpath", "jq");
    /** How the body or a field of it prints, also with the Java DSL's {@code tokenize} around it. */
    private static final Pattern BODY = Pattern.compile("(tokenize\\()?(simple\\{)?(\\$\\{)?body(As)?\\b[^$]*");

    private final Placeholders placeholders;
    private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
    private long timeoutNanos;

    private StepReader(Placeholders placeholders) {
        this.placeholders = placeholders;
    }

    public static Step read(ProcessorDefinition<?> definition, Placeholders placeholders) {
        StepReader reader = new StepReader(placeholders);
        reader.readTraits(definition);
        return Step.of(
                StepKinds.of(definition), String.valueOf(definition.getId()), reader.traits, reader.timeoutNanos);
    }

    static ExpressionDefinition expressionOf(ExpressionNode node) {
        return Objects.requireNonNullElse(node.getExpression().getExpressionType(), node.getExpression());
    }

    private void readTraits(ProcessorDefinition<?> definition) {
        traits.addAll(StepKinds.traitsOf(definition));
        mark(Trait.CUSTOM_ID, definition.hasCustomIdAssigned());
        if (definition instanceof MulticastDefinition step) {
            fanOut(step, step.getParallelProcessing(), step.getShareUnitOfWork(), step.getTimeout());
            mark(Trait.STREAMING, placeholders.isOn(step.getStreaming()));
        } else if (definition instanceof RecipientListDefinition<?> step) {
            fanOut(step, step.getParallelProcessing(), step.getShareUnitOfWork(), step.getTimeout());
            mark(Trait.STREAMING, placeholders.isOn(step.getStreaming()));
            mark(Trait.MAY_BREAK_OFF, placeholders.isOn(step.getStopOnException()));
        } else if (definition instanceof SplitDefinition step) {
            fanOut(step, step.getParallelProcessing(), step.getShareUnitOfWork(), step.getTimeout());
            mark(Trait.STREAMING, placeholders.isOn(step.getStreaming()));
            mark(Trait.MAY_BREAK_OFF, placeholders.isOn(step.getStopOnException()) || hasFailureLimit(step));
            mark(Trait.KEEPS_CONTENT, readsOnlyBody(expressionOf(step)));
        } else if (definition instanceof LoopDefinition loop) {
            mark(Trait.STREAMING, placeholders.isOn(loop.getDoWhile()));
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
            @Nullable String shared,
            @Nullable String timeout) {
        boolean hasPool = step.getExecutorServiceRef() != null || step.getExecutorServiceBean() != null;
        mark(Trait.PARALLEL, placeholders.isOn(parallel) || hasPool);
        mark(Trait.SHARES_UNIT_OF_WORK, placeholders.isOn(shared));
        if (timeout != null && isSet(timeout)) {
            timeoutNanos = CamelContextHelper.parseDuration(placeholders.context(), placeholders.text(timeout))
                    .toNanos();
        }
    }

    private static boolean readsOnlyBody(ExpressionDefinition expression) {
        if (expression instanceof SingleInputTypedExpressionDefinition reader) {
            return reader.getSource() == null
                    && BODY_LANGUAGES.contains(reader.getLanguage())
                    && !String.valueOf(reader.getExpression()).contains("header");
        }
        Object printed = expression.getExpression() == null ? expression.getExpressionValue() : expression;
        return BODY.matcher(String.valueOf(printed)).matches();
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
