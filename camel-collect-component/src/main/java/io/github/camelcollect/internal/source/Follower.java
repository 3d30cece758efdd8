package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.support.SynchronizationAdapter;

/** One use of an acknowledgement. It ends with its exchange, or with the copy that a {@code seda:} send hands it over to. */
final class Follower extends SynchronizationAdapter {
    private final Acknowledgement hold;
    private final Consumer<Exchange> atEnd;
    private final AtomicBoolean inUse;

    private Follower(Acknowledgement hold, Consumer<Exchange> atEnd) {
        this.hold = hold;
        this.atEnd = atEnd;
        inUse = new AtomicBoolean(hold.users.retain());
        if (inUse.get()) {
            hold.addUnderway(1);
        }
    }

    /** Makes the exchange a user of the acknowledgement, unless that has ended. */
    static Follower of(Acknowledgement hold, Exchange exchange, Consumer<Exchange> atEnd) {
        Follower follower = new Follower(hold, atEnd);
        exchange.getExchangeExtension().addOnCompletion(follower);
        return follower;
    }

    /** Those that a send to a queue would now hand over. */
    static List<Follower> allOn(Exchange exchange) {
        return Completions.find(exchange, Follower.class);
    }

    /** A send to a queue is about to take this away. The sender may go on to a collector after the copy has ended, so it gets a use of its own. */
    void stayWith(Exchange sender) {
        QueueWait.atEndOf(sender, new Follower(hold, atEnd)::onDone);
    }

    void putOn(Exchange exchange) {
        if (!exchange.getExchangeExtension().containsOnCompletion(this)) {
            exchange.getExchangeExtension().addOnCompletion(this);
        }
    }

    /** Ends the use with no word on how it went. */
    void cancel() {
        if (inUse.getAndSet(false)) {
            hold.addUnderway(-1);
            hold.users.release();
        }
    }

    @Override
    public void onDone(Exchange done) {
        if (inUse.getAndSet(false)) {
            atEnd.accept(done);
            hold.addUnderway(-1);
            hold.users.release();
        }
    }

    /** As late as a source's own on-completion would run. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST - 1;
    }
}
