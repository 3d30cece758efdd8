package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.store.Store;
import org.jspecify.annotations.Nullable;

/** One message that has been read, as a request for room and then as a change to its set. */
class Addition implements Store.Change, Admission.Request {
    private final AddMessage intake;
    private final SetKey key;
    private final Arrival arrival;
    private final @Nullable Origin origin;
    private final Acceptor acceptor;

    Addition(AddMessage intake, SetKey key, Arrival arrival, @Nullable Origin origin, Acceptor acceptor) {
        this.origin = origin;
        this.intake = intake;
        this.key = key;
        this.arrival = arrival;
        this.acceptor = acceptor;
    }

    final Arrival arrival() {
        return arrival;
    }

    @Override
    public void apply(OpenSet set, long now, Effects effects) {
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

    @Override
    public final SetKey key() {
        return key;
    }

    @Override
    public final long bytes() {
        return intake.holder().bytesOf(arrival.entry(), key);
    }

    @Override
    public final boolean letsSetOut() {
        return intake.sets().memory.read(key, set -> intake.rule().letsSetOut(set, arrival));
    }

    @Override
    public final Rule.Turn turn() {
        return intake.sets().memory.read(key, set -> intake.rule().turnOf(set, arrival));
    }
}
