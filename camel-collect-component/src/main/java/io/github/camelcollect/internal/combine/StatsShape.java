package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.ValueOrder;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.Status;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The count, sum, least, greatest and mean of numbers. It works in decimals, so 0.1 and 0.2 make 0.3. */
public record StatsShape(Converter converter) implements Shape {
    @Override
    public Object admit(@Nullable Object value) {
        if (value instanceof Number && Numbers.isWhole(value)) {
            return value;
        }
        Object plain = Values.nested(value);
        String text = Values.isText(plain) ? ValueOrder.keyText(plain, converter) : null;
        BigDecimal decimal = plain instanceof Number number
                ? decimal(number)
                : text != null && ValueOrder.isNumber(text) ? new BigDecimal(text) : null;
        // The exact sum of 1 and 1e999999 would have a million digits.
        if (decimal == null || Math.abs((long) decimal.scale()) > Numbers.MAX_ZEROS) {
            throw new CollectException("combine=stats needs a finite number such as 12.5, and this value is "
                    + Values.typeOf(plain) + " that is not one. "
                    + (plain instanceof List<?>
                            ? "To add each item of a list, set each on the send."
                            : "Name the number with source, as in source=body.amount, or filter such messages out."));
        }
        return plain instanceof Number ? plain : decimal;
    }

    @Override
    public Object combine(Input input) {
        Totals totals = new Totals();
        input.items().forEach(totals::take);
        return totals.result();
    }

    @Override
    public Accumulator accumulate(Consumer<byte[]> output) {
        return new Totals();
    }

    /** Most measurements have few decimals. Up to 15 digits that give the same double are the ones that it prints as. */
    private static @Nullable BigDecimal decimal(Number number) {
        if (number instanceof Double real && Math.abs(real) < 1e11) {
            long scaled = Math.round(real * 1e4);
            if ((double) scaled / 1e4 == real) {
                return BigDecimal.valueOf(scaled, 4);
            }
        }
        return Numbers.decimal(number);
    }

    private static final class Totals implements Accumulator {
        private int count;
        private BigDecimal sum = BigDecimal.ZERO;
        private BigDecimal min = BigDecimal.ZERO;
        private BigDecimal max = BigDecimal.ZERO;

        @Override
        public Runnable add(Entry item, Journal journal) {
            return () -> take(item);
        }

        @Override
        public void addAll(Accumulator other) {
            Totals totals = (Totals) other;
            if (totals.count > 0) {
                take(totals.count, totals.sum, totals.min, totals.max);
            }
        }

        @Override
        public Object finish(Supplier<Object> written) {
            return result();
        }

        /** With {@code onFail=collect} the note of a failure is an item too, and is no measurement. */
        void take(Entry item) {
            if (item.status() == Status.OK && item.value() instanceof Number number) {
                BigDecimal value = Objects.requireNonNull(decimal(number));
                take(1, value, value, value);
            }
        }

        private void take(int more, BigDecimal theirSum, BigDecimal theirMin, BigDecimal theirMax) {
            min = count == 0 ? theirMin : min.min(theirMin);
            max = count == 0 ? theirMax : max.max(theirMax);
            sum = sum.add(theirSum);
            count += more;
        }

        Map<String, @Nullable Object> result() {
            BigDecimal total = plain(sum);
            Map<String, @Nullable Object> result = new LinkedHashMap<>();
            result.put("count", count);
            result.put("sum", total);
            result.put("min", count == 0 ? null : plain(min));
            result.put("max", count == 0 ? null : plain(max));
            result.put("avg", count == 0 ? null : plain(mean(total)));
            return result;
        }

        /** A mean that never ends is rounded to 34 digits, or to as many as the sum has. */
        private BigDecimal mean(BigDecimal total) {
            int digits = Math.max(MathContext.DECIMAL128.getPrecision(), total.precision() + 1);
            return total.divide(BigDecimal.valueOf(count), new MathContext(digits, RoundingMode.HALF_EVEN));
        }

        /** One form for each value, so that 20, 20.0 and "20.00" give the same result. */
        private static BigDecimal plain(BigDecimal value) {
            BigDecimal stripped = value.stripTrailingZeros();
            return stripped.scale() < 0 ? stripped.setScale(0, RoundingMode.UNNECESSARY) : stripped;
        }
    }
}
