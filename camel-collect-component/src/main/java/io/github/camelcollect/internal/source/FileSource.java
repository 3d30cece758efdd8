package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Address;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.WrappedFile;
import org.apache.camel.spi.BeanIntrospection;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ScheduledPollConsumer;

/**
 * A consumer of files, local or remote. It skips a file that is in progress, so one that is held back is not read again,
 * keeps its read lock, and does not count towards {@code maxMessagesPerPoll}.
 *
 * <p>This is also the consumer's poll strategy. A remote consumer has one connection, which must not be used by two threads,
 * and a local one could list a file that is just leaving. So a commit that comes during a poll is left for the polling thread.
 */
final class FileSource extends WrappedPollStrategy implements Hook.Around {
    private final Map<String, HeldFile> heldByPath;

    private final boolean hasDoneFiles;
    private final ReentrantLock connection = new ReentrantLock();
    private final Queue<Runnable> commits = new ConcurrentLinkedQueue<>();

    FileSource(ScheduledPollConsumer consumer, Map<String, HeldFile> heldByPath) {
        super(consumer);
        this.heldByPath = heldByPath;
        Endpoint endpoint = consumer.getEndpoint();

        hasDoneFiles = PluginHelper.getBeanIntrospection(endpoint.getCamelContext())
                        .getOrElseProperty(endpoint, "doneFileName", null, false)
                != null;
    }

    static final class Kind implements SourceKind {
        /** By directory and then by path. They outlast a consumer, which Camel makes anew at each start of its route. */
        private final Map<String, Map<String, HeldFile>> heldFiles = new ConcurrentHashMap<>();

        @Override
        public boolean canHold(Consumer consumer) {
            Endpoint endpoint = consumer.getEndpoint();
            BeanIntrospection beans = PluginHelper.getBeanIntrospection(endpoint.getCamelContext());
            if (!(consumer instanceof ScheduledPollConsumer) || !Completions.consumesFiles(consumer)) {
                return false;
            }
            // The first is meant to be read at each poll. The second keeps the connection busy until it is committed.
            boolean readAgain = isOn(beans, endpoint, "noop") && !isOn(beans, endpoint, "idempotent");
            return !readAgain
                    && !isOn(
                            beans,
                            beans.getOrElseProperty(endpoint, "configuration", endpoint, false),
                            "streamDownload");
        }

        @Override
        public Hook.Around hold(Consumer consumer, Address from) {
            ScheduledPollConsumer polling = (ScheduledPollConsumer) consumer;
            return install(
                    polling,
                    FileSource.class,
                    () -> new FileSource(
                            polling, heldFiles.computeIfAbsent(from.key(), unused -> new ConcurrentHashMap<>())));
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (!(exchange.getProperty(ExchangePropertyKey.FILE_EXCHANGE_FILE) instanceof WrappedFile<?> file)) {
            return next.process(exchange, callback);
        }
        // What waits for the end of a long poll is no longer counted, and would fill the heap.
        runCommits();
        List<Synchronization> commit = Completions.takeFileCommit(exchange);
        String path = exchange.getMessage().getHeader("CamelFileAbsolutePath", "", String.class);
        HeldFile earlier = heldByPath.get(path);
        if (earlier != null && earlier.takeOver(file, commit, exchange)) {
            callback.done(true);
            return true;
        }
        DoneFile done = hasDoneFiles && !commit.isEmpty() ? DoneFile.of(commit.get(0), exchange) : null;
        new HeldFile(path, file, done, heldByPath, this::whenConnectionIsFree, exchange.getContext())
                .hold(commit, exchange);
        return next.process(exchange, Hook.before(callback, () -> ExchangeAcknowledgement.forHolding(exchange)));
    }

    @Override
    public boolean begin(Consumer consumer, Endpoint endpoint) {
        if (!connection.isHeldByCurrentThread()) {
            connection.lock();
        }
        heldByPath.values().forEach(HeldFile::letGoIfReplaced);
        if (heldByPath.values().stream().anyMatch(HeldFile::holdsUpPolls)) {
            endPoll();
            return false;
        }
        return super.begin(consumer, endpoint);
    }

    @Override
    void endPoll() {
        if (connection.isHeldByCurrentThread()) {
            connection.unlock();
        }
        runCommits();
    }

    private void whenConnectionIsFree(Runnable commit) {
        commits.add(commit);
        runCommits();
    }

    private void runCommits() {
        while (!commits.isEmpty() && connection.tryLock()) {
            try {
                Optional.ofNullable(commits.poll()).ifPresent(Runnable::run);
            } finally {
                connection.unlock();
            }
        }
    }

    private static boolean isOn(BeanIntrospection beans, Object owner, String option) {
        return Objects.equals(beans.getOrElseProperty(owner, option, false, false), true);
    }
}
