package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupsAndJoinsTest {
    private static final String ORDERS = "[{'id':1,'o':'a'},{'id':2,'o':'b'},{'o':'none'}]".replace('\'', '"');
    private static final String PAYMENTS = "[{'id':1,'p':'x'},{'id':1,'p':'y'},{'id':3,'p':'z'}]".replace('\'', '"');

    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void rowsAreGroupedByTheirKeyInOrder() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .split(
                            r.body(),
                            Collect.groups("body.land").source("body.n").target("body"))
                    .to("collect:x")
                    .end()
                    .process(routes.out);
            r.from("collect:x?mode=count&count=3&combine=groups&keyBy=body.land&source=body.n&target=body")
                    .process(routes.out);
        });
        routes.send(
                "direct:in",
                List.of(Map.of("land", "SE", "n", 1), Map.of("land", "NO", "n", 2), Map.of("land", "SE", "n", 3)));

        assertThat(routes.out.nextBody()).hasToString("{SE=[1, 3], NO=[2]}");
        assertThat(routes.out.nextBody()).hasToString("{SE=[1, 3], NO=[2]}");
    }

    @Test
    void oneOrderWithManyPaymentsIsGroupedByWire() throws Exception {
        routes.start(r -> {
            r.from("direct:order").routeId("order").to("collect:x");
            r.from("direct:payment").routeId("payments").to("collect:x");
            r.from(Collect.from("x").count(4).groups("wire")).process(routes.out);
        });
        routes.send("direct:payment", 5);
        routes.send("direct:order", "tea");
        routes.send("direct:payment", 6);
        routes.send("collect:x", "stray");

        assertThat(routes.out.nextBody())
                .isEqualTo(Map.of("payments", List.of(5, 6), "order", List.of("tea"), "", List.of("stray")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEMI      | [{id=1, o=a}]
            UNMATCHED | [{id=2, o=b}, {o=none}, {id=3, p=z}]
            """)
    void joinsThatGiveRecordsAsTheyAre(Collect.Join join, String expected) throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .multicast(Collect.keyMatch("id").join(join))
                    .to("direct:orders", "direct:payments")
                    .end()
                    .process(routes.out);
            r.from("direct:orders").setBody(r.constant(ORDERS)).to("collect:x");
            r.from("direct:payments").setBody(r.constant(PAYMENTS)).to("collect:x");
            r.from(Collect.from("x").keyMatch("id").join(join)).process(routes.out);
        });
        routes.send("direct:in", null);

        assertThat(routes.out.nextBody()).hasToString(expected);
        assertThat(routes.out.nextBody()).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"c":1},{"c":2}] | ''         | [{s=S, c=1}, {s=S, c=2}, {s=M, c=1}, {s=M, c=2}]
            []                | ''         | []
            [{"c":1},{"c":2}] | &maxRows=3 | Raise maxRows
            """)
    void aCrossJoinNeedsNoKey(String colours, String more, String expected) throws Exception {
        routes.start(r -> {
            r.onException(CombineException.class)
                    .handled(true)
                    .setBody(r.exceptionMessage())
                    .process(routes.out);
            r.from("direct:in").to("collect:x").setBody(r.constant(colours)).to("collect:x");
            r.from("collect:x?combine=keyMatch&join=cross" + more).process(routes.out);
        });
        routes.send("direct:in", "[{\"s\":\"S\"},{\"s\":\"M\"}]");

        assertThat(routes.out.nextBody().toString()).endsWith(expected + (more.isEmpty() ? "" : "."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | combine=keyMatch&join=cross&matchOn=id              | Remove matchOn
            ?matchOn=id | combine=keyMatch&join=cross                         | not used by join=cross
            ''          | combine=keyMatch&join=semi&matchOn=id&onClash=fail  | merges none
            ''          | combine=keyMatch&join=unmatched&matchOn=id&deep=true | merges none
            ''          | combine=groups&join=semi                            | join is not used
            """)
    void optionsThatMakeNoSenseAreRefused(String send, String from, String fix) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:in").to("collect:x" + send);
                    r.from("collect:x?" + from).process(routes.out);
                }))
                .hasMessageContaining(fix);
    }
}
