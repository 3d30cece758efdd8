package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.data.Values;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A shape that looks inside its values, so JSON is read, and broken JSON refused, as each message arrives. */
public interface StructuredShape extends Shape {
    @Override
    default @Nullable Object decode(@Nullable Object value, Charset declared) {
        return Values.legacyJson(value, declared);
    }

    @Override
    default @Nullable Object admit(@Nullable Object value) {
        return Values.structure(value);
    }
}
