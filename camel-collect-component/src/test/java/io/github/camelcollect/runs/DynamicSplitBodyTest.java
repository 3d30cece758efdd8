package io.github.camelcollect.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A collector that only a dynamic step leads to hears of a split from its first part. */
class DynamicSplitBodyTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void theRestOfTheBodyIsThatOfTheMessageThatWasSplit() throws Exception {
        routes.start(r -> {
            r.from("direct:start").split(r.simple("${body[items]}")).toD("${header.to}");
            r.from("direct:item").to("collect:x");
            r.from("collect:x?mode=auto&source=body.n&target=body.items").process(routes.out);
        });

        routes.send(
                "direct:start", Map.of("id", 7, "items", List.of(Map.of("n", 1), Map.of("n", 2))), "to", "direct:item");

        assertThat(routes.out.nextBody()).isEqualTo(Map.of("id", 7, "items", List.of(1, 2)));
    }
}
