package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.tracking.SendContext;
import org.apache.camel.Exchange;

/**
 * An error handler's send is no wire. Its message fills what the failed exchange still owed, and is late if that owed nothing.
 *
 * @param isStep whether the send is a step of an error handler. A dead letter channel has none, and is told by its exchange.
 */
record ReportFailure(Intake next, boolean isStep, BranchOutcomes outcomes) implements Intake {
    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        SendContext run = SendContext.of(exchange, outcomes);
        if (!isStep && !(Failures.isInErrorHandler(exchange) && (run == null || !run.isInDynamicStep()))) {
            next.take(exchange, sender, acceptor, outbox);
        } else if (run == null || !run.report()) {
            outbox.discarded(TextKey.SHARED, outcomes.unplacedReport(exchange), DiscardReason.LATE);
        }
    }
}
