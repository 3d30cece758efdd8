package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.DiscardReason;
import org.jspecify.annotations.Nullable;

/** The first value, unwrapped. */
public final class FirstShape implements Shape {
    @Override
    public @Nullable Object combine(Input input) {
        input.items().stream().skip(1).forEach(item -> input.discards().accept(item, DiscardReason.LEFT_OUT));
        return input.items().isEmpty() ? null : input.items().get(0).value();
    }
}
