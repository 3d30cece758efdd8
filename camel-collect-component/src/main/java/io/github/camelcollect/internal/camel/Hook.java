package io.github.camelcollect.internal.camel;

import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/** Wraps one of Camel's processors. Putting it in is a single write, so unlike adding an advice it is safe while exchanges flow. */
public final class Hook extends DelegateAsyncProcessor {
    private final Around around;

    /** What a hook does, which includes calling {@code next}. */
    public interface Around {
        boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next);
    }

    private Hook(Around around, Processor next) {
        super(next);
        this.around = around;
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
            wrapped = hook.processor;
        }
        for (int i = arounds.size() - 1; i >= 0; i--) {
            wrapped = new Hook(arounds.get(i), wrapped);
        }
        return wrapped;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        return around.process(exchange, callback, processor);
    }

    @Override
    public String toString() {
        return processor.toString();
    }
}
