package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.RetryKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts the messages of a source that comes again in batches of their own. The last is sent as soon as the source has no more, as newer
 * messages of its key would get ahead of it if it waited for a window.
 */
final class IsolateRetries {
    private final OpenSets sets;

    /** The batches whose source is still giving out messages. */
    private final Set<RetryKey> waiting = ConcurrentHashMap.newKeySet();

    IsolateRetries(OpenSets sets) {
        this.sets = sets;
    }

    SetKey keyFor(SetKey key, @Nullable Acknowledgement source) {
        return source != null && source.isRetry() && source instanceof ExchangeAcknowledgement retried
                ? new RetryKey(key, retried.outermost())
                : key;
    }

    /** A message has been added with this key. */
    void added(SetKey key) {
        if (key instanceof RetryKey own && waiting.add(own)) {
            ((ExchangeAcknowledgement) own.source()).whenGivenOut(() -> {
                waiting.remove(own);
                sets.change(own, sets.completing(CompletedBy.SOURCE));
            });
        }
    }
}
