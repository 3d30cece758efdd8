package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.tracking.SendContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** {@code mode=slots} and {@code mode=latest}: a message goes in the slot of its wire. */
final class WireLocator extends Locator {
    private final boolean replies;
    private final BranchOutcomes outcomes;

    /** The wire's id, or {@link WireIds#EXTRA} for a send that is no wire. */
    private final int slot;

    /** Whether a message with no value fails its send. A predicate may yet take it for the marker that ends the set. */
    private final boolean needsValue;

    /** Whether a failure of this wire would fail its set, so that a keyed set had better wait for the message to come again. */
    private final boolean failsSet;

    /** Throws if the send names a wire that the collector does not have. */
    WireLocator(KeyFinder keys, Setup setup, @Nullable String name, boolean replies, BranchOutcomes outcomes) {
        super(keys, setup.settings().result().reader());
        WireList wires = setup.layout().roster();
        Wire wire = wires.named(name);
        if (name != null && wire == null) {
            throw new CollectException("it has no wire '" + LogText.printable(name) + "', only " + wires.names()
                    + ". Use one of those, or add the name to the option wires.");
        }
        this.replies = replies;
        this.outcomes = outcomes;
        Settings settings = setup.settings();
        slot = wire == null ? WireIds.EXTRA : wire.id();
        needsValue = !wires.isOptional(name) && settings.completionPredicate() == null;
        failsSet = !wires.isOptional(name) && settings.judge().onFail() == Collect.OnFail.FAIL;
    }

    @Override
    @Nullable
    SendContext runOf(Exchange exchange) {
        return SendContext.of(exchange, outcomes);
    }

    @Override
    SetKey keyOf(MessageView message, @Nullable SendContext run) {
        if (failsSet) {
            keepFailureOut(run);
        }
        SetKey key = super.keyOf(message, run);
        if (slot == WireIds.EXTRA) {
            String named = "collect:" + outcomes.name() + "?wire=";
            if (key instanceof RunKey) {
                throw new CollectException(
                        "its sets are per run, and this message came by no wire. Send it with a to in a"
                                + " route, or name its wire, as in " + named + "a.");
            }
            outcomes.collector.warnings.once(
                    "a message came by no wire. It goes last in its set, and stands in for no wire. To name its wire,"
                            + " send it to " + named + "…");
        }
        return key;
    }

    @Override
    Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        Entry entry = entryOf(message, sender, run);
        if (needsValue) {
            entry.requireValue();
        }
        if (!failsSet) {
            keepFailureOut(run);
        }
        return Arrival.of(entry, slot);
    }

    @Override
    void added(SetKey key, Arrival arrival, @Nullable SendContext run) {
        outcomes.warnIfFailed(arrival.entry(), key);
        if (run != null && key instanceof RunKey) {
            run.delivered(slot);
            if (replies) {
                run.awaitsReply();
            }
        }
    }

    /** If the send is refused from here on, a keyed or shared set stays as it was, and does not get that failure in this slot. */
    private void keepFailureOut(@Nullable SendContext run) {
        if (run != null && slot != WireIds.EXTRA && run.key() == null) {
            run.delivered(slot);
        }
    }
}
