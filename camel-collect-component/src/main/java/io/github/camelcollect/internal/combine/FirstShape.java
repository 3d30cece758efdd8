package io.github.camelcollect.internal.combine;

import org.jspecify.annotations.Nullable;

/** The first value, unwrapped. */
public final class FirstShape implements Shape {
    @Override
    public @Nullable Object combine(Input input) {
        return input.items().isEmpty() ? null : input.items().get(0).value();
    }
}
