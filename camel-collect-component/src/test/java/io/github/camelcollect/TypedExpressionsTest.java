package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.internal.data.Json;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSONata as it is typed for Node-RED, wherever a route can hold it. Each fold gets the payloads 3 and 4. */
class TypedExpressionsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    record Fold(String reduce, String initial, String expected) {
        String uri() {
            return "collect:x?mode=count&reduce=" + reduce + "&initial=" + initial + "&count=2";
        }
    }

    static Stream<Fold> folds() {
        return Stream.of(
                new Fold("$A + payload", "0", "7"),
                new Fold("$A+payload", "0", "7"),
                new Fold("$merge([$A, {$string(payload): true}])", "{}", "{\"3\":true,\"4\":true}"),
                new Fold("$A & payload", "\"\"", "\"34\""),
                new Fold("$A&payload&','", "\"&\"", "\"&3,4,\""),
                new Fold("$A & \"&x=\" & payload", "\"\"", "\"&x=3&x=4\""),
                new Fold("$A + payload % 2", "0", "1"),
                new Fold("$A + payload%10", "0", "7"),
                new Fold("payload = 3 ? $A + 1 : $A * 10", "0", "10"),
                new Fold("$A & '#' & (payload >= 4 ? \"it's\" : 'a b')", "\"\"", "\"#a b#it's\""),
                new Fold("{\"a\": {\"b\": payload}}", "{\"a\":{}}", "{\"a\":{\"b\":4}}"));
    }

    private void check(Fold fold) throws Exception {
        routes.send("collect:x", 3);
        routes.send("collect:x", 4);
        assertThat(Json.write(routes.out.nextBody())).isEqualTo(fold.expected());
    }

    private void startYaml(String from) throws Exception {
        routes.context.getRegistry().bind("out", routes.out);
        routes.startYaml("- from:\n" + (from + "steps:\n  - process:\n      ref: out\n").indent(4));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @ParameterizedTest
    @MethodSource("folds")
    void inAJavaUri(Fold fold) throws Exception {
        routes.start(r -> r.from(fold.uri()).process(routes.out));
        check(fold);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void inAYamlUri(Fold fold) throws Exception {
        startYaml("uri: " + quoted(fold.uri()) + "\n");
        check(fold);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void inYamlParameters(Fold fold) throws Exception {
        startYaml("uri: collect:x\nparameters:\n  mode: count\n  reduce: " + quoted(fold.reduce()) + "\n  initial: "
                + quoted(fold.initial()) + "\n  count: 2\n");
        check(fold);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void inProperties(Fold fold) throws Exception {
        Properties properties = new Properties();
        properties.put("step", fold.reduce());
        properties.put("start", fold.initial());
        routes.context.getPropertiesComponent().setInitialProperties(properties);
        // Camel would look for a placeholder inside a value that has two closing braces.
        String end = fold.reduce().contains("}}") ? "?nested=false}}" : "}}";
        routes.start(
                r -> r.from(new Fold("{{step" + end, "{{start" + end, "").uri()).process(routes.out));
        check(fold);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void inRaw(Fold fold) throws Exception {
        routes.start(r -> r.from(new Fold("RAW(" + fold.reduce() + ")", "RAW(" + fold.initial() + ")", "").uri())
                .process(routes.out));
        check(fold);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "reduce=$A + payload&initial=0 | 7",
                "reduce=$A+payload%2&initial=0 | 1",
                "reduce=RAW($A + payload % 2)&initial=0&target=body.a[0] | {\"a\":[1]}",
                "reduce=$A & payload&initial=\"\" | \"34\"",
                "combine=string&joiner=, | \"3,4\"",
                "combine=string&joiner=+ | \"3+4\"",
                "combine=string&joiner=\\n | \"3\\n4\"",
                "correlate=${headers.size}&discardUri=direct:discards | [3,4]"
            })
    void besideAnOptionalPlaceholderThatIsUnset(String options, String expected) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&timeout={{?unset}}&" + options + "&count=2")
                .process(routes.out));
        check(new Fold("", "", expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\n", "\\r\\n", "\\n---\\n", "\\n- ", ",\\n", ", ", " ", "+", "%"})
    void aJoinerInYamlIsWhatYamlMakesOfIt(String joiner) throws Exception {
        startYaml("uri: collect:x\nparameters:\n  combine: string\n  joiner: \"" + joiner
                + "\"\n  mode: count\n  count: 2\n");
        check(new Fold("", "", "\"3" + joiner + "4\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ", ", " "})
    void aJoinerAtTheEndKeepsItsBlanks(String joiner) throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("between", joiner);
        routes.start(r -> {
            r.from("collect:x?mode=count&count=2&combine=string&joiner=" + joiner)
                    .process(routes.out);
            r.from("collect:y?mode=count&count=2&combine=string&joiner={{between}}")
                    .process(routes.out);
        });
        check(new Fold("", "", Json.write("3" + joiner + "4")));
        routes.send("collect:y", 5);
        routes.send("collect:y", 6);
        assertThat(routes.out.nextBody()).isEqualTo("5" + joiner + "6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"collect:x?mode=count&count={{two}}&", "{{base}}?", "{{base}}?timeout={{?unset}}&"})
    void anEscapeAtTheEndOutlastsAPlaceholder(String start) throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("two", "2");
        routes.context.getPropertiesComponent().addInitialProperty("base", "collect:x?mode=count&count=2");
        routes.start(r -> r.from(start + "combine=string&joiner=\\n").process(routes.out));
        check(new Fold("", "", "\"3\\n4\""));
    }

    @Test
    void theLinesOfATextBlockAreNoPartOfAJoiner() throws Exception {
        routes.start(r -> r.from("""
                        collect:x?combine=string
                        &joiner=,
                        &mode=count&count=2
                        """).process(routes.out));
        check(new Fold("", "", "\"3,4\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"body.v[0]", "body.first name"})
    void aDynamicSendKeepsItsOptions(String source) throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .toD("collect:${header.name}?source=" + source)
                    .recipientList(r.simple("collect:${header.name}?source=" + source));
            r.from("collect:x?mode=count&count=2").process(routes.out);
        });
        routes.send("direct:in", Map.of("v", List.of(7), "first name", 7), "name", "x");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(7, 7));
    }

    @Test
    void aSendKeepsItsOptionsBesideAnOptionalPlaceholder() throws Exception {
        routes.start(r -> {
            r.from("direct:in").to("collect:x?source=body.v[0]&optional={{?unset}}");
            r.from("collect:x").process(routes.out);
        });
        routes.send("direct:in", Map.of("v", List.of(7)));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\t", "&", "%&%", "\t&", "}}"})
    void aJoinerMayBeAnyTextAndComeLast(String joiner) throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("two", "2");
        RouteBuilder.addRoutes(
                routes.context,
                r -> r.from("collect:y?mode=count&count={{two}}&combine=string&joiner=" + joiner)
                        .process(routes.out));
        routes.component().getConfiguration().setMode("count");
        startYaml("uri: collect:x\nparameters:\n  count: 2\n  combine: string\n  joiner: " + Json.write(joiner) + "\n");

        check(new Fold("", "", Json.write("3" + joiner + "4")));
        routes.send("collect:y", 5);
        routes.send("collect:y", 6);
        assertThat(routes.out.nextBody()).isEqualTo("5" + joiner + "6");
    }

    static Stream<Fold> awkwardFolds() {
        return Stream.of(
                new Fold("payload > 3\nand\n$A\n= false\n", "false", "true"),
                new Fold("$map([payload], function($v){{\"n\": $v}})", "0", "{\"n\":4}"),
                new Fold("$map([payload], function($v) {{\"n\": {\"m\": $v}}})", "0", "{\"n\":{\"m\":4}}"),
                new Fold("$map([payload], function($v){{\"n\": $v * {{two}} } })", "0", "{\"n\":8}"),
                new Fold("$A & payload % 2", "\"\"", "\"10\""),
                new Fold("$A\t+\r\n\tpayload", "0", "7"));
    }

    @ParameterizedTest
    @MethodSource("awkwardFolds")
    void whatCamelWouldMisreadInYaml(Fold fold) throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("two", "2");
        startYaml("uri: collect:x\nparameters:\n  mode: count\n  count: '{{two}}'\n  initial: " + quoted(fold.initial())
                + "\n  reduce: |\n" + fold.reduce().indent(4));
        check(fold);
    }

    @ParameterizedTest
    @MethodSource("awkwardFolds")
    void whatCamelWouldMisreadInJava(Fold fold) throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("two", "2");
        routes.start(r -> r.from(fold.uri()).process(routes.out));
        check(fold);
    }

    @Test
    void anAmpersandBesideAnOptionalPlaceholderThatIsUnset() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&timeout={{?unset}}&reduce=$A&payload&initial=\"\"&count=2")
                .process(routes.out));
        check(new Fold("", "", "\"34\""));
    }

    @Test
    void linesStayApartInAPredicateAndInAProperty() throws Exception {
        routes.context.getPropertiesComponent().addInitialProperty("step", "payload\nand\ntrue");
        routes.start(r -> r.from(
                        "collect:x?mode=manual&completionPredicate=${body} > 3\n&&\n${body} < 5&reduce={{step}}&initial=0")
                .process(routes.out));
        check(new Fold("", "", "true"));
    }

    @Test
    void simpleKeepsItsAnd() throws Exception {
        routes.start(r -> r.from(
                        "collect:x?completionPredicate=${body} > 3 && ${body} < 5&joiner=&&mode=manual&combine=string")
                .process(routes.out));
        check(new Fold("", "", "\"3&4\""));
    }

    @Test
    void aMisspeltOptionDoesNotJoinTheExpression() {
        assertThatThrownBy(() -> routes.start(r -> r.from("collect:x?initial=0&reduce=$A + payload&fixpu=$A / $N")
                        .process(routes.out)))
                .hasStackTraceContaining("There is no option fixpu");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", ";\n", ": "})
    void aPrefixAndASuffixKeepTheirBlanksBesideAJoiner(String blank) throws Exception {
        RouteBuilder.addRoutes(
                routes.context,
                r -> r.from("collect:y?mode=count&count=1&combine=string&joiner=" + blank + "&prefix=id" + blank)
                        .process(routes.out));
        startYaml("uri: collect:x\nparameters:\n  mode: count\n  count: 2\n  combine: string\n  prefix: "
                + Json.write("id" + blank) + "\n  joiner: " + Json.write(blank) + "\n  suffix: " + Json.write(blank)
                + "\n");

        check(new Fold("", "", Json.write("id" + blank + "3" + blank + "4" + blank)));
        routes.send("collect:y", 5);
        assertThat(routes.out.nextBody()).isEqualTo("id" + blank + "5");
    }

    @Test
    void aLineBreakAfterARawJoinerIsNoPartOfIt() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&combine=string&joiner=RAW(;)\n")
                .process(routes.out));
        check(new Fold("", "", "\"3;4\""));
    }
}
