package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/** An acknowledgement that travels with an exchange and its copies, out of reach of the routes. */
public class ExchangeAcknowledgement extends Acknowledgement implements SafeCopyProperty {
    private static final String KEY = "CamelCollectAcknowledgement";

    /** The one that the exchange had before, which this covers. */
    @Nullable
    ExchangeAcknowledgement outer;

    /** Completes when the first exchange has ended; null if this was only put on one. */
    private volatile @Nullable CompletableFuture<@Nullable Void> givenOut;

    ExchangeAcknowledgement() {}

    private ExchangeAcknowledgement(String collector) {
        super(collector);
    }

    /** What the exchange's source waits for; null if it waits for nothing. */
    public static @Nullable ExchangeAcknowledgement of(Exchange exchange) {
        ExchangeAcknowledgement found =
                exchange.getExchangeExtension().getSafeCopyProperty(KEY, ExchangeAcknowledgement.class);
        // Camel copies a finished branch's properties back onto the exchange that forked it.
        while (found != null && found.users.hasEnded()) {
            found = found.outer;
        }
        return found;
    }

    /**
     * Has sources wait for an exchange that a collector sends, be it a set or a discard, and for wherever that goes on to.
     *
     * @param beforeRollBack told if something further on has failed
     */
    public static void handOn(
            List<Acknowledgement> sources, String collector, Exchange outgoing, Runnable beforeRollBack) {
        if (sources.isEmpty()) {
            return;
        }
        ExchangeAcknowledgement onward = new ExchangeAcknowledgement(collector) {
            /** The collector decides what a failure of its own exchange means, and may try a set again. */
            @Override
            void userDone(Exchange exchange) {
                if (exchange != outgoing) {
                    super.userDone(exchange);
                }
            }

            @Override
            protected void finish(@Nullable Exception rollBackFor) {
                if (rollBackFor != null) {
                    beforeRollBack.run();
                }
            }
        };
        sources.forEach(onward::cover);
        onward.beginOn(outgoing);
        onward.followIntoQueue(outgoing);
    }

    @Override
    public final SafeCopyProperty safeCopy() {
        return this;
    }

    @Override
    public ReplayLog.@Nullable Position position() {
        return outer == null ? null : outer.position();
    }

    @Override
    public boolean isRetry() {
        return outer != null && outer.isRetry();
    }

    @Override
    public void addUnderway(int change) {
        if (outer != null) {
            outer.addUnderway(change);
        }
    }

    /** That of the file or the record itself. */
    public final ExchangeAcknowledgement outermost() {
        return outer == null ? this : outer.outermost();
    }

    /** Runs an action once the source has given out its last message, which may be now. */
    public final void whenGivenOut(Runnable action) {
        CompletableFuture<@Nullable Void> ended = givenOut;
        var unused = (ended == null ? CompletableFuture.completedFuture(null) : ended).thenRun(action);
    }

    /** Lets the exchange and its copies find this. */
    final void putOn(Exchange exchange) {
        outer = of(exchange);
        cover(outer);
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
    }

    /** Makes the exchange the first user, and returns the on-completion that ends that. */
    final Synchronization beginOn(Exchange exchange) {
        putOn(exchange);
        CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
        givenOut = ended;
        return Completions.atOwnEnd(exchange, done -> {
            userDone(done);
            ended.complete(null);
            users.release();
        });
    }

    /** Also waits for the copy that a {@code seda:} send gives the exchange's completions to, wherever that queue leads. */
    final void followIntoQueue(Exchange exchange) {
        Follower.of(this, exchange, this::userDone);
    }

    /** A copy has ended that was in a queue or a wire tap on its way to a collector. */
    void copyDone(Exchange copy) {
        Failures.ifUnhandled(copy, this::fail);
    }

    /** The first exchange has ended, or the copy that was followed into a queue. */
    void userDone(Exchange exchange) {
        Failures.ifUnhandled(exchange, this::fail);
    }
}
