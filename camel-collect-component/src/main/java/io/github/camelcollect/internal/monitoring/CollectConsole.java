package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.spi.annotations.DevConsole;
import org.apache.camel.support.console.AbstractDevConsole;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.jspecify.annotations.Nullable;

/** The collectors in Camel's developer console. It only reads, as any link that is followed can call it. */
@DevConsole(name = "collect", displayName = "Collect", description = CollectConsole.DESCRIPTION)
public final class CollectConsole extends AbstractDevConsole {
    static final String DESCRIPTION = "Collectors, their wires, and what their open sets wait for";

    public CollectConsole() {
        super("camel", "collect", "Collect", DESCRIPTION);
    }

    @Override
    protected String doCallText(Map<String, Object> options) {
        return answer(
                () -> wantsDiagram(options)
                        ? operations().diagram()
                        : ask(options).stream().map(TextReport::of).collect(Collectors.joining("\n")),
                error -> error + "\n");
    }

    @Override
    protected Map<String, Object> doCallJson(Map<String, Object> options) {
        Object content = answer(
                () -> wantsDiagram(options)
                        ? Map.of("diagram", operations().diagram())
                        : Map.of("collectors", ask(options)),
                error -> Map.of("error", error));
        // Camel's callers cast every level to its own JSON types.
        return Jsoner.deserialize(Json.write(content), new JsonObject());
    }

    private List<CollectorReport> ask(Map<String, Object> options) {

        String only = text(options, "collector");
        Stream<String> names = only == null
                ? Monitoring.collectorsOf(getCamelContext()).map(collector -> collector.name())
                : Stream.of(only);
        return names.map(name -> CollectorReport.of(
                        operations(), name, text(options, "key"), number(options, "offset"), number(options, "limit")))
                .toList();
    }

    private Operations operations() {
        return Operations.of(getCamelContext());
    }

    private static <T> T answer(Supplier<T> work, Function<String, T> refusal) {
        try {
            return work.get();
        } catch (IllegalArgumentException | NoSuchElementException | CollectException e) {
            return refusal.apply(String.valueOf(e.getMessage()));
        }
    }

    private static boolean wantsDiagram(Map<String, Object> options) {
        return Boolean.parseBoolean(text(options, "diagram"));
    }

    private static @Nullable Integer number(Map<String, Object> options, String name) {
        String text = text(options, name);
        try {
            return text == null ? null : Integer.valueOf(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    name + "=" + LogText.printable(String.valueOf(text)) + " is not valid. Use a whole number.", e);
        }
    }

    private static @Nullable String text(Map<String, Object> options, String name) {
        return Objects.toString(options.get(name), null);
    }
}
