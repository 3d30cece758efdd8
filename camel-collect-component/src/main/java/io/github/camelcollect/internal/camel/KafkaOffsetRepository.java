package io.github.camelcollect.internal.camel;

import org.apache.camel.component.kafka.consumer.support.classic.OffsetPartitionAssignmentAdapter;
import org.apache.camel.spi.StateRepository;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** An endpoint's {@code offsetRepository}, which Camel may only read. It would write each offset as soon as its exchange returns. */
public final class KafkaOffsetRepository extends ServiceSupport implements StateRepository<String, String> {
    private final StateRepository<String, String> repository;
    private boolean startedHere;

    public KafkaOffsetRepository(StateRepository<String, String> repository) {
        this.repository = repository;
    }

    /** A repository has the last offset that is done, where the broker has the next. */
    public void commit(TopicPartition partition, long next) {
        repository.setState(OffsetPartitionAssignmentAdapter.serializeOffsetKey(partition), Long.toString(next - 1));
    }

    @Override
    public void setState(String key, String value) {}

    @Override
    public @Nullable String getState(String key) {
        return repository.getState(key);
    }

    /** As Camel's consumer does, this starts and stops only a repository that nobody else has started. */
    @Override
    protected void doStart() {
        startedHere = repository instanceof ServiceSupport service && !service.isStarted();
        if (startedHere) {
            repository.start();
        }
    }

    @Override
    protected void doStop() {
        if (startedHere) {
            repository.stop();
        }
    }
}
