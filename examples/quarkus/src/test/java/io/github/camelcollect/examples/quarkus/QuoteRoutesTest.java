package io.github.camelcollect.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectComponent;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.Test;

@QuarkusTest
class QuoteRoutesTest {
    @Inject
    CamelContext context;

    @Test
    void theQuoteGoesOutWithoutTheBranchThatFailed() {
        await().untilAsserted(
                        () -> assertThat(context.getVariable("lastQuote")).isEqualTo(Map.of("price", 12, "stock", 3)));
    }

    @Test
    void propertiesAreDefaults() {
        assertThat(context.getComponent("collect", CollectComponent.class)
                        .getConfiguration()
                        .toMap()
                        .get("timeout"))
                .isEqualTo("30s");
    }
}
