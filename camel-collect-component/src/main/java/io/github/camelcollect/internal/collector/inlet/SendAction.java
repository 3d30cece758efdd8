package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.Collect;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.tracking.SendContext;
import org.apache.camel.Exchange;

/** The option {@code action}: completes or resets the set of the message's key, or all sets. The message itself joins none. */
record SendAction(
        Collect.Action action, KeyFinder keys, ReadOptions options, Rule rule, OpenSets sets, BranchOutcomes outcomes)
        implements Intake {
    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        boolean completes = action == Collect.Action.COMPLETE || action == Collect.Action.COMPLETE_ALL;
        Store.Change change = completes ? sets.completing(CompletedBy.REQUEST) : rule::reset;
        if (action == Collect.Action.COMPLETE_ALL || action == Collect.Action.RESET_ALL) {
            sets.store().updateAll(change, outbox);
            return;
        }
        MessageView message = new MessageView(exchange, options);
        try {
            SendContext run = rule.mode().isBatch() ? null : SendContext.of(exchange, outcomes);
            sets.store().update(keys.keyOf(message, run), change, outbox);
        } finally {
            message.release();
        }
    }
}
