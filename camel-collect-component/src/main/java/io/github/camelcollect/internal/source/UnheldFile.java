package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFileOnCompletion;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** A file that cannot be held, and is committed when its exchange ends. Until then it may come again, so it has a position too. */
final class UnheldFile extends Acknowledgement {
    private final ConsumedFile consumed;
    private final ReplayLog.Position position;
    private volatile boolean committed;

    private UnheldFile(Synchronization camels, Exchange exchange) {
        consumed = new ConsumedFile(camels);
        position = consumed.position(consumed.file.getFileLength());
        // A queue may take the commit away and run it early, and the position must last while the exchange still sends.
        users.retain();
        Completions.atOwnEnd(exchange, done -> users.release());
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                committed = consumed.finish(done) && !done.isFailed();
                users.release();
            }
        });
    }

    static @Nullable UnheldFile of(Exchange exchange) {
        return Completions.take(exchange, GenericFileOnCompletion.class).stream()
                .findFirst()
                .map(camels -> new UnheldFile(camels, exchange))
                .orElse(null);
    }

    /** A streamed file is known only by its name, size and time, which another version may share. */
    boolean mayDiffer() {
        return consumed.version.digest() == null;
    }

    @Override
    public ReplayLog.Position position() {
        return position;
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        if (committed) {
            consumed.forget(position);
        }
    }
}
