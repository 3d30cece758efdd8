package io.github.camelcollect.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.internal.data.FieldPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** A set that comes back from storage has the property names of one that never left. */
class StoredSetViewTest {
    private final List<Object> result = Arrays.asList("a", 0, "0", "ok", "secret", null, Map.of("v", 1), null, null);
    private final List<Object> stored =
            Arrays.asList("7", "x", null, 1, "wires", true, List.of("b"), false, List.of(result));
    private final Object set = StoredSetView.restore(stored);

    @Test
    void bothJacksonsWriteIt() throws Exception {
        String expected =
                ("{'id':'7','collector':'x','key':null,'size':1,'completedBy':'wires','complete':true,'missing':['b'],"
                                + "'redelivered':false,'results':[{'source':'a','index':0,'path':'0','status':'ok','payload':'secret',"
                                + "'timestamp':null,'variables':{'v':1}}]}")
                        .replace('\'', '"');
        assertThat(new ObjectMapper().writeValueAsString(set)).isEqualTo(expected);
        assertThat(new JsonMapper().writeValueAsString(set)).isEqualTo(expected);
    }

    @Test
    void aWindowKeepsItsBounds() throws Exception {
        List<Object> window = new ArrayList<>(stored);
        window.addAll(List.of("2026-01-01T00:00:00Z", "2026-01-01T00:01:00Z"));
        Object restored = StoredSetView.restore(window);
        String bounds = "\"windowStart\":\"2026-01-01T00:00:00Z\",\"windowEnd\":\"2026-01-01T00:01:00Z\"";
        assertThat(new ObjectMapper().writeValueAsString(restored)).contains(bounds);
        assertThat(new JsonMapper().writeValueAsString(restored)).contains(bounds);
        assertThat(StoredSetView.flatten(restored)).isEqualTo(window);
    }

    @Test
    void pathsAndSimpleReadIt() throws Exception {
        assertThat(FieldPath.parse("results[0].payload").read(set)).isEqualTo("secret");
        try (DefaultCamelContext context = new DefaultCamelContext()) {
            context.start();
            Exchange exchange = new DefaultExchange(context);
            exchange.setVariable("collect", set);
            String simple = "${variable.collect.complete} ${variable.collect.results[0].payload}";
            assertThat(context.resolveLanguage("simple")
                            .createExpression(simple)
                            .evaluate(exchange, String.class))
                    .isEqualTo("true secret");
        }
    }

    @Test
    void itIsStoredAgainAsItWasAndPrintsNoPayload() {
        assertThat(StoredSetView.flatten(set)).isEqualTo(stored);
        assertThat(set.toString()).doesNotContain("secret");
    }
}
