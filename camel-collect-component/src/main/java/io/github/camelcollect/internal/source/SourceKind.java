package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.route.model.Address;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.Consumer;

/** A kind of consumer whose acknowledgements can be put off until the collectors are done: files, or Kafka. */
interface SourceKind {
    /** Whether this consumer is of the kind, and has options under which it gives no message again while that is held. */
    boolean canHold(Consumer consumer);

    /** Whether the consumer must be hooked even if it no longer leads to a collector. */
    default boolean staysHeld(Consumer consumer) {
        return false;
    }

    /** The hook around the consumer's route, which puts an {@link ExchangeAcknowledgement} on each exchange. */
    Hook.Around hold(Consumer consumer, Address from, Supplier<List<Silence>> silences);
}
