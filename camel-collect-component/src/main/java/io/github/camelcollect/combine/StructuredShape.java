package io.github.camelcollect.combine;

import io.github.camelcollect.data.Values;
import org.jspecify.annotations.Nullable;

/** A shape that looks inside its values, so JSON is read, and broken JSON refused, as each message arrives. */
interface StructuredShape extends Shape {
    @Override
    default @Nullable Object admit(@Nullable Object value) {
        return Values.structure(value);
    }
}
