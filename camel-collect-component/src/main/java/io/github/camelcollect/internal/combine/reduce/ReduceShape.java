package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.combine.StructuredShape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Folds the messages into one value.
 *
 * @param functions binds the user's own functions, once for each set
 * @param timeout how long one set may take, or with {@code keep=none} one message; zero for no limit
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
        Reduction reduction = new Reduction();
        reduction.frame.bind("N", items.size());
        return reduction.within(limits -> {
            for (int i = 0; i < items.size(); i++) {
                reduction.step(items.get(reverse ? items.size() - 1 - i : i));
            }
            return reduction.result(limits);
        });
    }

    /** Why the messages cannot be folded one by one as they come; null if they can. */
    public @Nullable String needsWholeSet() {
        return reverse ? "reverse=true" : step.usesVariable("N") ? "$N in the reduce expression" : null;
    }

    @Override
    public Accumulator accumulate(Consumer<byte[]> output) {
        return new Reduction();
    }

    /** The fold of one set. */
    private final class Reduction implements Accumulator {
        private final JsonataValues values = new JsonataValues(converter);
        private final Jsonata.Frame frame = new Jsonata.Frame(null);
        private Object accumulator = values.in(initial);
        private int steps;
        private boolean bound;

        /** What is being folded; null for the fixup. */
        private @Nullable Entry item;

        @Override
        public Runnable add(Entry next, Journal journal) {
            Object before = accumulator;
            within(limits -> step(next));
            journal.onUndo(() -> {
                accumulator = before;
                steps--;
            });
            return () -> values.forgetAllBut(accumulator);
        }

        @Override
        public Object held() {
            return accumulator;
        }

        @Override
        public @Nullable Object finish(Supplier<Object> written) {
            frame.bind("N", steps);
            return within(this::result);
        }

        Object step(Entry next) {
            item = next;
            frame.bind("A", accumulator);
            frame.bind("I", next.index());
            Object result = step.evaluate(new StepInput(next, values), frame);
            if (result == null) {
                throw new CollectException(
                        "It gave no value, so the result so far would be lost. For a field that may be absent, write $A + $sum([payload.n]); for a condition, give $A as its else.");
            }
            accumulator = result;
            steps++;
            item = null;
            return result;
        }

        @Nullable
        Object result(EvaluationLimits limits) {
            frame.bind("A", accumulator);
            frame.bind("I", (Object) null);
            return values.out(fixup == null ? accumulator : fixup.evaluate(new LinkedHashMap<>(), frame), limits);
        }

        @Nullable
        Object within(Function<EvaluationLimits, @Nullable Object> work) {
            EvaluationLimits limits = EvaluationLimits.open(timeout);
            try {
                if (!bound) {
                    functions.accept(frame);
                    bound = true;
                }
                limits.watch(frame);
                return work.apply(limits);
            } catch (RuntimeException | StackOverflowError e) {
                Entry at = item;
                item = null;
                throw JsonataErrors.of(
                        at != null
                                ? "The reduce expression failed at " + at.describe() + ", which is "
                                        + Values.typeOf(at.value())
                                : "The " + (fixup == null ? "reduce" : "fixup") + " expression failed",
                        limits.explain(e));
            } finally {
                limits.close();
            }
        }
    }
}
