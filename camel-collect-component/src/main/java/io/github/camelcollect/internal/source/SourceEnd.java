package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.engine.Hold;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The end of one poll or one split, for {@code endWithSource}. It travels with their exchanges, and ends when the source has
 * given out its last message and the copies in queues are through too.
 */
public final class SourceEnd extends Hold implements SafeCopyProperty {
    private static final String KEY = "CamelCollectSourceEnd";

    /** Camel cannot take such a property off an exchange. */
    private static final SourceEnd NONE = new SourceEnd();

    private final Map<Object, Runnable> listeners = new ConcurrentHashMap<>();

    SourceEnd() {
        super(null);
    }

    /** That of the nearest split or poll around the exchange, which may have ended; null if there is none. */
    public static @Nullable SourceEnd of(Exchange exchange) {
        SourceEnd found = exchange.getExchangeExtension().getSafeCopyProperty(KEY, SourceEnd.class);
        return found == NONE ? null : found;
    }

    /** The hook around a split. */
    static boolean aroundSplit(Exchange exchange, AsyncCallback callback, AsyncProcessor split) {
        return new SourceEnd().process(exchange, callback, split);
    }

    /** What an owner has run at the end, which is made when first asked for. */
    @SuppressWarnings("unchecked")
    public <T extends Runnable> T listener(Object owner, Supplier<T> first) {
        return (T) listeners.computeIfAbsent(owner, unused -> first.get());
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Has the exchange carry this through a processor, and then releases one use. */
    boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        SourceEnd outer = Objects.requireNonNullElse(of(exchange), NONE);
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
        return next.process(exchange, Hook.before(callback, () -> {
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, outer);
            release();
        }));
    }

    @Override
    protected void end() {
        listeners.values().forEach(Runnable::run);
    }
}
