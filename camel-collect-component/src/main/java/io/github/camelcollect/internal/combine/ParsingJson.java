package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Values;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code parseJson=true}: any shape, over values that are read as structure first. */
public record ParsingJson(Shape shape) implements StructuredShape {
    @Override
    public @Nullable Object decode(@Nullable Object value, Charset declared) {
        return shape.decode(Values.legacyJson(value, declared), declared);
    }

    @Override
    public @Nullable Object admit(@Nullable Object value) {
        return shape.admit(Values.structure(value));
    }

    @Override
    public void check(@Nullable String wire, @Nullable Object admitted) {
        shape.check(wire, admitted);
    }

    @Override
    public @Nullable Object combine(Input input) {
        return shape.combine(input);
    }

    @Override
    public @Nullable Accumulator accumulate(Consumer<byte[]> output) {
        return shape.accumulate(output);
    }

    @Override
    public @Nullable Object finish(@Nullable Object accumulated) {
        return shape.finish(accumulated);
    }

    @Override
    public Joiner joiner() {
        return shape.joiner();
    }
}
