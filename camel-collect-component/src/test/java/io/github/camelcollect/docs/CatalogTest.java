package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.DefaultCamelCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Camel's catalog, and so the IDE plugins and the validator, make of the jar. */
class CatalogTest {
    private static final Pattern URI_IN_DOCS = Pattern.compile("[\"`](collect:\\w+\\?[^\"`]+)[\"`]");

    private final CamelCatalog catalog = new DefaultCamelCatalog();

    @BeforeEach
    void discoverTheJar() throws IOException {
        Properties jar = new Properties();
        Properties service = new Properties();
        Path services = Path.of("target/classes/META-INF/services/org/apache/camel");
        jar.load(new StringReader(Files.readString(services.resolve("component.properties"))));
        service.load(
                new StringReader(Files.readString(services.resolve("component/" + jar.getProperty("components")))));
        String type = service.getProperty("class");
        Path schema = Path.of("target/classes/META-INF", type.replace('.', '/')).resolveSibling("collect.json");
        catalog.addComponent(jar.getProperty("components"), type, Files.readString(schema));
        assertThat(catalog.validateEndpointProperties("collect:x").getUnknownComponent())
                .isNull();
    }

    @Test
    void everyUriInTheDocsIsValid() throws IOException {
        List<String> uris = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Page.ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(Page.ROOT.resolve("README.md")), docs)
                    .toList()) {
                // The catalog does not fill placeholders in, so it is given their defaults.
                String text = Files.readString(page).replaceAll("\\{\\{[\\w.]+:([^}]*)}}", "$1");
                URI_IN_DOCS
                        .matcher(text)
                        .results()
                        .forEach(uri -> uris.add(uri.group(1).replace("&amp;", "&")));
            }
        }

        assertThat(uris)
                .hasSizeGreaterThan(30)
                .allSatisfy(uri -> assertThat(
                                catalog.validateEndpointProperties(uri).summaryErrorMessage(false))
                        .as(uri)
                        .isNull());
    }

    @Test
    void beansAndNumberedMatchesAreValid() {
        assertThat(List.of(
                        "collect:x?combine=#zip",
                        "collect:x?dataSource=#db",
                        "collect:x?dataSource=none",
                        "collect:x?combine=keyMatch&match[0].lists=a.rows,b.rows&match[0].on=id"))
                .allMatch(uri -> catalog.validateEndpointProperties(uri).isSuccess());
    }

    @Test
    void typosAreFlagged() {
        assertThat(catalog.validateEndpointProperties("collect:x?combine=mreged")
                        .getInvalidEnum())
                .containsKey("combine");
        assertThat(catalog.validateEndpointProperties("collect:x?matchOm=id").getUnknown())
                .containsExactly("matchOm");
    }
}
