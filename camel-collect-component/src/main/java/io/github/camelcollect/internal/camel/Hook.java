package io.github.camelcollect.internal.camel;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.DelegateProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.ShutdownableService;
import org.apache.camel.support.AsyncCallbackToCompletableFutureAdapter;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.AsyncProcessorHelper;
import org.apache.camel.support.service.ServiceHelper;

/**
 * Wraps one of Camel's processors. Putting it in is a single write, so that unlike adding an advice it is safe while
 * exchanges flow. It has no life cycle of its own, and passes Camel's on.
 */
public final class Hook implements AsyncProcessor, DelegateProcessor, Navigate<Processor>, ShutdownableService {
    private final Around around;
    private final AsyncProcessor next;

    /** What a hook does, which includes calling {@code next}. */
    public interface Around {
        boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next);
    }

    private Hook(Around around, AsyncProcessor next) {
        this.around = around;
        this.next = next;
    }

    /** A callback that first does something of ours. A fault in that must not leave the exchange hanging. */
    public static AsyncCallback before(AsyncCallback callback, Runnable action) {
        return sync -> {
            try {
                action.run();
            } finally {
                callback.done(sync);
            }
        };
    }

    /** The processor with these hooks, the first outermost, in place of any that it had. */
    static Processor rewrap(Processor processor, List<Around> arounds) {
        Processor wrapped = processor;
        while (wrapped instanceof Hook hook) {
            wrapped = hook.next;
        }
        for (int i = arounds.size() - 1; i >= 0; i--) {
            wrapped = new Hook(arounds.get(i), AsyncProcessorConverterHelper.convert(wrapped));
        }
        return wrapped;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        return around.process(exchange, callback, next);
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        AsyncProcessorHelper.process(this, exchange);
    }

    @Override
    public CompletableFuture<Exchange> processAsync(Exchange exchange) {
        AsyncCallbackToCompletableFutureAdapter<Exchange> done =
                new AsyncCallbackToCompletableFutureAdapter<>(exchange);
        process(exchange, done);
        return done.getFuture();
    }

    @Override
    public Processor getProcessor() {
        return next;
    }

    @Override
    public List<Processor> next() {
        return List.of(next);
    }

    @Override
    public boolean hasNext() {
        return true;
    }

    @Override
    public void start() {
        ServiceHelper.startService(next);
    }

    @Override
    public void stop() {
        ServiceHelper.stopService(next);
    }

    @Override
    public void shutdown() {
        ServiceHelper.stopAndShutdownService(next);
    }

    @Override
    public String toString() {
        return next.toString();
    }
}
