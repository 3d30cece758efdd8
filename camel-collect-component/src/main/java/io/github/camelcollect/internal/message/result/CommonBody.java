package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.rule.Retention;
import org.jspecify.annotations.Nullable;

/** What the bodies that a set has let go have in common. It stands in for each of them. */
final class CommonBody implements Retention.EarlierBodies {
    private final Converter converter;
    private boolean started;
    private @Nullable Object body;

    CommonBody(Converter converter) {
        this.converter = converter;
    }

    /** The message's body, or what is left in its place. */
    static @Nullable Object of(Entry message) {
        return message.body() instanceof CommonBody common ? common.body : message.body();
    }

    @Override
    public Object take(Entry message) {
        body = started ? HeaderRule.COMMON.blend(body, message, converter) : message.body();
        started = true;
        return this;
    }
}
