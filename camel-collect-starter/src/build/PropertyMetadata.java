import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.internal.options.Defaults;
import java.io.File;
import java.io.IOException;

/** Run by the build: writes Spring Boot's configuration metadata from the component's Camel catalog. */
public final class PropertyMetadata {
    private static final String CATALOG = "/META-INF/io/github/camelcollect/collect.json";

    public static void main(String[] args) throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode options = json.readTree(CollectComponent.class.getResourceAsStream(CATALOG))
                .required("componentProperties");
        ObjectNode metadata = json.createObjectNode();
        metadata.putArray("groups").addObject().put("name", Defaults.PREFIX);
        ArrayNode properties = metadata.putArray("properties");
        ArrayNode hints = metadata.putArray("hints");
        for (String name : Defaults.names()) {
            JsonNode option = options.required(name);
            ObjectNode property = properties
                    .addObject()
                    .put("name", Defaults.property(name))
                    .put("type", type(option))
                    .put("description", option.required("description").asText());
            if (option.has("defaultValue")) {
                property.set("defaultValue", option.get("defaultValue"));
            }
            if (option.has("enum")) {
                ArrayNode values =
                        hints.addObject().put("name", Defaults.property(name)).putArray("values");
                option.get("enum").forEach(value -> values.addObject().set("value", value));
            }
        }
        properties
                .addObject()
                .put("name", Defaults.PREFIX + ".enabled")
                .put("type", Boolean.class.getName())
                .put("description", "Whether these properties are applied to the component.")
                .put("defaultValue", true);
        json.writerWithDefaultPrettyPrinter().writeValue(new File(args[0]), metadata);
    }

    /** Durations are in Camel's form and beans are given by name, so both are text to Spring. */
    private static String type(JsonNode option) {
        return switch (option.required("type").asText()) {
            case "integer" -> option.required("javaType").asText();
            case "boolean" -> Boolean.class.getName();
            default -> String.class.getName();
        };
    }
}
