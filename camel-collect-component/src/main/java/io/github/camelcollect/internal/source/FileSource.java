package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.route.model.Address;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ScheduledPollConsumer;

/** Holds back the files of one consumer, local or remote. It is the hook around the route, and the consumer's poll strategy. */
final class FileSource extends WrappedPollStrategy implements Hook.Around {
    private final ScheduledPollConsumer consumer;
    private final HeldFiles files;

    private FileSource(ScheduledPollConsumer consumer, Map<String, HeldFiles> filesByUri) {
        super(consumer);
        this.consumer = consumer;
        GenericFileEndpoint<?> endpoint = (GenericFileEndpoint<?>) consumer.getEndpoint();
        files = filesByUri.computeIfAbsent(endpoint.getEndpointUri(), unused -> new HeldFiles());
        files.hideFrom(endpoint);
    }

    /** This is loaded without camel-file too, so it uses that only once it has seen a consumer of files. */
    static final class Kind implements SourceKind {
        private final Map<String, HeldFiles> filesByUri = new ConcurrentHashMap<>();

        @Override
        public boolean canHold(Consumer consumer) {
            return Completions.consumesFiles(consumer) && FileSource.canHold(consumer.getEndpoint());
        }

        @Override
        public Hook.Around hold(Consumer consumer, Address from, Supplier<List<Silence>> silences) {
            ScheduledPollConsumer polling = (ScheduledPollConsumer) consumer;
            FileSource source = install(polling, FileSource.class, () -> new FileSource(polling, filesByUri));
            return (exchange, callback, next) -> {
                SourceBacklog rows = new SourceBacklog(silences);
                rows.note(() -> true);
                return source.process(
                        exchange,
                        sync -> {
                            rows.note(() -> false);
                            callback.done(sync);
                        },
                        next);
            };
        }
    }

    private static boolean canHold(Endpoint from) {
        GenericFileEndpoint<?> endpoint = (GenericFileEndpoint<?>) from;
        // A streamed download keeps the connection busy until it is committed.
        if (Objects.equals(
                PluginHelper.getBeanIntrospection(endpoint.getCamelContext())
                        .getOrElseProperty(endpoint.getConfiguration(), "streamDownload", false, false),
                true)) {
            return false;
        }
        // A file that is neither moved nor remembered is meant to be read at each poll.
        if (endpoint.isNoop()) {
            return Objects.equals(endpoint.isIdempotent(), true);
        }
        // A done file for the whole folder would stay while files are held, and let in others that are still being
        // written.
        String doneFile = endpoint.getDoneFileName();
        return doneFile == null || doneFile.contains("{file:name");
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        List<Synchronization> commit = Completions.takeFileCommit(exchange);
        if (commit.isEmpty()) {
            return next.process(exchange, callback);
        }
        // What waits for the end of a long poll is no longer counted, and would fill the heap.
        files.runCommits();
        ConsumedFile consumed = ConsumedFile.inPlaceOf(commit.get(0));
        HeldFile held = new HeldFile(consumed, consumer, files);
        files.add(consumed.name, held);
        held.hold(List.of(), exchange);
        return next.process(exchange, Hook.before(callback, () -> ExchangeAcknowledgement.forHolding(exchange)));
    }

    @Override
    public boolean begin(Consumer consumer, Endpoint endpoint) {
        files.beginPoll();
        return super.begin(consumer, endpoint);
    }

    @Override
    void endPoll() {
        files.endPoll();
    }
}
