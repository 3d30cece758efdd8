package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.options.Settings;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** One closed set on its way to the collector's route. */
final class Delivery extends Job {

    private final SetSender sender;
    final Settings settings;
    final ClosedSet set;
    /** Null unless the set is stored. */
    final @Nullable Receipt receipt;
    /** How long the set was open; null if nobody listens. */
    final @Nullable Duration openFor;

    private @Nullable DefaultConsumer route;
    private @Nullable Exception failure;

    Delivery(
            SetSender sender, Settings settings, ClosedSet set, @Nullable Receipt receipt, @Nullable Duration openFor) {
        this.sender = sender;
        this.settings = settings;
        this.set = set;
        this.receipt = receipt;
        this.openFor = openFor;
    }

    boolean isStored() {
        return receipt != null;
    }

    SetKey key() {
        return set.key();
    }

    @Nullable
    ExecutorService executor() {
        return settings.executor();
    }

    /** A run or a split has only one set, so there is nothing to keep in order. */
    boolean isOrdered() {
        return settings.executor() == null && set.key() instanceof TextKey;
    }

    /** Sets the route to go through; null if it will never run again. */
    void route(@Nullable DefaultConsumer consumer) {
        route = consumer;
    }

    /** Notes why the set did not get through the route. */
    void fail(Exception why) {
        failure = why;
    }

    @Override
    void run(Runnable done) {
        if (receipt == null) {
            sender.deliver(this, route, done);
        } else if (route != null && receipt.isStillHeld()) {
            sender.deliver(this, route, () -> {
                receipt.finish();
                done.run();
            });
        } else {
            receipt.giveBack();
            set.release();
            done.run();
        }
    }

    void lost(Throwable cause) {
        sender.lost(this, cause);
    }

    void tellAwaitingSenders() {
        set.entries().forEach(entry -> Discards.tell(entry, failure));
    }
}
