package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.ClosedSet;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** An acknowledgement that travels with an exchange and its copies, out of reach of the routes. */
public class ExchangeAcknowledgement extends Acknowledgement implements SafeCopyProperty {
    private static final String KEY = "CamelCollectAcknowledgement";

    /** The one that the exchange had before, which this covers. */
    private @Nullable ExchangeAcknowledgement outer;

    ExchangeAcknowledgement() {}

    private ExchangeAcknowledgement(String collector) {
        super(collector);
    }

    /** What the exchange's source waits for; null if it waits for nothing. */
    public static @Nullable ExchangeAcknowledgement of(Exchange exchange) {
        ExchangeAcknowledgement found =
                exchange.getExchangeExtension().getSafeCopyProperty(KEY, ExchangeAcknowledgement.class);
        // Camel copies a finished branch's properties back onto the exchange that forked it.
        while (found != null && found.hasEnded()) {
            found = found.outer;
        }
        return found;
    }

    /** The same for a message that is about to be held, which takes the keys of its idempotent consumers along. */
    public static @Nullable ExchangeAcknowledgement forHolding(Exchange exchange) {
        ExchangeAcknowledgement found = of(exchange);
        return found == null ? null : HeldCompletions.withIdempotentKeys(found, exchange);
    }

    /** Has the sources of a set's messages wait for its outgoing exchange too, and for wherever that goes on to. */
    public static void handOn(ClosedSet set, String collector, Exchange outgoing) {
        List<Acknowledgement> sources = set.sources();
        if (sources.isEmpty()) {
            return;
        }
        ExchangeAcknowledgement onward = new ExchangeAcknowledgement(collector) {
            /** The collector decides what a failure in its own route means, and may try the set again. */
            @Override
            void userDone(Exchange exchange) {
                if (exchange != outgoing) {
                    super.userDone(exchange);
                }
            }
        };
        sources.forEach(onward::cover);
        onward.beginOn(outgoing);
    }

    /** Has sources wait for the collectors that an exchange reaches while it is sent. Its sender answers for its failure. */
    public static void lend(List<Acknowledgement> sources, String collector, Exchange exchange, Runnable send) {
        ExchangeAcknowledgement onward = new ExchangeAcknowledgement(collector);
        sources.forEach(onward::cover);
        onward.putOn(exchange);
        try {
            send.run();
        } finally {
            onward.release();
        }
    }

    @Override
    public final SafeCopyProperty safeCopy() {
        return this;
    }

    @Override
    public boolean keepsInPlace(File file) {
        return outer != null && outer.keepsInPlace(file);
    }

    /** Lets the exchange and its copies find this. */
    final void putOn(Exchange exchange) {
        outer = of(exchange);
        cover(outer);
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
    }

    /**
     * Makes the exchange the first user, and returns the on-completion that ends that. A {@code seda:} send hands that to
     * its copy, so the exchange, which may go on to a collector, is a second user until its own end.
     */
    final Synchronization beginOn(Exchange exchange) {
        putOn(exchange);
        retain();
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                userDone(done);
                release();
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
        return whenDone(exchange, done -> {
            firstUserDone(done);
            release();
        });
    }

    /** The first exchange has ended, or the copy that a {@code seda:} send handed its completions to. */
    void firstUserDone(Exchange exchange) {
        userDone(exchange);
    }

    void userDone(Exchange exchange) {
        if (exchange.getException() != null) {
            fail(exchange.getException());
        }
    }

    static Synchronization whenDone(Exchange exchange, Consumer<Exchange> action) {
        Synchronization completion = new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                action.accept(done);
            }

            /** As late as the source's own would run, and before the one with which FTP disconnects. */
            @Override
            public int getOrder() {
                return Ordered.LOWEST - 1;
            }
        };
        exchange.getExchangeExtension().addOnCompletion(completion);
        return completion;
    }
}
