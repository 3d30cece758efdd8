package io.github.camelcollect.internal.options;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.combine.reduce.JsonataExpression;
import io.github.camelcollect.internal.combine.reduce.ReduceShape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.message.CamelConverter;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.camel.component.jsonata.JsonataFrameBinding;
import org.apache.camel.support.ResourceHelper;
import org.jspecify.annotations.Nullable;

/** Reads the options of {@code combine=reduce}. */
final class Reductions {
    private static final String RESOURCE = "resource:";

    private Reductions() {}

    static ReduceShape read(Options options) {
        JsonataExpression step = expression(options, "reduce");
        if (step == null) {
            throw Options.missing("reduce", "combine=reduce", "$A + payload");
        }
        return new ReduceShape(
                step,
                json(options, "initial"),
                expression(options, "fixup"),
                options.flag("reverse", false),
                functions(options),
                options.duration("reduceTimeout", Duration.ofSeconds(10)),
                CamelConverter.of(options.context()));
    }

    static @Nullable JsonataExpression expression(Options options, String name) {
        String text = options.text(name);
        if (text == null || (text.isBlank() && name.equals("fixup"))) {
            return null;
        }
        try {
            return JsonataExpression.parse(load(options, text));
        } catch (IOException e) {
            throw options.invalid(name, "The resource cannot be read: " + e.getMessage());
        } catch (IllegalArgumentException e) {
            throw options.invalid(name, String.valueOf(e.getMessage()));
        }
    }

    private static String load(Options options, String text) throws IOException {
        if (!text.strip().startsWith(RESOURCE)) {
            return Bytes.withoutMark(text);
        }
        String uri = text.strip().substring(RESOURCE.length());
        try (InputStream in = ResourceHelper.resolveMandatoryResourceAsInputStream(options.context(), uri)) {
            return Bytes.decode(in.readAllBytes());
        }
    }

    static @Nullable Object json(Options options, String name) {
        Object value = options.value(name);
        if (value == null) {
            throw Options.missing(name, "combine=reduce", "0");
        }
        try {
            return value instanceof String json
                    ? Json.parse(json)
                    : Values.writable(value, CamelConverter.of(options.context()));
        } catch (CollectException e) {
            throw options.invalid(name, e.getMessage() + " Use JSON, such as 0, [], {} or \"text\" in quotes.");
        }
    }

    private static Consumer<Jsonata.Frame> functions(Options options) {
        if (options.value("frameBinding") == null) {
            return frame -> {};
        }
        try {
            return Objects.requireNonNull(options.bean("frameBinding", JsonataFrameBinding.class))::bindToFrame;
        } catch (NoClassDefFoundError e) {
            throw options.invalid("frameBinding", "Add org.apache.camel:camel-jsonata to the class path.");
        }
    }
}
