package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectConstants;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.result.Progress;
import io.github.camelcollect.internal.store.Store.Acceptor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** With {@code mode=auto}, tells the sender of a part how far its set has come. */
record ShowProgress(Intake next) implements Intake {
    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        Glance glance = new Glance(acceptor);
        next.take(exchange, sender, glance, outbox);
        Progress progress = glance.progress;
        ClosedSet closed = outbox.lastClosed();
        if (progress != null && !progress.isIterating() && closed != null) {
            progress = new Progress(closed.complete() ? closed.expected() : closed.size(), closed.expected(), false);
        }
        if (progress != null) {
            exchange.setProperty(CollectConstants.PROGRESS, progress);
        }
    }

    private static final class Glance implements Acceptor {
        private final Acceptor next;
        private @Nullable Progress progress;

        Glance(Acceptor next) {
            this.next = next;
        }

        @Override
        public boolean accept(OpenSet set, Arrival arrival, long now, Effects effects) {
            boolean accepted = next.accept(set, arrival, now, effects);
            progress = accepted ? new Progress(set.filled, set.expected, set.open) : null;
            return accepted;
        }
    }
}
