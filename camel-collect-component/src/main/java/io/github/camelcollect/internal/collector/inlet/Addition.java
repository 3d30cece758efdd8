package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.Store.Acceptor;
import org.jspecify.annotations.Nullable;

/** One message that has been read, as a request for room and then as a change to its set. */
public class Addition implements Store.Change {
    final Arrival arrival;

    /** Why the set has refused the message, where that does not fail its send. */
    @Nullable
    RuntimeException refusal;

    private final AddMessage intake;
    private final SetKey key;
    private final @Nullable Origin origin;
    private final Acceptor acceptor;

    Addition(AddMessage intake, SetKey key, Arrival arrival, @Nullable Origin origin, Acceptor acceptor) {
        this.intake = intake;
        this.key = key;
        this.arrival = arrival;
        this.origin = origin;
        this.acceptor = acceptor;
    }

    Addition(Addition other) {
        this(other.intake, other.key, other.arrival, other.origin, other.acceptor);
    }

    @Override
    public final void apply(OpenSet set, long now, Effects effects) {
        // A database may make a change more than once, and only the last outcome counts.
        refusal = null;
        acceptor.accept(set, arrival, now, effects);
    }

    @Override
    public final Entry incoming() {
        return arrival.entry();
    }

    @Override
    public final @Nullable Origin origin() {
        return origin;
    }

    public final SetKey key() {
        return key;
    }

    /** Whether it completes a set, and so frees more than it takes. */
    public final boolean letsSetOut() {
        return intake.sets().memory.read(key, set -> intake.rule().letsSetOut(set, arrival));
    }

    public final Rule.Turn turn() {
        return intake.sets().memory.read(key, set -> intake.rule().turnOf(set, arrival));
    }
}
