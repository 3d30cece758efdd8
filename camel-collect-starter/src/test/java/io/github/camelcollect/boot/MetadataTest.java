package io.github.camelcollect.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.CollectComponent;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.camel.util.StringHelper;
import org.junit.jupiter.api.Test;

class MetadataTest {
    /** These belong to one endpoint, one send or Camel itself, and make no sense as defaults. */
    private static final Set<String> NO_DEFAULTS = Set.of(
            "name",
            "each",
            "match",
            "wire",
            "optional",
            "sticky",
            "await",
            "reply",
            "action",
            "bridgeErrorHandler",
            "exceptionHandler",
            "exchangePattern",
            "lazyStartProducer");

    private final ObjectMapper json = new ObjectMapper();

    @Test
    void eachOptionOfTheEndpointIsAPropertyWithItsDescriptionAndDefault() throws IOException {
        JsonNode metadata = json.readTree(new File("target/classes/META-INF/spring-configuration-metadata.json"));
        Map<String, String> properties = new HashMap<>();
        metadata.get("properties")
                .forEach(property -> properties.put(property.get("name").asText(), told(property)));

        Map<String, String> options = new HashMap<>();
        json
                .readTree(CollectComponent.class.getResourceAsStream("/META-INF/io/github/camelcollect/collect.json"))
                .get("properties")
                .properties()
                .stream()
                .filter(option -> !NO_DEFAULTS.contains(option.getKey()))
                .forEach(option -> options.put(
                        "camel.component.collect." + StringHelper.camelCaseToDash(option.getKey()),
                        told(option.getValue())));

        assertThat(properties)
                .containsAllEntriesOf(options)
                .containsKeys(
                        "camel.component.collect.enabled",
                        "camel.component.collect.autowired-enabled",
                        "camel.component.collect.clock");
        assertThat(properties.get("camel.component.collect.mode"))
                .startsWith("When a set is complete.")
                .endsWith("[slots]");
        assertThat(metadata.get("hints").findValuesAsText("value")).contains("propertyChange", "partial");
    }

    private static String told(JsonNode option) {
        return option.get("description").asText() + " ["
                + option.path("defaultValue").asText() + "]";
    }
}
