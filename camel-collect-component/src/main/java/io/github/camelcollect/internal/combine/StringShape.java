package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.TextJoiner;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values as one text. Null is empty, a list is its items with commas between, and an object is JSON. */
public record StringShape(Joiner joiner, Converter converter) implements Shape {
    private static final int HEAD_BYTES = 256;

    /**
     * Tries the bytes as text, so that those in an undeclared charset fail their own send. With no joiner they may be a
     * chunk of a stream, whose cut ends can be judged only beside the others.
     */
    @Override
    public @Nullable Object decode(@Nullable Object value, Charset declared) {
        boolean mayBeCut = joiner.bytes().length == 0;
        if (value == null || !Bytes.isBinary(value)) {
            return value;
        }
        boolean needsEarlier = mayBeCut
                && (!declared.equals(StandardCharsets.UTF_8)
                        || TextJoiner.mayContinue(Bytes.read(value, in -> in.readNBytes(HEAD_BYTES))));
        if (!needsEarlier) {
            Printer trial = new Printer(piece -> {});
            trial.atStartOfItem = true;
            trial.print(value, declared);
            if (!mayBeCut) {
                trial.text.endCharacter();
            }
        }
        return value;
    }

    /** Converts while the value's exchange is still there, and so that one without text fails its own send. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        joiner.checkFillsItsPlace(value);
        return value instanceof String
                        || value instanceof Map
                        || Values.isBean(value)
                        || !Values.isOpaque(Values.nested(value))
                ? value
                : Values.text(value, converter);
    }

    @Override
    public Object combine(Input input) {
        // A builder would need up to three times the result's length as it grows.
        List<String> pieces = new ArrayList<>(2 * input.items().size());
        long[] length = {0};
        Printer printer = new Printer(piece -> {
            length[0] += piece.length();
            pieces.add(piece);
            Joiner.checkLength(length[0], "string");
        });
        input.items().forEach(item -> printer.add(item, Journal.NONE).run());
        return Objects.requireNonNull(printer.finish(() -> String.join("", pieces)));
    }

    @Override
    public Accumulator accumulate(Consumer<byte[]> output) {
        return new Printer(piece -> output.accept(piece.getBytes(StandardCharsets.UTF_8)));
    }

    private final class Printer implements Accumulator {
        private final Consumer<String> output;
        private final TextJoiner text = new TextJoiner(this::write);
        private final String separator = new String(joiner.bytes(), StandardCharsets.UTF_8);
        private boolean started;
        private boolean atStartOfItem;

        Printer(Consumer<String> output) {
            this.output = output;
        }

        @Override
        public Runnable add(Entry item, Journal journal) {
            List<Runnable> steps = new ArrayList<>(1);
            try {
                plan(item.value(), item.charset(), steps, 0);
            } catch (CollectException e) {
                throw new CombineException("combine=string cannot print " + item.describe() + ". " + e.getMessage(), e);
            }
            return () -> {
                separate();
                atStartOfItem = true;
                steps.forEach(Runnable::run);
            };
        }

        @Override
        public Object finish(Supplier<Object> written) {
            if (!started) {
                separate();
            }
            text.endCharacter();
            output.accept(new String(joiner.suffix(), StandardCharsets.UTF_8));
            return written.get();
        }

        private void separate() {
            output.accept(started ? separator : new String(joiner.prefix(), StandardCharsets.UTF_8));
            started = true;
        }

        private void write(String piece) {
            output.accept(atStartOfItem ? joiner.opening(piece) : piece);
            atStartOfItem = false;
        }

        private void print(Object binary, Charset declared) {
            Charset[] charset = {declared};
            Bytes.forEachChunk(binary, chunk -> {
                charset[0] = atStartOfItem ? joiner.charsetOf(chunk, declared) : charset[0];
                text.add(chunk, charset[0]);
            });
        }

        private void plan(@Nullable Object raw, Charset declared, List<Runnable> steps, int depth) {
            Object value = Values.printable(raw, converter);
            if (value instanceof List<?> list) {
                boolean first = true;
                for (Object inner : list) {
                    if (!first) {
                        steps.add(() -> output.accept(","));
                    }
                    first = false;
                    plan(inner, declared, steps, Values.deeper(depth));
                }
            } else if (value != null && Bytes.isBinary(value)) {
                steps.add(() -> print(value, declared));
            } else {
                String printed = value instanceof Number number
                        ? Numbers.print(number)
                        : Objects.requireNonNullElse(Values.text(value, converter), "");
                steps.add(() -> text.add(printed));
            }
        }
    }
}
