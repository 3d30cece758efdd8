package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store.Acceptor;
import org.apache.camel.Exchange;

/** What a send does to the sets. A feature is an intake that wraps the next one. */
interface Intake {
    /**
     * If this throws, the send fails and nothing of it is kept. The outbox must be dispatched even then, as a set that was due may
     * have closed first.
     */
    void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox);
}
