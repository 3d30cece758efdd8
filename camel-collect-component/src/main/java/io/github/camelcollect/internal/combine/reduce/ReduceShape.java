package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.combine.StructuredShape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Folds the messages into one value.
 *
 * @param functions binds the user's own functions, once for each set
 * @param timeout how long one set may take; zero for no limit
 */
public record ReduceShape(
        JsonataExpression step,
        @Nullable Object initial,
        @Nullable JsonataExpression fixup,
        boolean reverse,
        Consumer<Jsonata.Frame> functions,
        Duration timeout,
        Converter converter)
        implements StructuredShape {

    @Override
    public @Nullable Object decode(@Nullable Object value, Charset declared) {
        return Bytes.decodeLegacy(value, declared);
    }

    /** JSONata can do nothing with bytes but pass them on. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        Object structure = Values.structure(value);
        return Bytes.isBinary(structure) ? Bytes.asTextIfPlain(structure) : structure;
    }

    @Override
    public @Nullable Object combine(Input input) {
        List<Entry> items = input.items();
        JsonataValues values = new JsonataValues(converter);
        Entry item = null;
        String stage = "reduce";
        EvaluationLimits limits = EvaluationLimits.open(timeout);
        try {
            Jsonata.Frame frame = new Jsonata.Frame(null);
            functions.accept(frame);
            limits.watch(frame);
            frame.bind("N", items.size());
            Object accumulator = values.in(initial);
            for (int i = 0; i < items.size(); i++) {
                item = items.get(reverse ? items.size() - 1 - i : i);
                frame.bind("A", accumulator);
                frame.bind("I", item.index());
                accumulator = step.evaluate(new StepInput(item, values), frame);
                if (accumulator == null) {
                    throw new CollectException(
                            "It gave no value, so the result so far would be lost. For a field that may be absent, write $A + $sum([payload.n]); for a condition, give $A as its else.");
                }
            }
            item = null;
            if (fixup != null) {
                stage = "fixup";
                frame.bind("A", accumulator);
                frame.bind("I", (Object) null);
                accumulator = fixup.evaluate(new LinkedHashMap<>(), frame);
            }
            return values.out(accumulator, limits);
        } catch (RuntimeException | StackOverflowError e) {
            String place = item == null ? "" : " at " + item.describe() + ", which is " + Values.typeOf(item.value());
            throw JsonataErrors.of("The " + stage + " expression failed" + place, limits.explain(e));
        } finally {
            limits.close();
        }
    }
}
