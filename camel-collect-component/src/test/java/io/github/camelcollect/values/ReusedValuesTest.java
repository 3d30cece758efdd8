package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.message.CamelConverter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;
import org.apache.camel.Exchange;
import org.apache.camel.model.dataformat.CsvDataFormat;
import org.apache.camel.util.CaseInsensitiveMap;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.w3c.dom.Element;
import tools.jackson.databind.json.JsonMapper;

/** A send takes its value as it is at that moment. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete"})
class ReusedValuesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    record Page(List<Integer> rows) {}

    static final class Basket extends ArrayList<String> {
        private static final long serialVersionUID = 1L;
    }

    private static Arguments reused(Object value, IntConsumer change, String expected) {
        return Arguments.of(value, change, expected);
    }

    static Stream<Arguments> values() throws Exception {
        Map<String, Object> map = new HashMap<>();
        List<Object> list = new ArrayList<>(List.of(0));
        byte[] bytes = new byte[1];
        int[] numbers = new int[1];
        ByteBuffer buffer = ByteBuffer.allocate(1);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        StringBuilder text = new StringBuilder(" ");
        AtomicInteger counter = new AtomicInteger();
        Date date = new Date();
        var node = new ObjectMapper().createObjectNode();
        var node3 = new JsonMapper().createObjectNode();
        Element element = (Element) ValueForm.DOM.row(0, null);
        Utf8 name = new Utf8();
        var avro = new GenericData.Record(
                SchemaBuilder.record("R").fields().requiredString("n").endRecord());
        avro.put("n", name);
        ByteBuf pooled = PooledByteBufAllocator.DEFAULT.heapBuffer();
        return Stream.of(
                reused(map, n -> map.put("n", n), "{\"n\":#}"),
                reused(Map.of("in", new Object[] {Optional.of(list)}), n -> list.set(0, n), "{\"in\":[[#]]}"),
                reused(Map.entry("in", list), n -> list.set(0, n), "{\"in\":[#]}"),
                reused(bytes, n -> bytes[0] = (byte) ('0' + n), "#"),
                reused(numbers, n -> numbers[0] = n, "[#]"),
                reused(buffer, n -> buffer.clear().put((byte) ('0' + n)).flip(), "#"),
                reused(
                        written,
                        n -> {
                            written.reset();
                            written.write('0' + n);
                        },
                        "#"),
                reused(text, n -> text.replace(0, 1, "" + n), "#"),
                reused(counter, counter::set, "#"),
                reused(date, n -> date.setTime(n * 1000L), "1970-01-01T00:00:0#Z"),
                reused(node, n -> node.put("n", n), "{\"n\":#}"),
                reused(node3, n -> node3.put("n", n), "{\"n\":#}"),
                reused(element, n -> element.setTextContent("" + n), "<i>#</i>"),
                reused(avro, n -> name.set("" + n), "{\"n\":\"#\"}"),
                reused(pooled, n -> pooled.clear().writeByte('0' + n), "#"));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("values")
    void eachComesOutAsItWasSent(Object value, IntConsumer change, String expected) throws Exception {
        routes.context.setStreamCaching(false);
        routes.start(r -> {
            r.from("direct:in")
                    .loop(3)
                    .process(exchange -> {
                        change.accept(exchange.getProperty(Exchange.LOOP_INDEX, Integer.class));
                        exchange.getMessage().setBody(value);
                        exchange.getMessage().setHeader("h", value);
                    })
                    .to("collect:body", "collect:header");
            r.from("direct:split")
                    .split(r.body(), Collect.array())
                    .process(exchange -> {
                        change.accept(exchange.getMessage().getBody(Integer.class));
                        exchange.getMessage().setBody(value);
                    })
                    .end()
                    .to("direct:print");
            r.from("collect:body?mode=count&count=3").to("direct:print");
            r.from("collect:header?mode=count&count=3&source=header.h&target=body")
                    .to("direct:print");
            r.from("direct:print")
                    .process(exchange -> exchange.getMessage()
                            .setBody(printed(exchange.getMessage().getBody(List.class))))
                    .process(routes.out);
        });

        routes.send("direct:split", List.of(0, 1, 2));
        routes.send("direct:in", null);

        String all =
                String.join("|", expected.replace("#", "0"), expected.replace("#", "1"), expected.replace("#", "2"));
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsOnly(all);
    }

    private String printed(List<?> items) {
        return items.stream()
                .map(item -> Values.text(item, CamelConverter.of(routes.context)))
                .collect(Collectors.joining("|"));
    }

    @Test
    void aListInsideTheUsersOwnObjectIsCopiedWhenItIsTheSource() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&source=body.rows&target=body")
                .process(routes.out));
        Page page = new Page(new ArrayList<>(List.of(1)));
        routes.send("collect:x", page);
        page.rows().set(0, 2);
        routes.send("collect:x", page);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(List.of(1), List.of(2)));
    }

    @Test
    void aCopyKeepsItsClassAndTheUsersOwnObjectsAreNotCopied() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&combine=first").process(routes.out));
        for (Object value : List.of(
                new TreeMap<>(),
                new ConcurrentHashMap<>(),
                new Properties(),
                new CaseInsensitiveMap(),
                new LinkedCaseInsensitiveMap<>(),
                new LinkedList<>(),
                new TreeSet<>(),
                new String[0])) {
            routes.send("collect:x", value);
            assertThat(routes.out.nextBody()).isNotSameAs(value).hasSameClassAs(value);
        }
        for (Object value : List.of(new Page(List.of()), new Basket())) {
            routes.send("collect:x", value);
            assertThat(routes.out.nextBody()).isSameAs(value);
        }
    }

    @ParameterizedTest
    @CsvSource({"'', &copy=false, true", "?copy=false, '', true", "?copy=true, &copy=false, false"})
    void copyFalseHoldsTheValueItself(String send, String from, boolean same) throws Exception {
        routes.start(
                r -> r.from("collect:x?mode=count&count=1&combine=first" + from).process(routes.out));
        List<Integer> value = new ArrayList<>();
        routes.send("collect:x" + send, value);
        routes.send("collect:x" + send, List.of(1).iterator());

        assertThat(routes.out.nextBody() == value).isEqualTo(same);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    @Test
    void aValueThatContainsItselfFailsItsSend() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1").process(routes.out));
        List<Object> list = new ArrayList<>();
        list.add(list);
        var node = new ObjectMapper().createArrayNode();
        node.add(node);

        assertThat(routes.trySend("collect:x", list).getException()).hasMessageContaining("contains itself");
        assertThat(routes.trySend("collect:x", node).getException())
                .hasMessageContainingAll("ArrayNode", "contain itself");
    }

    @Test
    void nestedStreamsAndIteratorsAreReadAndTheSenderStillHasThem() throws Exception {
        routes.start(r -> {
            r.from("direct:in").to("collect:x", "collect:x");
            r.from("collect:x?mode=count&count=2&combine=string").process(routes.out);
        });
        Exchange sent = routes.send(
                "direct:in",
                List.of(
                        new BufferedInputStream(new ByteArrayInputStream(new byte[] {'a'})),
                        List.of(1, 2).iterator(),
                        Stream.of(3)));

        assertThat(routes.out.nextBody()).isEqualTo("a,1,2,3a,1,2,3");
        assertThat((Iterator<?>) sent.getMessage().getBody(List.class).get(1)).hasNext();
    }

    @Test
    void streamedQueryResultsAreReadWhileTheirConnectionIsOpen() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:streamed");
        routes.context.getRegistry().bind("db", database);
        routes.start(r -> {
            r.from("direct:in")
                    .to("sql:select x from system_range(1, 3)?dataSource=#db&outputType=StreamList")
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=concat").process(routes.out);
        });
        routes.send("direct:in", null);
        routes.send("direct:in", null);

        assertThat((List<?>) routes.out.nextBody())
                .extracting(row -> (Object) ((Map<?, ?>) row).get("x"))
                .containsExactly(1L, 2L, 3L, 1L, 2L, 3L);
    }

    @Test
    void lazilyReadCsvFilesGiveAllTheirRows() throws Exception {
        CsvDataFormat lazy = new CsvDataFormat();
        lazy.setLazyLoad("true");
        routes.start(r -> {
            r.from("direct:in").unmarshal(lazy).to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=concat").process(routes.out);
        });
        routes.send("direct:in", "a\nb\n");
        routes.send("direct:in", "c\n");

        assertThat(routes.out.nextBody()).hasToString("[[a], [b], [c]]");
    }

    @ParameterizedTest
    @CsvSource({"direct:loop", "direct:split"})
    void aLargeHeaderIsHeldAsItWasSentToo(String uri) throws Exception {
        Map<String, Object> table = new HashMap<>();
        IntStream.range(0, 2000).forEach(n -> table.put("row " + n, "item " + n));
        List<Integer> page = new ArrayList<>(List.of(0));
        table.put("page", page);
        routes.start(r -> {
            r.from("direct:loop")
                    .loop(4)
                    .setBody(r.exchangeProperty(Exchange.LOOP_INDEX))
                    .to("direct:send");
            r.from("direct:split").split(r.body()).to("direct:send");
            r.from("direct:send")
                    .process(exchange -> page.set(0, exchange.getMessage().getBody(Integer.class) / 2))
                    .to("collect:x");
            r.from("collect:x?count=4&initial=[]&keepHeaders=table&reduce=$append($A, table.page)")
                    .process(routes.out);
        });

        routes.send(uri, List.of(0, 1, 2, 3), "table", table);

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getBody()).isEqualTo(List.of(0, 0, 1, 1));
        List<CollectedSet.Result> results =
                out.getVariable(CollectedSet.VARIABLE, CollectedSet.class).getResults();
        assertThat(results.get(2).getHeaders().get("table"))
                .as("the copy of a table that has not changed")
                .isSameAs(results.get(3).getHeaders().get("table"));
    }
}
