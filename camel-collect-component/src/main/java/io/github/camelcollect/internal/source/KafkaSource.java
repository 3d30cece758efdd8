package io.github.camelcollect.internal.source;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.camel.AwaitedSets;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.KafkaHealthCheck;
import io.github.camelcollect.internal.camel.KafkaOffsetRepository;
import io.github.camelcollect.internal.engine.BadListException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.engine.rule.Silence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommit;
import org.apache.camel.component.kafka.consumer.KafkaAsyncManualCommit;
import org.apache.camel.component.kafka.consumer.KafkaManualCommitFactory;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.util.ObjectHelper;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Kafka endpoint that feeds a collector. It gives each record an acknowledgement, and as the endpoint's client
 * factory puts a {@link SafeKafkaConsumer} around each client. It is loaded only where camel-kafka is.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Camel's interface has raw types.
final class KafkaSource implements KafkaClientFactory {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    /** An acknowledgement, with the record's place among the partition's offsets. */
    private static final int RECORD_BYTES = 250;

    // The names differ between Camel's versions, and the compiler would copy them in.
    private static final String TOPIC = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "TOPIC");
    private static final String PARTITION = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "PARTITION");
    private static final String OFFSET = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "OFFSET");

    private final KafkaEndpoint endpoint;
    private final KafkaClientFactory factory;
    private final KafkaConfiguration configuration;

    /** They outlast a client, so that records which are still held are known when they are read again. */
    private final Map<TopicPartition, PartitionOffsets> offsets = new ConcurrentHashMap<>();

    /** Camel's consumers of the endpoint, and the clients that they have open. */
    private final Set<KafkaConsumer> consumers =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final Map<org.apache.kafka.clients.consumer.Consumer<?, ?>, ClientLag> clients = new ConcurrentHashMap<>();

    private final AtomicInteger clientsOpened = new AtomicInteger();
    private volatile Supplier<List<Silence>> silences = List::of;
    private volatile TopicLags.Feed feed;

    private KafkaSource(KafkaEndpoint endpoint, TopicLags.Feed feed) {
        this.feed = feed;
        this.endpoint = endpoint;
        factory = endpoint.getKafkaClientFactory();
        configuration = endpoint.getConfiguration();
        if (configuration.getOffsetRepository() != null) {
            configuration.setOffsetRepository(new KafkaOffsetRepository(configuration.getOffsetRepository()));
        }
    }

    /** Without a groupId each start makes up a group, whose commits nobody reads. A resume strategy goes by its own. */
    static boolean canHold(Consumer consumer) {
        KafkaConsumer kafka = (KafkaConsumer) consumer;
        return kafka.getEndpoint().getConfiguration().getGroupId() != null && kafka.getResumeStrategy() == null;
    }

    static boolean isHeld(Consumer consumer) {
        return ((KafkaEndpoint) consumer.getEndpoint()).getKafkaClientFactory() instanceof KafkaSource;
    }

    /** The hook around the consumer's route, which puts an acknowledgement on each exchange. */
    static Hook.Around hold(Consumer consumer, Supplier<List<Silence>> silences, TopicLags.Feed feed) {
        KafkaConsumer kafka = (KafkaConsumer) consumer;
        KafkaEndpoint endpoint = kafka.getEndpoint();
        if (!isHeld(consumer)) {
            endpoint.setKafkaClientFactory(new KafkaSource(endpoint, feed));
            if (ServiceHelper.isStarted(consumer)) {
                LOG.warn(
                        "{} began to consume before its collector was added, so its commits do not wait for the sets until its route is restarted.",
                        endpoint.getEndpointBaseUri());
            }
        }
        KafkaSource source = (KafkaSource) endpoint.getKafkaClientFactory();
        source.silences = silences;
        source.feed = feed;
        source.consumers.add(kafka);
        feed.register(endpoint.getEndpointUri(), source::lag);
        return (exchange, callback, next) -> {
            if (source.configuration.isBatching()
                    ? source.holdBatch(exchange, kafka)
                    : source.holdRecord(exchange, kafka)) {
                return next.process(exchange, callback);
            }
            callback.done(true);
            return true;
        };
    }

    /** Returns false if the record has been given up in a rebalance. */
    private boolean holdRecord(Exchange exchange, KafkaConsumer consumer) {
        PartitionOffsets partition = partitionOf(exchange);
        HeldRecord record = partition == null ? null : enter(exchange.getMessage(), partition, consumer);
        if (record != null) {
            record.follow(exchange);
        }
        return partition == null || record != null;
    }

    /** Each record has an acknowledgement of its own too, which is all that it holds back once {@code each} has taken the batch apart. */
    private boolean holdBatch(Exchange exchange, KafkaConsumer consumer) {
        if (!(exchange.getMessage().getBody() instanceof List<?> gathered)) {
            return true;
        }
        List<Exchange> records = new ArrayList<>(gathered.size());
        HeldBatch batch = new HeldBatch(consumer);
        for (Object item : gathered) {
            Exchange own = (Exchange) item;
            PartitionOffsets partition = partitionOf(own);
            if (partition != null
                    && gathered.size() > 1
                    && partition.rolledBackFor(offsetOf(own.getMessage())) instanceof BadRecordInBatch) {
                routeAlone(own, consumer);
                continue;
            }
            HeldRecord record = partition == null ? null : enter(own.getMessage(), partition, consumer);
            if (record != null) {
                record.putOn(own);
                record.routed = batch;
                batch.cover(record);
                batch.firstOffsets.putIfAbsent(record.partition, record.offset);
                batch.retry |= record.retry;
                record.users.release();
            }
            if (partition == null || record != null) {
                records.add(own);
            }
        }
        if (records.isEmpty()) {
            return false;
        }
        exchange.getMessage().setBody(Collections.unmodifiableList(records));
        if (configuration.isAllowManualCommit()) {
            Message last = records.get(records.size() - 1).getMessage();
            exchange.getMessage().setHeader(KafkaConstants.MANUAL_COMMIT, last.getHeader(KafkaConstants.MANUAL_COMMIT));
        }
        batch.records = records.size();
        batch.weigh((long) RECORD_BYTES * records.size());
        batch.follow(exchange);
        return true;
    }

    /** Sends a batch of one through the route, as Camel would. */
    private static void routeAlone(Exchange record, KafkaConsumer consumer) {
        Exchange batch = consumer.createExchange(false);
        batch.getMessage().setBody(List.of(record));
        try {
            consumer.getProcessor().process(batch);
        } catch (Exception e) {
            batch.setException(e);
        }
        if (batch.getException() != null) {
            consumer.getExceptionHandler().handleException("Error during processing", batch, batch.getException());
        }
        consumer.releaseExchange(batch, false);
    }

    private static long offsetOf(Message record) {
        return (Long) record.getHeader(OFFSET);
    }

    /** Null for what none of our clients has polled, such as an error that is bridged to the route. */
    private @Nullable PartitionOffsets partitionOf(Exchange record) {
        Message message = record.getMessage();
        return message.getHeader(TOPIC) instanceof String topic
                        && message.getHeader(PARTITION) instanceof Integer number
                ? offsets.get(new TopicPartition(topic, number))
                : null;
    }

    private static @Nullable HeldRecord enter(Message message, PartitionOffsets partition, KafkaConsumer consumer) {
        long offset = offsetOf(message);
        if (!partition.enter(offset)) {
            return null;
        }
        if (message.getHeader(KafkaConstants.MANUAL_COMMIT) instanceof DefaultKafkaManualCommit camels) {
            message.setHeader(KafkaConstants.MANUAL_COMMIT, new CommitWhenSafe(camels));
        }
        return new HeldRecord(consumer, partition, offset);
    }

    @Override
    public org.apache.kafka.clients.consumer.Consumer getConsumer(Properties properties) {
        Properties manual = (Properties) properties.clone();
        manual.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        SourceBacklog backlog = new SourceBacklog(() -> silences.get());
        backlog.note(() -> true);
        org.apache.kafka.clients.consumer.Consumer<Object, Object> client;
        try {
            client = factory.getConsumer(manual);
        } catch (RuntimeException e) {
            backlog.note(() -> false);
            throw e;
        }
        clientsOpened.incrementAndGet();
        SafeKafkaConsumer safe =
                new SafeKafkaConsumer(client, configuration, offsets, backlog, () -> feed, () -> closed(client));
        clients.put(client, safe.lag);
        consumers.forEach(consumer -> KafkaHealthCheck.install(
                consumer, () -> clients.keySet().stream().allMatch(KafkaHealthCheck::reachesBroker)));
        return safe.asClient();
    }

    /** A consumer opens its clients a moment after it has started. */
    private long lag() {
        boolean runs = List.copyOf(consumers).stream().anyMatch(KafkaConsumer::isRunAllowed);
        return clients.values().stream()
                .mapToLong(ClientLag::micros)
                .max()
                .orElse(runs ? TopicLags.UNKNOWN : TopicLags.NONE);
    }

    private void closed(org.apache.kafka.clients.consumer.Consumer<?, ?> client) {
        clients.remove(client);
        if (clients.isEmpty()) {
            int opened = clientsOpened.get();
            silences.get()
                    .forEach(each -> each.whileStopped(() -> clientsOpened.get() == opened && !endpoint.isShutdown()));
        }
    }

    @Override
    public Producer getProducer(Properties properties) {
        return factory.getProducer(properties);
    }

    @Override
    public String getBrokers(KafkaConfiguration of) {
        return factory.getBrokers(of);
    }

    /** The acknowledgement of a record or of a batch. */
    private abstract static class Held extends ExchangeAcknowledgement {
        private final KafkaConsumer consumer;
        private final AwaitedSets awaited = new AwaitedSets();
        int records = 1;
        boolean retry;

        /** Whether its exchange has failed, and Camel has gone on. */
        volatile boolean passedOver;

        Held(KafkaConsumer consumer) {
            this.consumer = consumer;
        }

        void follow(Exchange exchange) {
            beginOn(exchange);
            awaited.follow(exchange);
        }

        @Override
        public boolean isRetry() {
            return retry;
        }

        /** Camel logs an exchange that fails and goes on, unless it is told to go back. So does this, if the record may be at fault. */
        @Override
        void userDone(Exchange exchange) {
            Exception failure = exchange.getException();
            if (failure == null) {
                return;
            }
            if (goesBack() || awaited.hasFailed() || isOutage(exchange)) {
                fail(failure);
            } else if (records > 1 && exchange.getException(BadListException.class) != null) {
                fail(new BadRecordInBatch(failure));
            } else {
                passedOver = true;
            }
        }

        /** A copy that a collector refuses would be refused each time. Any other failure may be that of a full queue, and so rolls back. */
        @Override
        void copyDone(Exchange copy) {
            if (copy.getException(CollectException.class) != null) {
                userDone(copy);
            } else {
                super.copyDone(copy);
            }
        }

        /** Whether the route has {@code breakOnFirstError} or {@code pausable}. */
        private boolean goesBack() {
            return consumer.getEndpoint().getConfiguration().isBreakOnFirstError()
                    || consumer.getConsumerListener() != null;
        }

        /** Whether a collector could have taken no record just now. To go on would lose all that come meanwhile. */
        private static boolean isOutage(Exchange exchange) {
            return exchange.getContext().isStopping()
                    || exchange.getException(CollectorFullException.class) != null
                    || exchange.getException(StoreException.class) != null;
        }
    }

    /** One record that {@code each} refuses keeps the whole batch out. Camel would go on, and so lose the good ones with it. */
    private static final class BadRecordInBatch extends CollectException {
        private static final long serialVersionUID = 1L;

        BadRecordInBatch(Exception refusal) {
            super("its batch has a bad record, so each comes again by itself. " + refusal.getMessage(), refusal);
        }
    }

    private static final class HeldBatch extends Held {
        final Map<PartitionOffsets, Long> firstOffsets = new HashMap<>();

        HeldBatch(KafkaConsumer consumer) {
            super(consumer);
        }

        @Override
        public void addUnderway(int change) {
            firstOffsets.forEach((partition, offset) -> partition.addUnderway(offset, change));
        }
    }

    private static final class HeldRecord extends Held implements ReplayingSource {
        private final PartitionOffsets partition;
        private final long offset;
        private final boolean wasRefused;

        /** That of the exchange in which it went through the route: itself, or its batch. */
        Held routed = this;

        /** Whether it was rolled back before its end, which may be far off if a set in memory holds it too. */
        private volatile boolean rolledBack;

        HeldRecord(KafkaConsumer consumer, PartitionOffsets partition, long offset) {
            super(consumer);
            this.partition = partition;
            this.offset = offset;
            Exception earlier = partition.rolledBackFor(offset);
            retry = earlier != null;
            wasRefused = earlier instanceof RefusedException;
            weigh(RECORD_BYTES);
        }

        @Override
        public ReplayLog.Position position() {
            return new ReplayLog.Position(partition.log, offset);
        }

        @Override
        public void addUnderway(int change) {
            partition.addUnderway(offset, change);
        }

        @Override
        public boolean wasRefused() {
            return wasRefused;
        }

        @Override
        public void rollBackFromHere(RuntimeException cause) {
            rolledBack = true;
            partition.rollBackFrom(offset, cause);
        }

        @Override
        public @Nullable RuntimeException rollbackAhead() {
            return partition.rollbackAheadOf(offset);
        }

        @Override
        protected void finish(@Nullable Exception rollBackFor) {
            if (rolledBack) {
                return;
            }
            // A record that fails halfway through a fan-in also fails that set, and would do so each time.
            boolean ownFault = routed.passedOver && rollBackFor instanceof BranchFailedException;
            partition.finish(offset, ownFault ? null : rollBackFor);
        }
    }

    /** In place of Camel's, which refers to its exchange and so would keep the whole record in memory. */
    private static final class CommitWhenSafe extends DefaultKafkaManualCommit implements KafkaAsyncManualCommit {
        CommitWhenSafe(DefaultKafkaManualCommit camels) {
            super(withoutExchange(camels.getCamelExchangePayload()), camels.getKafkaRecordPayload());
        }

        private static KafkaManualCommitFactory.CamelExchangePayload withoutExchange(
                KafkaManualCommitFactory.CamelExchangePayload payload) {
            return new KafkaManualCommitFactory.CamelExchangePayload(
                    null, payload.consumer, payload.threadId, payload.offsetRepository);
        }

        @Override
        public void commit() {}
    }
}
