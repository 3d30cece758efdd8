package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.support.SimpleTypeConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Node;

/** Text and bytes come from Camel's converters, and never from an object's identity. */
class ConvertedValuesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    record Sku(String shelf, int number) {}

    static final class Handle {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode=count&count=2&correlate=${xpath(/item/@id)}                 | [a, c]
            mode=count&count=2&correlate=header.id                           | [a, c]
            mode=count&count=3&sortBy=header.id                              | [a, c, b]
            mode=propertyChange&changeOn=header.kind                         | [a, b]
            mode=count&count=3&combine=object&keyBy=header.id                | {1=c, 2=b}
            mode=auto&correlate=header.kind&partIndex=header.id&firstIndex=1&partCount=header.of | [a, b]
            mode=manual&completionPredicate=header.last                      | [a, b, c]
            """)
    void whatXPathFindsIsAKey(String options, String expected) throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .setHeader("id")
                    .xpath("/item/@id")
                    .setHeader("kind")
                    .xpath("/item/kind/text()")
                    .setHeader("last")
                    .xpath("/item/@last")
                    .to("collect:x");
            r.from("collect:x?source=header.name&target=body&" + options).process(routes.out);
        });
        routes.send("direct:in", "<item id='1'><kind>x</kind></item>", "name", "a", "of", 2);
        routes.send("direct:in", "<item id='2'><kind>x</kind></item>", "name", "b", "of", 2);
        routes.send("direct:in", "<item id='1' last='yes'><kind>y</kind></item>", "name", "c", "of", 2);

        assertThat(routes.out.nextBody()).hasToString(expected);
    }

    @Test
    void thePartsOfAnXmlSplitAreJoinedAsXml() throws Exception {
        routes.start(r -> {
            r.from("direct:in").split().xpath("/a/i").to("collect:x");
            r.from("direct:lists").setBody().xpath("/a/i").to("collect:lists");
            r.from("collect:x?mode=auto&combine=string").process(routes.out);
            r.from("collect:lists?mode=count&count=1&combine=concat").process(routes.out);
        });
        routes.send("direct:in", "<a><i>1</i><i>2</i></a>");
        routes.send("direct:lists", "<a><i>1</i><i>2</i></a>");

        assertThat(routes.out.nextBody()).isEqualTo("<i>1</i><i>2</i>");
        assertThat((List<?>) routes.out.nextBody())
                .extracting(node -> ((Node) node).getTextContent())
                .containsExactly("1", "2");
    }

    @Test
    void theUsersOwnConverterWinsOverABeansFields() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&correlate=body&combine=string&joiner=,")
                .process(routes.out));
        routes.context
                .getTypeConverterRegistry()
                .addTypeConverter(
                        String.class,
                        Sku.class,
                        new SimpleTypeConverter(
                                false, (type, exchange, sku) -> ((Sku) sku).shelf() + "-" + ((Sku) sku).number()));
        routes.send("collect:x", new Sku("A", 1));
        routes.send("collect:x", "A-1");

        assertThat(routes.out.nextBody()).isEqualTo("A-1,A-1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"correlate=body", "sortBy=body", "combine=object&keyBy=body", "combine=string", "combine=bytes"})
    void anIdentityFailsItsSendByName(String options) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&" + options).process(routes.out));

        for (Object value : List.of(new Handle(), (Runnable) () -> {})) {
            assertThat(routes.trySend("collect:x", value).getException())
                    .as("%s", value)
                    .hasMessageContainingAll(value.getClass().getName(), "type converter");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "combine=string",
                "reduce=payload&initial=0",
                "reduce=$string(payload)&initial=0",
                "combine=keyMatch&matchOn=h"
            })
    void anIdentityInsideAValueFailsItsSetByName(String options) throws Exception {
        routes.start(r -> {
            r.onException(CombineException.class).handled(true).process(routes.errors);
            r.from("collect:x?mode=count&count=1&" + options).process(routes.out);
        });
        routes.send("collect:x", Map.of("h", new Object()));

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContaining("java.lang.Object");
    }

    @Test
    void anIdentityThatNothingPrintsDoesNoHarm() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&reduce=$A + payload.n&initial=0")
                .process(routes.out));
        routes.send("collect:x", Map.of("n", 1, "h", new Handle()), "h", new Handle());

        assertThat(routes.out.nextBody()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, café 東京 🐪, false",
        "UTF-16, café, false",
        "UTF-16, café 東京 🐪, true",
        "Shift_JIS, 東京 ソ表, true",
        "UTF-16LE, café, true"
    })
    void chunksMayCutACharacterAnywhere(String charset, String text, boolean declared) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&combine=string").process(routes.out));
        byte[] bytes = text.getBytes(Charset.forName(charset));

        for (int cut = charset.startsWith("UTF-16") ? 2 : 1; cut < bytes.length; cut++) {
            for (byte[] chunk : List.of(Arrays.copyOf(bytes, cut), Arrays.copyOfRange(bytes, cut, bytes.length))) {
                routes.send("collect:x", chunk, declared ? Exchange.CHARSET_NAME : "other", charset);
            }
            assertThat(routes.out.nextBody()).as("cut at %d", cut).isEqualTo(text);
        }
    }
}
