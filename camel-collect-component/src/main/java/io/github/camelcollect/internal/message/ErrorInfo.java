package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.CamelExchangeException;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.RuntimeCamelException;
import org.jspecify.annotations.Nullable;

/** Builds the {@code errorInfo} of a failed result. */
public final class ErrorInfo {
    /** The exchange variable with which a branch reports its own failure. */
    public static final String VARIABLE = "errorInfo";

    private static final int MAX_WRAPPING = 10;
    private static final Set<Class<?>> WRAPPERS =
            Set.of(CamelExchangeException.class, CamelExecutionException.class, RuntimeCamelException.class);

    private ErrorInfo() {}

    /** What an exchange failed of, whether or not that was handled. Null for a rollback with no exception. */
    public static @Nullable Throwable causeOf(Exchange exchange) {
        Throwable thrown = exchange.getException();
        return thrown != null ? thrown : exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
    }

    public static String textOf(@Nullable Throwable cause) {
        if (cause == null) {
            return "rolled back";
        }
        Throwable real = unwrap(cause);
        return Objects.requireNonNullElse(real.getMessage(), real.getClass().getName());
    }

    /** For a failure that an exception caused; {@code silent} if the branch itself sent nothing. */
    static Map<String, Object> ofException(
            @Nullable Throwable cause, @Nullable Exchange failed, @Nullable Object body, boolean silent) {
        Map<String, Object> info = new LinkedHashMap<>();
        info.put("error", textOf(cause));
        putIfPresent(
                info,
                "exception",
                cause == null ? null : unwrap(cause).getClass().getName());
        putIfPresent(info, "route", failed == null ? null : failed.getProperty(ExchangePropertyKey.FAILURE_ROUTE_ID));
        info.put("silent", silent);
        putIfPresent(info, "body", body);
        return info;
    }

    /** For a failure in the branch's own words: its {@code errorInfo}, or else its body, may have an error or message. */
    static Map<String, Object> ofReport(@Nullable Object report, @Nullable Object body, Converter converter) {
        Map<String, Object> info = new LinkedHashMap<>();
        Object words = report instanceof Throwable thrown ? textOf(thrown) : structureIfAny(report);
        if (words instanceof Map<?, ?> fields) {
            fields.forEach((name, value) -> info.put(String.valueOf(name), value));
        } else {
            putIfPresent(
                    info,
                    "error",
                    words instanceof Boolean ? null : Values.text(Values.writable(words, converter), converter));
        }
        Map<?, ?> inBody = structureIfAny(body) instanceof Map<?, ?> fields ? fields : Collections.emptyMap();
        Object error = Stream.of(info.get("error"), info.get("message"), inBody.get("error"), inBody.get("message"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("the branch reported a failure");
        info.put("error", error);
        info.remove("silent");
        putIfPresent(info, "body", info.getOrDefault("body", body));
        return info;
    }

    /** The value that stands in for a branch that sent nothing. */
    static Map<String, Object> payloadOf(Map<String, Object> info) {
        Map<String, Object> payload = new LinkedHashMap<>();
        payload.put("success", false);
        payload.put("error", info.get("error"));
        return payload;
    }

    /** Words such as "[503] busy" only look like JSON, and a report of a failure must not fail in its turn. */
    private static @Nullable Object structureIfAny(@Nullable Object value) {
        try {
            return Values.structure(value);
        } catch (CollectException e) {
            return value;
        }
    }

    private static Throwable unwrap(Throwable thrown) {
        Throwable real = thrown;
        for (int depth = 0;
                depth < MAX_WRAPPING && real.getCause() != null && WRAPPERS.contains(real.getClass());
                depth++) {
            real = real.getCause();
        }
        return real;
    }

    private static void putIfPresent(Map<String, Object> info, String name, @Nullable Object value) {
        if (value != null) {
            info.put(name, value);
        }
    }
}
