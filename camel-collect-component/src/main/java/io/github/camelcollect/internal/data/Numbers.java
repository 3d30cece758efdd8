package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Numbers of any class, by their value. */
public final class Numbers {
    /** Past this, as in {@code 1e999999999}, a number is not written out in full. */
    public static final int MAX_ZEROS = 1000;

    private Numbers() {}

    public static boolean isWhole(@Nullable Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    /** The number as it reads, so {@code 0.1f} is 0.1; null for NaN and the infinities. */
    public static @Nullable BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        if (number instanceof BigInteger whole) {
            return new BigDecimal(whole);
        }
        if (!Double.isFinite(number.doubleValue())) {
            return null;
        }
        if (number instanceof Float single) {
            return new BigDecimal(NumberOutput.toString(single.floatValue(), true));
        }
        return !(number instanceof Double) && number.doubleValue() == (double) number.longValue()
                ? BigDecimal.valueOf(number.longValue())
                : new BigDecimal(NumberOutput.toString(number.doubleValue(), true));
    }

    /** The same text for the same value: 7, 7.0 and 7.00 are all {@code 7}. */
    static String canonical(Number number) {
        BigDecimal decimal = decimal(number);
        return decimal == null ? number.toString() : inFull(decimal.stripTrailingZeros());
    }

    /** The number for reading: a floating-point one as JavaScript prints it, any other with every digit. */
    public static String print(Number number) {
        BigDecimal decimal = isWhole(number) ? null : decimal(number);
        if (decimal == null) {
            return number.toString();
        }
        if (!(number instanceof Double || number instanceof Float)) {
            return inFull(decimal);
        }
        BigDecimal digits = decimal.stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent > -7 && exponent < 21) {
            return digits.toPlainString();
        }
        return digits.scaleByPowerOfTen(-exponent).toPlainString() + (exponent > 0 ? "e+" : "e") + exponent;
    }

    private static String inFull(BigDecimal decimal) {
        return Math.abs((long) decimal.scale()) > MAX_ZEROS ? decimal.toString() : decimal.toPlainString();
    }
}
