package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileFilter;
import org.apache.camel.component.file.GenericFileOnCompletion;
import org.apache.camel.component.file.OptimizedFileFilter;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.LRUCacheFactory;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The files of one endpoint that are held. This outlasts a consumer, which Camel makes anew at each start of its route.
 *
 * <p>A remote consumer has one connection, which must not be used by two threads, and a local one could list a file that is just
 * leaving. So a commit that comes during a poll is left for the polling thread.
 */
final class HeldFiles {
    private static final int MAX_ROLLED_BACK = 10_000;

    /** The latest files that were rolled back and have not come again. */
    final Set<String> rolledBack = Collections.newSetFromMap(LRUCacheFactory.newLRUCache(MAX_ROLLED_BACK));

    private final Map<String, HeldFile> byName = new ConcurrentHashMap<>();

    /** The times that the latest poll listed, where there are done files. */
    private final Map<String, Long> listedTimes = new ConcurrentHashMap<>();

    private final ReentrantLock connection = new ReentrantLock();
    private final Queue<Runnable> commits = new ConcurrentLinkedQueue<>();

    /**
     * Hides the held files from the consumer. Its own record of what is in progress is bounded, and is lost at a restart. The sweep
     * for orphaned lock files asks the filter too, and so leaves their locks.
     */
    private record Filter<T>(
            HeldFiles files, boolean doneFiles, @Nullable GenericFileFilter<T> users) implements GenericFileFilter<T> {
        @Override
        public boolean accept(GenericFile<T> listed) {
            if (doneFiles) {
                files.listedTimes.put(listed.getAbsoluteFilePath(), listed.getLastModified());
            }
            HeldFile held = files.byName.get(listed.getAbsoluteFilePath());
            if (held != null) {
                held.listedAs(listed);
                return false;
            }
            Boolean byName = users instanceof OptimizedFileFilter quick ? quick.accept(listed.getFileNameOnly()) : null;
            return byName != null ? byName : users == null || users.accept(listed);
        }
    }

    /** Whether the endpoint has options under which it gives no file again while that is held. */
    static boolean canHold(Endpoint from) {
        GenericFileEndpoint<?> endpoint = (GenericFileEndpoint<?>) from;
        // A streamed download keeps the connection busy until it is committed.
        if (ConsumerTable.isSet(endpoint, "streamDownload")) {
            return false;
        }
        // A file that is neither moved nor remembered is meant to be read at each poll.
        if (endpoint.isNoop()) {
            return Objects.equals(endpoint.isIdempotent(), true);
        }
        // A done file for the whole folder would stay, and let in files that are still being written.
        String doneFile = endpoint.getDoneFileName();
        return doneFile == null || doneFile.contains("{file:name");
    }

    /** The hook around the consumer's route, which puts a {@link HeldFile} in place of each file's on-completion. */
    Hook.Around hold(Consumer consumer, Supplier<List<Silence>> silences) {
        Polls.of((ScheduledPollConsumer) consumer).files = this;
        hideFrom((GenericFileEndpoint<?>) consumer.getEndpoint());
        return (exchange, callback, next) -> {
            SourceBacklog rows = new SourceBacklog(silences);
            rows.note(() -> true);
            for (Synchronization camels : Completions.take(exchange, GenericFileOnCompletion.class)) {
                // What waits for the end of a long poll is no longer counted, and would fill the heap.
                runCommits();
                ConsumedFile consumed = new ConsumedFile(camels);
                HeldFile held = new HeldFile(consumed, consumer, this);
                byName.put(consumed.name, held);
                held.hold(List.of(), exchange);
            }
            return next.process(exchange, Hook.before(callback, () -> rows.note(() -> false)));
        };
    }

    private <T> void hideFrom(GenericFileEndpoint<T> endpoint) {
        if (!(endpoint.getFilter() instanceof Filter)) {
            endpoint.setFilter(new Filter<>(this, endpoint.getDoneFileName() != null, endpoint.getFilter()));
        }
    }

    /** Lets the consumer see this name again, unless a later file holds it. */
    void release(String name, HeldFile file) {
        byName.remove(name, file);
    }

    /** Whether the latest poll found both files, and the first to be older. */
    boolean isListedOlder(@Nullable String first, String second) {
        return first != null
                && listedTimes.getOrDefault(first, Long.MAX_VALUE) < listedTimes.getOrDefault(second, Long.MIN_VALUE);
    }

    void beginPoll() {
        if (!connection.isHeldByCurrentThread()) {
            connection.lock();
        }
        listedTimes.clear();
    }

    void endPoll() {
        if (connection.isHeldByCurrentThread()) {
            connection.unlock();
        }
        runCommits();
    }

    /** For work that comes up in the middle of a listing, which it would disturb. */
    void afterListing(Runnable work) {
        commits.add(work);
    }

    void whenConnectionIsFree(Runnable commit) {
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
}
