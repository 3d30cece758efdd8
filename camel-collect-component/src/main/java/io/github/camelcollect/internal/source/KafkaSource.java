package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Address;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualAsyncCommitFactory;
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
 * A Kafka endpoint with asynchronous manual commits. It gives each record an acknowledgement, and as the endpoint's client
 * factory puts a {@link SafeKafkaConsumer} around each client. It is loaded only where camel-kafka is.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Camel's interface has raw types.
final class KafkaSource implements Hook.Around, KafkaClientFactory {
    static final SourceKind KIND = new Kind();

    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    /** An acknowledgement, with the record's place among the partition's offsets. */
    private static final int RECORD_BYTES = 250;

    // The names differ between Camel's versions, and the compiler would copy them in.
    private static final String TOPIC = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "TOPIC");
    private static final String PARTITION = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "PARTITION");
    private static final String OFFSET = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "OFFSET");

    private final KafkaClientFactory factory;
    private final KafkaConfiguration configuration;

    /** They outlast a client, so that records which are still held are known when they are read again. */
    private final Map<TopicPartition, PartitionOffsets> offsets = new ConcurrentHashMap<>();

    private KafkaSource(KafkaClientFactory factory, KafkaConfiguration configuration) {
        this.factory = factory;
        this.configuration = configuration;
    }

    private static final class Kind implements SourceKind {
        @Override
        public boolean canHold(Consumer consumer) {
            KafkaEndpoint endpoint = (KafkaEndpoint) consumer.getEndpoint();
            // Without a groupId each start makes up a group, whose commits nobody reads.
            return endpoint.getConfiguration().getGroupId() != null
                    && endpoint.getConfiguration().isAllowManualCommit()
                    && endpoint.getKafkaManualCommitFactory() instanceof DefaultKafkaManualAsyncCommitFactory;
        }

        /** Routes with one endpoint share its clients, so once one is hooked, all are. */
        @Override
        public boolean staysHeld(Consumer consumer) {
            return ((KafkaEndpoint) consumer.getEndpoint()).getKafkaClientFactory() instanceof KafkaSource;
        }

        @Override
        public Hook.Around hold(Consumer consumer, Address from) {
            KafkaEndpoint endpoint = (KafkaEndpoint) consumer.getEndpoint();
            if (!staysHeld(consumer)) {
                endpoint.setKafkaClientFactory(
                        new KafkaSource(endpoint.getKafkaClientFactory(), endpoint.getConfiguration()));
                if (ServiceHelper.isStarted(consumer)) {
                    LOG.warn(
                            "{} began to consume before its collector was added, so its commits do not wait for the sets until its route is restarted.",
                            endpoint.getEndpointBaseUri());
                }
            }
            return (KafkaSource) endpoint.getKafkaClientFactory();
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        ExchangeAcknowledgement whole =
                configuration.isBatching() ? ofBatch(exchange) : ofRecord(exchange.getMessage());
        if (whole != null) {
            whole.beginOn(exchange);
        }
        return next.process(exchange, callback);
    }

    /** Each record has one of its own too, which is all that it holds back once {@code each} has taken the batch apart. */
    private ExchangeAcknowledgement ofBatch(Exchange exchange) {
        ExchangeAcknowledgement batch = new ExchangeAcknowledgement();
        List<?> records = exchange.getMessage().getBody() instanceof List<?> list ? list : List.of();
        for (Object item : records) {
            ExchangeAcknowledgement record = ofRecord(((Exchange) item).getMessage());
            if (record != null) {
                record.putOn((Exchange) item);
                batch.cover(record);
                record.users.release();
                exchange.getMessage()
                        .setHeader(
                                KafkaConstants.MANUAL_COMMIT,
                                ((Exchange) item).getMessage().getHeader(KafkaConstants.MANUAL_COMMIT));
            }
        }
        batch.weigh((long) RECORD_BYTES * records.size());
        return batch;
    }

    private @Nullable ExchangeAcknowledgement ofRecord(Message message) {
        if (!(message.getHeader(OFFSET) instanceof Long offset)) {
            return null;
        }
        PartitionOffsets partition = offsets.get(
                new TopicPartition((String) message.getHeader(TOPIC), (Integer) message.getHeader(PARTITION)));
        if (partition == null || !partition.enter(offset)) {
            return null;
        }
        if (message.getHeader(KafkaConstants.MANUAL_COMMIT) instanceof DefaultKafkaManualCommit camels) {
            message.setHeader(KafkaConstants.MANUAL_COMMIT, new CommitWhenSafe(camels));
        }
        ExchangeAcknowledgement record = new ExchangeAcknowledgement() {
            @Override
            protected void finish(@Nullable Exception rollBackFor) {
                partition.finish(offset, rollBackFor);
            }
        };
        record.weigh(RECORD_BYTES);
        return record;
    }

    @Override
    public org.apache.kafka.clients.consumer.Consumer getConsumer(Properties properties) {
        Properties manual = (Properties) properties.clone();
        manual.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        return SafeKafkaConsumer.around(factory.getConsumer(manual), configuration, offsets);
    }

    @Override
    public Producer getProducer(Properties properties) {
        return factory.getProducer(properties);
    }

    @Override
    public String getBrokers(KafkaConfiguration of) {
        return factory.getBrokers(of);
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
