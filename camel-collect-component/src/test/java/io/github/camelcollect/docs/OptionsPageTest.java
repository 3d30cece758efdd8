package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OptionsPageTest {
    private static OptionsPage page;

    /** Asks Camel for the catalog, as tools do, so that it must be where they look for it. */
    @BeforeAll
    static void readTheCatalog() throws IOException {
        try (Routes routes = new Routes()) {
            page = new OptionsPage(Cue.JSON.readTree(routes.context.getComponentParameterJsonSchema("collect")));
        }
    }

    @Test
    void thePageIsCurrent() throws IOException {
        Path file = Page.ROOT.resolve("docs/options.md");
        if (Boolean.getBoolean("docs.rewrite")) {
            Files.writeString(file, page.text());
        }
        assertThat(Files.readAllLines(file))
                .withFailMessage("docs/options.md is stale. Run this test with -Ddocs.rewrite.")
                .isEqualTo(page.text().lines().toList());
    }

    @Test
    void everyOptionIsDescribedAndOnThePage() {
        assertThat(page.own("properties")).isNotEmpty().allSatisfy(option -> {
            assertThat(option.getValue().path("description").asText()).isNotBlank();
            assertThat(page.text()).contains("\n| `" + option.getKey() + "` ");
        });
    }

    @Test
    void theOptionsOfTheGuideComeFirst() throws IOException {
        String guide = Files.readString(Page.ROOT.resolve("docs/guide.md"));

        assertThat(page.own("properties").map(Map.Entry::getKey))
                .filteredOn(name ->
                        Pattern.compile("[?&`]" + name + "=").matcher(guide).find())
                .as("the options in guide.md, which OptionsPage.OF_THE_GUIDE must list")
                .containsExactlyInAnyOrderElementsOf(OptionsPage.OF_THE_GUIDE);
    }
}
