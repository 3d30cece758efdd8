package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.source.KafkaAcknowledgement.BadRecordInBatch;
import io.github.camelcollect.internal.source.KafkaAcknowledgement.HeldBatch;
import io.github.camelcollect.internal.source.KafkaAcknowledgement.HeldRecord;
import io.github.camelcollect.internal.source.partition.PartitionOffsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommit;
import org.apache.camel.component.kafka.consumer.KafkaAsyncManualCommit;
import org.apache.camel.component.kafka.consumer.KafkaManualCommitFactory;
import org.apache.camel.util.ObjectHelper;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The hook around a Kafka consumer's route. It gives each record an acknowledgement, which holds the commit of its offset back. */
record KafkaRecords(KafkaConsumer consumer, Map<TopicPartition, PartitionOffsets> offsets) implements Hook.Around {
    // The names differ between Camel's versions, and the compiler would copy them in.
    private static final String TOPIC = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "TOPIC");
    private static final String PARTITION = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "PARTITION");
    private static final String OFFSET = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "OFFSET");

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (configuration().isBatching() ? holdBatch(exchange) : holdRecord(exchange)) {
            return next.process(exchange, callback);
        }
        callback.done(true);
        return true;
    }

    /** Returns false if the record has been given up in a rebalance. */
    private boolean holdRecord(Exchange exchange) {
        PartitionOffsets partition = partitionOf(exchange);
        HeldRecord record = partition == null ? null : enter(exchange.getMessage(), partition);
        if (record != null) {
            record.follow(exchange);
        }
        return partition == null || record != null;
    }

    /** Each record has an acknowledgement of its own too, which is all that it holds back once {@code each} has taken the batch apart. */
    private boolean holdBatch(Exchange exchange) {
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
                routeAlone(own);
                continue;
            }
            HeldRecord record = partition == null ? null : enter(own.getMessage(), partition);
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
        if (configuration().isAllowManualCommit()) {
            Message last = records.get(records.size() - 1).getMessage();
            exchange.getMessage().setHeader(KafkaConstants.MANUAL_COMMIT, last.getHeader(KafkaConstants.MANUAL_COMMIT));
        }
        batch.records = records.size();
        batch.weigh((long) KafkaAcknowledgement.RECORD_BYTES * records.size());
        batch.follow(exchange);
        return true;
    }

    /** Sends a batch of one through the route, as Camel would. */
    private void routeAlone(Exchange record) {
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

    private KafkaConfiguration configuration() {
        return consumer.getEndpoint().getConfiguration();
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

    private @Nullable HeldRecord enter(Message message, PartitionOffsets partition) {
        long offset = offsetOf(message);
        if (!partition.enter(offset)) {
            return null;
        }
        if (message.getHeader(KafkaConstants.MANUAL_COMMIT) instanceof DefaultKafkaManualCommit camels) {
            message.setHeader(KafkaConstants.MANUAL_COMMIT, new CommitWhenSafe(camels));
        }
        return new HeldRecord(consumer, partition, offset);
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
