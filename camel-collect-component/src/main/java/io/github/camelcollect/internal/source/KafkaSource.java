package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.KafkaHealthCheck;
import io.github.camelcollect.internal.camel.KafkaOffsetRepository;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.source.partition.PartitionOffsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.camel.Consumer;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Kafka endpoint that feeds a collector. As the endpoint's client factory it puts a {@link SafeKafkaConsumer} around each
 * client. It is loaded only where camel-kafka is.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Camel's interface has raw types.
final class KafkaSource implements KafkaClientFactory {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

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
        return new KafkaRecords(kafka, source.offsets);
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
}
