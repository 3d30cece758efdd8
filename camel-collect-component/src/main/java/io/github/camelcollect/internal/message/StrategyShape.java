package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.WrappedFile;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.trait.message.MessageTrait;
import org.apache.camel.util.FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * {@code combine=#bean}: runs one of Camel's strategies over a closed set, with the calls that {@code aggregate()} makes.
 *
 * <p>No exchange is held while a set is open, so each is made again from its entry. That takes more than the other shapes
 * keep: the message's id, Camel's own properties, and the name of a consumed file. The zip and tar strategies name an
 * entry after the file that is the body, so such a body is written to a file of that name again.
 *
 * @param timeoutMillis what the strategy is told of a set that timed out; -1 if only a deadline can do that
 */
public record StrategyShape(CamelContext context, AggregationStrategy strategy, long timeoutMillis) implements Shape {
    // The names under which the details are stored.
    private static final String MESSAGE_ID = "CamelCollectMessageId";
    private static final String FILE_NAME = "CamelCollectFileName";
    private static final String CAMELS_PROPERTIES = "CamelCollectProperties";

    /**
     * What the strategy returned.
     *
     * @param origin the message that the exchange began as, which tells what the strategy changed
     */
    public record Aggregated(Exchange result, Entry origin) {
        /**
         * Hands the result's state on, and returns its body. A caller, or a message whose headers an option chose, gets only what
         * the strategy changed.
         */
        public @Nullable Object moveTo(Exchange exchange, boolean choosesHeaders, boolean reply) {
            boolean all = choosesHeaders && !reply;
            result.getMessage().getHeaders().forEach((name, value) -> {
                if (all || !Objects.equals(value, origin.header(name))) {
                    Exchanges.setHeader(exchange, name, value);
                }
            });
            result.getAllProperties().forEach((name, value) -> {
                boolean users = Exchanges.isUsers(name);
                if ((users && all)
                        || !Objects.equals(
                                value, (users ? origin.properties() : camelsPropertiesOf(origin)).get(name))) {
                    exchange.setProperty(name, value);
                }
            });
            result.getVariables().forEach((name, value) -> {
                if (!name.equals(CollectedSet.VARIABLE)) {
                    exchange.setVariable(name, value);
                }
            });
            if (result.getMessage().hasTrait(MessageTrait.ATTACHMENTS)) {
                Attachments.addOthers(result.getMessage(), exchange.getMessage());
            }
            origin.forEachHeader((name, value) -> {
                if (!reply && !result.getMessage().getHeaders().containsKey(name)) {
                    exchange.getMessage().removeHeader(name);
                }
            });
            result.getExchangeExtension().handoverCompletions(exchange);
            return result.getMessage().getBody();
        }
    }

    /** What a snapshot must hold besides, for its exchange to be made again. */
    static Map<String, Object> detailsOf(MessageView message) {
        Exchange exchange = message.exchange();
        Map<String, Object> camels = new HashMap<>();
        exchange.getAllProperties().forEach((name, value) -> {
            if (!Exchanges.isUsers(name)
                    && (value instanceof String || value instanceof Number || value instanceof Boolean)) {
                camels.put(name, value);
            }
        });
        Map<String, Object> details = new HashMap<>(4);
        details.put(MESSAGE_ID, exchange.getMessage().getMessageId());
        details.put(CAMELS_PROPERTIES, camels);
        if (message.asConsumed(exchange.getMessage().getBody()) instanceof WrappedFile<?> consumed
                && consumed.getFile() instanceof File file) {
            details.put(FILE_NAME, file.getName());
        }
        return details;
    }

    @Override
    public @Nullable Object combine(Input input) {
        List<Path> folders = new ArrayList<>();
        Runnable deleteFiles = () -> folders.forEach(folder -> FileUtil.removeDir(folder.toFile()));
        Aggregated aggregated = null;
        try {
            aggregated = aggregate(input, folders);
            return aggregated;
        } finally {
            if (aggregated == null) {
                deleteFiles.run();
            } else if (!folders.isEmpty()) {
                Exchanges.runAfter(aggregated.result(), deleteFiles);
            }
        }
    }

    private @Nullable Aggregated aggregate(Input input, List<Path> folders) {
        Exchange result = null;
        Entry origin = Entry.absent(null, Status.SKIPPED);
        int size = 0;
        for (Entry item : input.items()) {
            Exchange next = exchangeOf(item, folders);
            ExchangeHelper.prepareAggregation(result, next);
            if (result != null
                    && result.getProperty(
                            ExchangePropertyKey.AGGREGATION_COMPLETE_CURRENT_GROUP, false, Boolean.class)) {
                throw new CombineException("the strategy ends the group before " + item.describe()
                        + ", but runs only once a set has ended. Move that test to completionPredicate.");
            }
            Exchange before = result;
            result = strategy.aggregate(before, next);
            if (result == null && before != null) {
                throw new CombineException("the strategy returned null for " + item.describe()
                        + ", which would lose those before it. To pass a message over, return the old exchange.");
            }
            if (result == null) {
                continue;
            }
            if (result.getException() != null) {
                throw new CombineException(
                        "the strategy failed on " + item.describe() + ": " + ErrorInfo.textOf(result.getException()),
                        result.getException());
            }
            origin = result == next ? item : origin;
            result.setProperty(ExchangePropertyKey.AGGREGATED_SIZE, ++size);
        }
        if (result == null) {
            return null;
        }
        ClosedSet set = input.set();
        result.setProperty(
                ExchangePropertyKey.AGGREGATED_CORRELATION_KEY, set.key().text());
        result.setProperty(ExchangePropertyKey.AGGREGATED_COMPLETED_BY, camelsWordFor(set.completedBy()));
        if (set.completedBy() == CompletedBy.TIMEOUT) {
            strategy.timeout(result, -1, -1, timeoutMillis);
        }
        strategy.onCompletion(result);
        return new Aggregated(result, origin);
    }

    private Exchange exchangeOf(Entry item, List<Path> folders) {

        Exchange exchange = new DefaultExchange(context);
        camelsPropertiesOf(item).forEach((name, value) -> exchange.setProperty(name.toString(), value));
        Exchanges.restore(item, exchange);
        exchange.getMessage().setMessageId((String) item.properties().get(MESSAGE_ID));
        Object value = item.value();
        boolean wasFile = value == item.body() && item.properties().containsKey(FILE_NAME);
        exchange.getMessage()
                .setBody(
                        wasFile && value != null
                                ? fileOf(value, String.valueOf(item.properties().get(FILE_NAME)), folders)
                                : value);
        return exchange;
    }

    private static Map<?, ?> camelsPropertiesOf(Entry message) {
        return (Map<?, ?>) message.properties().getOrDefault(CAMELS_PROPERTIES, Map.of());
    }

    private static File fileOf(Object content, String name, List<Path> folders) {
        try {
            Path folder = Files.createTempDirectory("camel-collect");
            folders.add(folder);
            Path file = folder.resolve(FileUtil.stripPath(name));
            Bytes.read(content, in -> Files.copy(in, file));
            return new StreamReader.ShortLivedFile(file.toFile());
        } catch (IOException e) {
            throw new CombineException("the file for the strategy cannot be written: " + e, e);
        }
    }

    private static String camelsWordFor(CompletedBy cause) {
        return switch (cause) {
            case TIMEOUT -> "timeout";
            case WINDOW -> "interval";
            case PREDICATE -> "predicate";
            case SOURCE -> "consumer";
            case REQUEST, STOP, CHANGE -> "force";
            case WIRES, PARTS, COUNT, BYTES, MEMORY -> "size";
        };
    }
}
