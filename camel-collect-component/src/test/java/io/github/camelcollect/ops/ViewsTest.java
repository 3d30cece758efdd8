package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.console.DevConsole;
import org.apache.camel.console.DevConsole.MediaType;
import org.apache.camel.console.DevConsoleRegistry;
import org.apache.camel.util.json.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ViewsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void theConsoleShowsTextAndJson() throws Exception {
        routes.context.setDevConsole(true);
        Orders.start(routes, "&timeout=1m");
        Orders.pay(routes, 42);
        routes.advance(Duration.ofSeconds(10));
        Orders.pack(routes, "two\nlines");
        DevConsole console = DevConsoleRegistry.get(routes.context).resolveById("collect");

        assertThat((String) console.call(MediaType.TEXT))
                .contains("collect:order\n", "Wire: paid, fed by payments\n", "'two lines'")
                .contains("'42'  1/2  age 10s  due in 50s  missing packed\n")
                .doesNotContain(Orders.BODY);
        assertThat(((JsonObject) console.call(MediaType.JSON, Map.of("collector", "order", "key", "42"))).toJson())
                .contains("\"total\":1", "\"missing\":[\"packed\"]")
                .doesNotContain("lines", Orders.BODY);
        assertThat((String) console.call(MediaType.TEXT, Map.of("offset", "1", "limit", "1")))
                .contains("Open: 2 (1 shown)", "'two lines'");
        assertThat((String) console.call(MediaType.TEXT, Map.of("limit", "all")))
                .contains("limit=all is not valid");
        assertThat(((JsonObject) console.call(MediaType.JSON, Map.of("collector", "x"))).getString("error"))
                .contains("no collector 'x'");
        assertThat((String) console.call(MediaType.TEXT, Map.of("diagram", "true")))
                .startsWith("flowchart LR");
    }

    @Test
    void theDiagramChainsCollectorsAndDotsWhatIsAwaited() throws Exception {
        routes.start(builder -> {
            builder.from("direct:a").routeId("shop").to("collect:order?wire=paid");
            builder.from("direct:b").routeId("store").to("collect:order?wire=gift&optional=true");
            builder.from("collect:order?correlate=body").routeId("ship").to("collect:van");
            builder.from("collect:van?mode=count&count=9").process(routes.out);
        });
        routes.send("direct:a", 42);

        assertThat(Operations.of(routes.context).diagram()).isEqualTo("""
                flowchart LR
                    n1[["order<br>slots, key<br>1 open, 0 ended, 0 discarded<br>oldest 42 at 1/2"]]
                    n2[["van<br>count, shared<br>0 open, 0 ended, 0 discarded"]]
                    n3["paid"]
                    n4(["shop"])
                    n4 --> n3
                    n3 --> n1
                    n7["gift<br>optional"]
                    n8(["store"])
                    n8 --> n7
                    n7 -.-> n1
                    n11["ship"]
                    n1 --> n11
                    n11 --> n2
                """);
    }

    @Test
    void namesAndKeysStayTextInTheDiagram() throws Exception {
        routes.start(builder -> {
            builder.from("direct:paid").routeId("direction TB").to("collect:order?wire=_a_");
            builder.from("direct:packed").to("collect:order?wire=b");
            builder.from("collect:order?correlate=header.id").process(routes.out);
        });
        Orders.pay(routes, "\"]<b>\n%%#1;é");

        assertThat(Operations.of(routes.context).diagram())
                .contains("\"direction#32;TB\"", "\"#95;a#95;\"")
                .contains("oldest #34;#93;#60;b#62;#32;#37;#37;#35;1#59;é at");
    }
}
