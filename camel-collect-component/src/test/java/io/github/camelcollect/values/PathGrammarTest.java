package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A path means what it looks like, or is refused with the spelling that works. */
class PathGrammarTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            failedWhen=header.status>=400               | ${header.status} >= 400
            failedWhen=header.status >= 400             | ${header.status} >= 400
            failedWhen=header.status=error              | ${header.status} == 'error'
            completionPredicate=body.a.b!=0             | ${body[a][b]} != 0
            completionPredicate=body>5                  | ${body} > 5
            failedWhen=header.status contains error     | write it in Simple
            failedWhen=header.a or header.b             | write it in Simple
            failedWhen=${header.status>=400}            | ${header.status} >= 400
            failedWhen=${header.status >= 400}          | ${header.status} >= 400
            failedWhen=${header.status}>=400            | failedWhen
            failedWhen=${header.status} >=400           | failedWhen
            source=body.a,body.b                        | one path, not a list
            target=header.a,header.b                    | one path, not a list
            timeout=header.a,header.b                   | one path, not a list
            source=body.a body.b                        | not a plain name
            source=body.items.size()                    | ['size()']
            source=body.price*2                         | ['price*2']
            correlate=body.a;body.b                     | not a plain name
            correlate=body.${header.field}              | not a plain name
            combine=keyMatch&matchOn=id=orderId         | give each send its own matchOn
            """)
    void whatIsNoPathIsRefused(String options, String fix) {
        assertThatThrownBy(
                        () -> routes.start(r -> r.from("collect:x?" + options).process(routes.out)))
                .hasMessageContaining(fix);
    }

    @ParameterizedTest
    @ValueSource(strings = {"source=body.a,body.b", "each=body.a,body.b", "matchOn=a;b", "correlate=header.a==1"})
    void soItIsOnASend(String option) {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:in").to("collect:x?" + option);
                    r.from("collect:x?mode=count&count=2&combine=keyMatch&matchOn=id")
                            .process(routes.out);
                }))
                .hasMessageContaining("Option " + option.substring(0, option.indexOf('=')));
    }

    @Test
    void soItIsInAStrategy() {
        assertThatThrownBy(() -> routes.start(r -> r.from("direct:in")
                        .multicast(Collect.array().failedWhen("header.status>=400"))
                        .to("log:a", "log:b")))
                .hasStackTraceContaining("${header.status} >= 400");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            body.first name    | first name
            body.größe         | größe
            body.@id           | @id
            body.dc:title      | dc:title
            body['km/h']       | km/h
            body['a>=b']       | a>=b
            header.X-Order_Id  | X-Order_Id
            header.kafka.KEY   | kafka.KEY
            header['a/b']      | a/b
            """)
    void aNameIsFoundAsItIsOrInQuotes(String path, String name) throws Exception {
        routes.start(r ->
                r.from(Collect.from("x").count(1).source(path).target("body")).process(routes.out));
        routes.send("collect:x", Map.of(name, 7), name, 7);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(7));
    }

    @Test
    void aHeaderThatIsNullIsThere() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&source=header.n&target=body")
                .process(routes.out));
        routes.send("collect:x", "a", "n", null);
        routes.send("collect:x", "b", "n", 1);
        assertThat(routes.out.nextBody()).isEqualTo(Arrays.asList(null, 1));
    }

    @Test
    void theFirstColumnIsFoundBehindAByteOrderMark() throws Exception {
        routes.start(
                r -> r.from("collect:x?mode=count&count=1&correlate=body.id").process(routes.out));
        routes.send("collect:x", Map.of("\uFEFFid", "42"));
        assertThat(routes.out.nextSet().getKey()).isEqualTo("42");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=auto", "mode=count&count=2", "mode=count&count=2&dataSource=#db"})
    void aPathStepsIntoTheEntriesOfASplitMap(String mode) throws Exception {
        routes.withDatabase().start(r -> {
            r.from("direct:in").split(r.body()).to("collect:x");
            r.from("collect:x?combine=object&keyBy=body.key&source=body.value.n&target=body&" + mode)
                    .process(routes.out);
        });
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("a", Map.of("n", 1));
        map.put("value", Map.of("n", 2));
        routes.send("direct:in", map);
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 1, "value", 2));
    }
}
