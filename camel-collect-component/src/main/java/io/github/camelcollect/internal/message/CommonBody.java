package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.Snapshot;
import org.jspecify.annotations.Nullable;

/** What the bodies that a set has let go have in common. It stands in for each of them. */
final class CommonBody implements Snapshot.Rest {
    private final Converter converter;
    private boolean started;
    private @Nullable Object body;

    CommonBody(Converter converter) {
        this.converter = converter;
    }

    /** The message's body, or what is left in its place. */
    static @Nullable Object of(Snapshot message) {
        return message.rest() instanceof CommonBody common && common.started ? common.body : message.body();
    }

    @Override
    public Snapshot.Rest fresh() {
        return new CommonBody(converter);
    }

    @Override
    public void add(Snapshot message) {
        body = started ? HeaderRule.COMMON.blend(body, message, converter) : message.body();
        started = true;
    }
}
