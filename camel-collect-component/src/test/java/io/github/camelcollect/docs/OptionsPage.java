package io.github.camelcollect.docs;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes docs/options.md from the component's catalog JSON. */
final class OptionsPage {
    private static final String INTRODUCTION = """
            <!-- Generated from the Javadoc of the options. To rewrite it:
                 mvn -Dquick -pl camel-collect-component test -Dtest=OptionsPageTest -Ddocs.rewrite -->
            # Options

            The URI is `collect:name`. One route consumes a name, and its `from` carries the collector's options. Any number
            of routes send to it. Set on the component, an option of the `from` is the default for the collectors that use it.

            - A **path** is `body`, `body.a.b[0]`, `header.x`, `variable.x` or `exchangeProperty.x`.
            - An **expression** is a path, Simple (`${header.id}`) or `#bean`.
            - A **duration** is `500` (milliseconds), `5s` or `1m30s`.
            - Choices ignore case and dashes. Expressions are written as they are; a `discardUri` with `&` in it goes inside `RAW{…}`.
            - An option that the mode or shape does not use is refused at start-up.
            """;

    /** The catalog's groups, which come from each option's label, and their headings. */
    private static final List<Map.Entry<String, String>> GROUPS = List.of(
            Map.entry("consumer", "When a set is complete"),
            Map.entry("common", "On the `from` or on a send"),
            Map.entry("producer", "On a send"),
            Map.entry("shape", "What is sent"),
            Map.entry("failure", "Failures and timeouts"),
            Map.entry("parts", "Parts of a split"),
            Map.entry("storage", "Storage"),
            Map.entry("consumer (advanced)", "Limits and threads"));

    /** Camel gives these to every component, in words that change with its version. */
    private static final Set<String> CAMELS_OWN = new TreeSet<>(Set.of(
            "autowiredEnabled", "bridgeErrorHandler", "exceptionHandler", "exchangePattern", "lazyStartProducer"));

    private final JsonNode catalog;
    private final StringBuilder text = new StringBuilder(INTRODUCTION);

    OptionsPage(JsonNode catalog) {
        this.catalog = catalog;
        for (Map.Entry<String, String> group : GROUPS) {
            table(
                    group.getValue(),
                    "properties",
                    option -> option.getValue().path("group").asText().equals(group.getKey()));
        }
        table(
                "On the component only",
                "componentProperties",
                option -> !catalog.path("properties").has(option.getKey()));
        text.append("\n## Headers\n\n| Header | Meaning |\n|---|---|\n");
        own("headers").forEach(header -> row(code(header.getKey()), meaning(header.getValue())));
        text.append("\nCamel's common options are there too:\n")
                .append(codes(CAMELS_OWN.stream()))
                .append(".\n");
    }

    /** The entries of one part of the catalog that this component declares, less the name in the URI. */
    Stream<Map.Entry<String, JsonNode>> own(String part) {
        return catalog.path(part)
                .propertyStream()
                .filter(option -> !CAMELS_OWN.contains(option.getKey()))
                .filter(option -> !option.getValue().path("kind").asText().equals("path"));
    }

    String text() {
        return text.toString();
    }

    private void table(String heading, String part, Predicate<Map.Entry<String, JsonNode>> belongs) {
        text.append("\n## ").append(heading).append("\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n");
        own(part).filter(belongs).forEach(entry -> {
            JsonNode option = entry.getValue();
            String byDefault =
                    option.has("defaultValue") ? code(option.get("defaultValue").asText()) : "";
            row(code(entry.getKey()), values(option), byDefault, meaning(option));
        });
    }

    private void row(String... cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private static String values(JsonNode option) {
        String type = option.path("type").asText();
        return switch (type) {
            case "enum" -> codes(option.get("enum").valueStream().map(JsonNode::asText));
            case "string" -> "text";
            case "object" -> option.path("multiValue").asBoolean() ? "text" : code("#bean");
            default -> type;
        };
    }

    private static String meaning(JsonNode option) {
        return option.path("description")
                .asText()
                .replaceFirst(" This is a multi-value option.*", "")
                .replace("|", "\\|")
                .replaceAll("\\w+=\\w+", "`$0`");
    }

    private static String codes(Stream<String> words) {
        return words.map(OptionsPage::code).collect(Collectors.joining(", "));
    }

    private static String code(String word) {
        return "`" + word + "`";
    }
}
