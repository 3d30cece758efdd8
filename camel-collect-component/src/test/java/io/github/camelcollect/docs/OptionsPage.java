package io.github.camelcollect.docs;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes docs/options.md from the component's catalog JSON. */
final class OptionsPage {
    private static final String INTRODUCTION = """
            <!-- Generated from the Javadoc of the options. To rewrite it:
                 mvn -Dquick -pl camel-collect-component test -Dtest=OptionsPageTest -Ddocs.rewrite -->
            # Options

            A collector's options go on its `from`, unless they are marked for a send. Set on the component, an option is the default for the
            collectors that use it. [Paths and expressions](fan-in.md#paths-and-expressions) are written as they are, and durations as `500`
            (milliseconds), `5s` or `1m30s`. Choices ignore case and dashes. A `discardUri` with `&` in it goes inside `RAW{…}`.
            """;

    /** The options that the guide uses, in the order in which a newcomer meets them. They are listed first. */
    static final List<String> OF_THE_GUIDE = List.of("""
            mode correlate wire count window timeout eventTime each combine source target parseJson optional onFail requireAll onTimeout
            bisect discardUri await acknowledge dataSource messageId""".split("\\s+"));

    /** The options that exist for flows that come from Node-RED. They are listed last. */
    private static final List<String> OF_NODE_RED = List.of(
            "addTimestamp",
            "countTarget",
            "includeChange",
            "joinerBytes",
            "match",
            "parts",
            "partInclude",
            "partPath",
            "reverse");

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
        table("Those of the guide", named(OF_THE_GUIDE));
        for (Map.Entry<String, String> group : GROUPS) {
            table(
                    group.getValue(),
                    own("properties")
                            .filter(option ->
                                    option.getValue().path("group").asText().equals(group.getKey()))
                            .filter(option ->
                                    !OF_THE_GUIDE.contains(option.getKey()) && !OF_NODE_RED.contains(option.getKey())));
        }
        table(
                "On the component only",
                own("componentProperties")
                        .filter(option -> !catalog.path("properties").has(option.getKey())));
        table("For flows from Node-RED", named(OF_NODE_RED));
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

    private Stream<Map.Entry<String, JsonNode>> named(List<String> names) {
        return names.stream()
                .map(name -> Map.entry(name, catalog.path("properties").required(name)));
    }

    private void table(String heading, Stream<Map.Entry<String, JsonNode>> options) {
        text.append("\n## ")
                .append(heading)
                .append("\n\n| Option | Values, default in bold | Meaning |\n|---|---|---|\n");
        options.forEach(entry -> {
            JsonNode option = entry.getValue();
            String place = option.path("group").asText().equals("producer") ? " (send)" : "";
            // The catalog has dataSource as text, so that it takes the word none.
            String values = entry.getKey().equals("dataSource") ? codes(Stream.of("#bean", "none")) : values(option);
            row(code(entry.getKey()) + place, values, meaning(option));
        });
    }

    private void row(String... cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private static String values(JsonNode option) {
        String type = option.path("type").asText();
        String byDefault = option.path("defaultValue").asText();
        UnaryOperator<String> marked = value -> value.equals(byDefault) ? "**" + code(value) + "**" : code(value);
        if (type.equals("enum")) {
            return option.get("enum")
                    .valueStream()
                    .map(JsonNode::asText)
                    .map(marked)
                    .collect(Collectors.joining(", "));
        }
        if (!byDefault.isEmpty()) {
            return marked.apply(byDefault);
        }
        return switch (type) {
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
