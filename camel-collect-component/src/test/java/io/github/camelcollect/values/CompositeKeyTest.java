package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompositeKeyTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(strings = {"header.tenant,body.id", "header.tenant, ${body[id]}", "#tenant,body['id']"})
    void messagesMeetWhenEveryFieldDoes(String correlate) throws Exception {
        routes.start(r -> {
            routes.context.getRegistry().bind("tenant", r.header("tenant"));
            r.from("direct:order").to("collect:x");
            r.from("direct:payment").to(Collect.to("x").correlate("body.by,header.order"));
            r.from("collect:x?correlate=" + correlate).process(routes.out);
        });
        routes.send("direct:order", Map.of("id", 7), "tenant", "acme");
        routes.send("direct:payment", Map.of("by", "other"), "order", 7);
        routes.send("direct:payment", Map.of("by", "acme"), "order", "7");

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getBody()).isEqualTo(List.of(Map.of("id", 7), Map.of("by", "acme")));
        assertThat(Sink.setOf(out).getKey()).isEqualTo("acme,7");
    }

    @Test
    void noTwoTuplesGiveOneKey() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&correlate=body[0],body[1],body[2]")
                .process(routes.out));
        List<String> fields = List.of("a", ",", "\\", "a,", ",a", "\\,", ",\\", "\\\\");
        Set<String> keys = new HashSet<>();
        for (String a : fields) {
            for (String b : fields) {
                for (String c : fields) {
                    routes.send("collect:x", List.of(a, b, c));
                    keys.add(routes.out.nextSet().getKey());
                }
            }
        }

        assertThat(keys).hasSize(8 * 8 * 8);
    }

    @Test
    void sendsWhoseKeysDifferInLengthAreRefused() {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:a").to("collect:x?correlate=header.id");
                    r.from("direct:b").to("collect:x?correlate=header.tenant,header.id");
                    r.from("collect:x").process(routes.out);
                }))
                .hasMessageContaining("different numbers of fields");
    }

    @Test
    void eachFieldIsRequired() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&correlate=header.tenant,body.id")
                .process(routes.out));

        assertThat(routes.trySend("collect:x", Map.of("id", 7)).getException())
                .hasMessageContaining("field header.tenant");
        assertThat(routes.trySend("collect:x", Map.of("id", ""), "tenant", "a").getException())
                .hasMessageContaining("field body.id");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"body['a,b'] | 1", "${body[a]},${body[none]} | 2,"})
    void aCommaInANameOrInSimpleTextMakesNoSecondField(String correlate, String key) throws Exception {
        routes.start(r ->
                r.from("collect:x?mode=count&count=1&correlate=" + correlate).process(routes.out));
        routes.send("collect:x", Map.of("a,b", 1, "a", 2));

        assertThat(routes.out.nextSet().getKey()).isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | header.tenant,id      | It is a constant
            ''                  | header.tenant,        | It is a constant
            ?correlate=header.a | header.tenant,body.id | as many
            """)
    void aKeyThatCannotBeRightIsRefused(String send, String from, String fix) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:in").to("collect:x" + send);
                    r.from("collect:x?correlate=" + from).process(routes.out);
                }))
                .hasMessageContaining(fix);
    }
}
