package io.github.camelcollect.internal.source;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.camel.AwaitedSets;
import io.github.camelcollect.internal.engine.BadListException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.source.partition.PartitionOffsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.jspecify.annotations.Nullable;

/** The acknowledgement of a Kafka record or of a batch. It decides whether a failure has them read again, or passed over. */
abstract class KafkaAcknowledgement extends ExchangeAcknowledgement {
    /** An acknowledgement, with the record's place among the partition's offsets. */
    static final int RECORD_BYTES = 250;

    private final KafkaConsumer consumer;
    private final AwaitedSets awaited = new AwaitedSets();
    int records = 1;
    boolean retry;

    /** Whether its exchange has failed, and Camel has gone on. */
    volatile boolean passedOver;

    KafkaAcknowledgement(KafkaConsumer consumer) {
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

    /** One record that {@code each} refuses keeps the whole batch out. Camel would go on, and so lose the good ones with it. */
    static final class BadRecordInBatch extends CollectException {
        private static final long serialVersionUID = 1L;

        BadRecordInBatch(Exception refusal) {
            super("its batch has a bad record, so each comes again by itself. " + refusal.getMessage(), refusal);
        }
    }

    static final class HeldBatch extends KafkaAcknowledgement {
        final Map<PartitionOffsets, Long> firstOffsets = new HashMap<>();

        HeldBatch(KafkaConsumer consumer) {
            super(consumer);
        }

        @Override
        public void addUnderway(int change) {
            firstOffsets.forEach((partition, offset) -> partition.addUnderway(offset, change));
        }
    }

    static final class HeldRecord extends KafkaAcknowledgement implements ReplayingSource {
        final PartitionOffsets partition;
        final long offset;
        private final boolean wasRefused;

        /** That of the exchange in which it went through the route: itself, or its batch. */
        KafkaAcknowledgement routed = this;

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
}
