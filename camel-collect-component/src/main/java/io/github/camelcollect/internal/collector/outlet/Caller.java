package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.result.HeaderRule;
import io.github.camelcollect.internal.message.result.Reply;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** A sender with {@code await=true}, while it waits. With {@code reply=true} it takes what the collector's route ends with. */
public abstract class Caller implements Waiter {
    protected final Exchange sender;
    private final boolean replies;
    private volatile @Nullable Reply reply;

    protected Caller(Exchange sender, boolean replies) {
        this.sender = sender;
        this.replies = replies;
    }

    /**
     * Has the callers of a set answered with what its route ends with, before that exchange's streams are closed.
     *
     * @param stated the option {@code headers}, if it is set
     */
    static void answerAll(ClosedSet set, Exchange outgoing, @Nullable HeaderRule stated) {
        List<Caller> callers = set.entries().stream()
                .map(entry -> entry.details().waiter())
                .filter(waiter -> waiter instanceof Caller caller && caller.replies)
                .map(Caller.class::cast)
                .toList();
        if (callers.isEmpty()) {
            return;
        }
        Reply.Start start = Reply.Start.of(set, outgoing, stated);
        outgoing.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange ended) {
                if (!Failures.isUnhandled(ended)) {
                    callers.forEach(caller -> caller.take(ended, start));
                }
            }

            @Override
            public boolean allowHandover() {
                return false;
            }

            @Override
            public int getOrder() {
                return Ordered.HIGHEST;
            }
        });
    }

    private void take(Exchange ended, Reply.Start start) {
        try {
            reply = new Reply(ended, start);
        } catch (RuntimeException e) {
            String why = "The reply of the collector's route cannot be read: " + ErrorInfo.textOf(e);
            lost(new CollectException(why, e), false);
        }
    }

    @Override
    public void finished() {
        Reply taken = reply;
        if (taken != null) {
            taken.giveTo(sender);
        }
    }

    @Override
    public boolean takesReply() {
        return replies;
    }
}
