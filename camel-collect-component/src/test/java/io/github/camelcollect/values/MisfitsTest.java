package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A message with nothing at its source, or whose value does not fit, fails its own send or wire. */
class MisfitsTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    public record Pay(long cents) {}

    public record Payer(String firstName) {}

    private void collect(String options) throws Exception {
        routes.start(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?" + options).process(routes.out);
        });
    }

    private void join(String optionsOfB, String options) throws Exception {
        routes.start(r -> {
            r.onException(BranchFailedException.class).handled(true).process(routes.errors);
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            r.from("direct:a").routeId("a").setBody(r.header("a")).to("collect:x");
            r.from("direct:b").routeId("b").setBody(r.header("b")).to("collect:x" + optionsOfB);
            r.from("collect:x?discardUri=direct:discards&" + options).process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
    }

    private Exception refusalOf(Object body, Object... headers) {
        return routes.trySend("direct:in", body, headers).getException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db"})
    void nothingAtTheSourceFailsTheSendAndANullIsAnItem(String store) throws Exception {
        collect("mode=count&count=2&source=body.amount&target=body" + store);

        for (Object body : Arrays.asList("{\"Amount\":7}", "<html>down</html>", null)) {
            assertThat(refusalOf(body)).hasMessageContaining("source=body.amount finds nothing");
        }
        routes.send("direct:in", "{\"amount\":null}");
        routes.send("direct:in", "{\"amount\":7}");
        assertThat(routes.out.nextBody()).isEqualTo(Arrays.asList(null, 7));
    }

    @Test
    void nothingAtTheSourceFailsTheWire() throws Exception {
        join("", "source=body.amount");
        refusalOf(null, "a", "{\"amount\":1}", "b", "{\"Amount\":7}");

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("wire 'b'", "source=body.amount");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&correlate=header.id", "&correlate=header.id&dataSource=#db"})
    void anOptionalWireWithNothingAtItsSourceIsSkipped(String options) throws Exception {
        join("?optional=true", "source=body.amount&target=body" + options);
        routes.send("direct:in", null, "id", 1, "a", "{\"amount\":1}", "b", "{\"Amount\":7}");

        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody()).isEqualTo(List.of(1));
        assertThat(Sink.statusesOf(joined)).containsExactly("ok", "skipped");
        assertThat(routes.discards.next().getMessage().getHeader(CollectHeaders.DISCARD_REASON))
                .isEqualTo("skipped");
    }

    @Test
    void aStrategyFailsOrSkipsTheBranchLikewise() throws Exception {
        routes.start(r -> {
            var strategy = Collect.array().source("body.n").target("body");
            r.from("direct:in").multicast(strategy).to("direct:a", "direct:b");
            r.from("direct:lenient").multicast(strategy.optional("b")).to("direct:a", "direct:b");
            r.from("direct:a").setBody(r.constant("{\"n\":1}"));
            r.from("direct:b").setBody(r.constant("{\"N\":2}"));
        });

        assertThat(refusalOf("go"))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("wire 'b'", "body.n");
        Exchange reply = routes.send("direct:lenient", "go");
        assertThat(reply.getMessage().getBody()).isEqualTo(List.of(1));
        assertThat(Sink.statusesOf(reply)).containsExactly("ok", "skipped");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=manual&completionPredicate=body.last",
                "mode=manual&completionPredicate=body.last&dataSource=#db",
                "mode=propertyChange&changeOn=body.last",
                "mode=propertyChange&changeOn=body.last&includeChange=true&dataSource=#db"
            })
    void onlyAMarkerThatEndsASetMayAddNoItem(String options) throws Exception {
        collect("source=body.n&target=body&" + options);
        routes.send("direct:in", Map.of("n", 1, "last", false));

        assertThat(refusalOf(Map.of("last", false))).hasMessageContaining("finds nothing");
        routes.send("direct:in", Map.of("last", true));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    @Test
    void soItIsInAggregate() throws Exception {
        routes.start(r -> r.from("direct:in")
                .aggregate(
                        r.constant(1),
                        Collect.array().source("body.n").target("body").propertyChange("body.state"))
                .process(routes.out));
        routes.send("direct:in", Map.of("n", 1, "state", "on"));

        assertThat(refusalOf(Map.of("state", "on"))).hasStackTraceContaining("finds nothing");
        routes.send("direct:in", Map.of("state", "off"));
        routes.send("direct:in", Map.of("n", 2, "state", "off"));
        routes.send("direct:in", Map.of("state", "on"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&correlate=none"})
    void omittingFailuresGivesNodeRedsMerged(String round) throws Exception {
        join("", "combine=merged&onFail=omit" + round);
        refusalOf(null, "a", "{\"name\":\"Ada\"}", "b", "[{\"allergy\":\"nuts\"}]");

        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody()).isEqualTo(Map.of("name", "Ada"));
        assertThat(Sink.statusesOf(joined)).containsExactly("ok", "failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"body", "header.answer"})
    void parseJsonRefusesWhatIsNotJsonAndReadsAllThatIs(String source) throws Exception {
        collect("mode=count&count=3&parseJson=true&target=body&source=" + source);
        byte[] page = "<html>down</html>".getBytes(UTF_8);

        assertThat(refusalOf(page, "answer", page)).hasMessageContaining("not JSON");
        for (String text : List.of("7", " ", "[\"a\"]")) {
            routes.send("direct:in", text.getBytes(UTF_8), "answer", text);
        }
        assertThat(routes.out.nextBody()).isEqualTo(Arrays.asList(7, null, List.of("a")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&parseJson=true"})
    void everyExpressionSeesTheParsedBodyAndTheSenderKeepsItsText(String parse) throws Exception {
        collect("mode=manual&combine=groups&correlate=${body[id]}&keyBy=${body[kind]}&sortBy=${body[n]}"
                + "&source=body.n&target=body&completionPredicate=${body[partial]} == false" + parse);
        String first = "{\"id\":1,\"kind\":\"k\",\"n\":2,\"partial\":true}";

        assertThat(routes.send("direct:in", first).getMessage().getBody()).isSameAs(first);
        routes.send("direct:in", "{\"id\":1,\"kind\":\"k\",\"n\":1,\"partial\":false}".getBytes(UTF_8));
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("k", List.of(1, 2)));
    }

    @ParameterizedTest
    @CsvSource({"'', Müller", "&joiner=;, café", "&joiner=;, £5", "&joiner=;&keep=none, Zoë", "&dataSource=#db, Müller"
    })
    void bytesInAnUndeclaredCharsetFailTheSend(String options, String text) throws Exception {
        collect("mode=count&count=1&combine=string" + options);
        byte[] bytes = text.getBytes(Charset.forName("windows-1252"));

        assertThat(refusalOf(bytes)).hasMessageContainingAll("not text in UTF-8", "CamelCharsetName");
        routes.send("direct:in", bytes, Exchange.CHARSET_NAME, "windows-1252");
        assertThat(routes.out.next().getMessage().getBody(String.class)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"string", "bytes"})
    void anEmptyValueLeavesNoGapInADocument(String shape) throws Exception {
        collect("mode=count&count=2&prefix=[&joiner=,&suffix=]&combine=" + shape);
        routes.send("direct:in", "{}");

        for (Object empty : List.of("", " \r\n", new byte[0], Collections.emptyList())) {
            assertThat(refusalOf(empty)).hasMessageContaining("empty");
        }
        routes.send("direct:in", "{}");
        assertThat(routes.out.next().getMessage().getBody(String.class)).isEqualTo("[{},{}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay   | {"Cents":450}        | cents
            Pay   | {"amount":450}       | its field cents has no value
            Pay   | {"cents":null}       | its field cents has no value
            Payer | {"first_name":"Ada"} | where the class has 'firstName'
            Payer | {"name":"Ada"}       | none of the fields
            Payer | {"FIRSTNAME":"Ada"}  | where the class has 'firstName'
            """)
    void aTypeIsNotFilledWithValuesThatNobodySent(String type, String json, String words) throws Exception {
        collect("mode=count&count=1&itemType=" + MisfitsTest.class.getName() + "$" + type);

        assertThat(refusalOf(json)).hasMessageContaining(words);
        routes.send("direct:in", "{\"cents\":450,\"firstName\":\"Ada\"}");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(type.equals("Pay") ? new Pay(450) : new Payer("Ada")));
    }

    @Test
    void theItemsOfJsonTextCountAsText() throws Exception {
        routes.start(r -> r.from("collect:x?mode=manual&maxBytes=15").process(routes.out));
        routes.send("collect:x?each=body.rows", "{\"rows\":[{\"n\":1},{\"n\":2},{\"n\":3}]}");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(Map.of("n", 1), Map.of("n", 2)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "id,shop"})
    void aBlankKeyMatchesNothing(String on) throws Exception {
        collect("count=2&combine=keyMatch&join=inner&matchOn=" + on);

        routes.send("direct:in", List.of(Map.of("id", "", "shop", 1, "a", 1), Map.of("id", 7, "shop", 1, "a", 2)));
        routes.send("direct:in", List.of(Map.of("id", " ", "shop", 1, "b", 3), Map.of("id", 7, "shop", 1, "b", 4)));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(Map.of("id", 7, "shop", 1, "a", 2, "b", 4)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"row\":[]}", "{\"rows\":[7]}"})
    void aListThatDoesNotFitItsMatchFailsItsWire(String misfit) throws Exception {
        join("", "combine=keyMatch&match[0].lists=a.rows,b.rows&match[0].on=id");

        refusalOf(null, "a", "{\"rows\":[{\"id\":1}]}", "b", misfit);

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("wire 'b'", "b.rows");
    }
}
