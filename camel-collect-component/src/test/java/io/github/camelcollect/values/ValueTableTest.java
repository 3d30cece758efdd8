package io.github.camelcollect.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectStrategy;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Plain;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.message.CamelConverter;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each form of value in each shape and each use as a key, in memory, in storage and in a strategy. */
class ValueTableTest {
    /**
     * Options, and what rows 1 and 2 give as objects, as JSON, as lists of one row, and as XML. {@code R1} is a row and
     * {@code T1} its JSON as text. After {@code !} stands what the error says.
     */
    private static final String SHAPES = """
            combine=array                           | [R1,R2]            | [T1,T2]            | [[R1],[R2]]          | ["<i>1</i>","<i>2</i>"]
            parseJson=true                          | [R1,R2]            | [R1,R2]            | [[R1],[R2]]          | ["<i>1</i>","<i>2</i>"]
            combine=object&keyBy=header.n           | {"1":R1,"2":R2}    | {"1":T1,"2":T2}    | {"1":[R1],"2":[R2]}  | {"1":"<i>1</i>","2":"<i>2</i>"}
            combine=merged                          | R2                 | R2                 | !a list              | !ElementImpl
            combine=string                          | T12                | T12                | T12                  | "<i>1</i><i>2</i>"
            combine=bytes                           | !combine=bytes     | T12                | !combine=bytes       | "<i>1</i><i>2</i>"
            combine=concat                          | [R1,R2]            | [R1,R2]            | [R1,R2]              | ["<i>1</i>","<i>2</i>"]
            combine=zip                             | [R2]               | [R2]               | [R2]                 | !ElementImpl
            combine=keyMatch&matchOn=id             | [R1,R2]            | [R1,R2]            | [R1,R2]              | !ElementImpl
            reduce=$append($A, payload)&initial=[]  | [R1,R2]            | [R1,R2]            | [R1,R2]              | ["<i>1</i>","<i>2</i>"]
            combine=first                           | R1                 | T1                 | [R1]                 | "<i>1</i>"
            combine=summary                         | [R1,R2]            | [T1,T2]            | [[R1],[R2]]          | ["<i>1</i>","<i>2</i>"]
            combine=#bodies                         | [R1,R2]            | [T1,T2]            | [[R1],[R2]]          | ["<i>1</i>","<i>2</i>"]
            """;

    private static final Routes ROUTES = new Routes();
    private static int cells;

    @TempDir
    static Path folder;

    enum Host {
        MEMORY,
        STORAGE,
        STRATEGY
    }

    @BeforeAll
    static void start() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:valueTable;DB_CLOSE_DELAY=10");
        ROUTES.context.getRegistry().bind("db", database);
        ROUTES.context.getRegistry().bind("bodies", (AggregationStrategy) (old, next) -> {
            List<Object> bodies = old == null ? new ArrayList<>() : old.getProperty("bodies", List.class);
            Object body = next.getMessage().getBody();
            bodies.add(body instanceof File ? next.getMessage().getBody(byte[].class) : body);
            next.setProperty("bodies", bodies);
            next.getMessage().setBody(bodies);
            return next;
        });
        ROUTES.context.setStreamCaching(false);
        ROUTES.context.start();
    }

    @AfterAll
    static void stop() {
        ROUTES.close();
    }

    static Stream<Arguments> shapes() {
        return SHAPES.lines()
                .map(line -> line.split(" *\\| *", -1))
                .flatMap(row -> Stream.of(Host.values()).map(host -> Arguments.of(host, row[0], row)));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("shapes")
    void everyFormInEveryShape(Host host, String options, String[] expected) throws Exception {
        String in = collector(host, "mode=count&count=2", options);
        for (ValueForm form : ValueForm.values()) {
            String wanted = expected[1 + List.of(ValueForm.Reads.values()).indexOf(form.reads)];
            if (wanted.startsWith("!")) {
                assertThat(ROUTES.trySend(in, form.row(1, folder)).getException())
                        .as(form.name())
                        .hasStackTraceContaining(wanted.substring(1));
            } else {
                send(form, in, 1, 2);
                Exchange out = ROUTES.out.next(form.name());
                Object body = out.getMessage().getBody();
                Object result = options.contains("summary")
                        ? ((List<?>) ((Map<?, ?>) body).get("summary"))
                                .stream()
                                        .map(row -> ((Map<?, ?>) row).get("record"))
                                        .toList()
                        : body;
                assertThat(Sink.caughtBy(out)).as(form.name()).isNull();
                assertThat(shown(result)).as(form.name()).isEqualTo(json(wanted));
            }
        }
    }

    /** Rows 2, 1 and 2 come as the body, which is the key; the items are their positions. */
    @ParameterizedTest
    @MethodSource("keys")
    void everyFormAsAKey(Host host, String mode, String options, String expected) throws Exception {
        String in = collector(host, mode, "source=header.n&target=body&" + options);
        for (ValueForm form : ValueForm.values()) {
            send(form, in, 2, 1, 2);
            ROUTES.send(in + "Flush", null);
            List<Object> sets = new ArrayList<>();
            while (sets.size() < ((List<?>) json(expected)).size()) {
                Object body = ROUTES.out.next(form.name()).getMessage().getBody();
                sets.add(body instanceof Map<?, ?> byKey ? List.copyOf(byKey.values()) : body);
            }
            assertThat(sets).as(form.name()).containsExactlyInAnyOrderElementsOf((List<?>) json(expected));
        }
    }

    static Stream<Arguments> keys() {
        return Stream.of(Host.values())
                .flatMap(host -> Stream.of(
                        Arguments.of(host, "mode=manual&correlate=body", "combine=array", "[[1,3],[2]]"),
                        Arguments.of(host, "mode=manual", "sortBy=body", "[[2,1,3]]"),
                        Arguments.of(host, "mode=manual", "combine=object&keyBy=body", "[[3,2]]"),
                        Arguments.of(host, "mode=propertyChange", "changeOn=body", "[[1],[2],[3]]")))
                // The key of aggregate() is Camel's own.
                .filter(cell -> cell.get()[0] != Host.STRATEGY
                        || !cell.get()[1].toString().contains("correlate"));
    }

    @ParameterizedTest
    @EnumSource
    void everyFormWithFieldsGivesOneAsAKey(Host host) throws Exception {
        String in = collector(
                host,
                "mode=count&count=2",
                "mode=auto&partIndex=body.id&firstIndex=1&partCount=header.of&source=header.n&target=body");
        for (ValueForm form : ValueForm.values()) {
            if (form.reads != ValueForm.Reads.LIST && form.reads != ValueForm.Reads.XML) {
                send(form, in, 2, 1);
                assertThat(ROUTES.out.next(form.name()).getMessage().getBody())
                        .as(form.name())
                        .isEqualTo(List.of(2, 1));
            }
        }
    }

    /** Starts a collector or an {@code aggregate()}, and gives the URI to send to. */
    private static String collector(Host host, String mode, String options) throws Exception {
        String name = "cell" + cells++;
        RouteBuilder.addRoutes(ROUTES.context, r -> {
            r.onException(CombineException.class).handled(true).process(ROUTES.out);
            if (host != Host.STRATEGY) {
                String storage =
                        host == Host.STORAGE ? "&dataSource=#db&storedTypes=io.github.camelcollect.values" : "";
                String when = options.contains("mode=") ? "correlate=header.form" : mode;
                r.from("direct:" + name).to("collect:" + name);
                r.from("direct:" + name + "Flush").to("collect:" + name + "?action=completeAll");
                r.from("collect:" + name + "?" + when + "&" + options + storage).process(ROUTES.out);
                return;
            }
            CollectStrategy strategy = Collect.array();
            for (String option : options.split("&", -1)) {
                strategy = strategy.option(option.split("=", 2)[0], option.split("=", 2)[1]);
            }
            var controller = new DefaultAggregateController();
            r.from("direct:" + name)
                    .aggregate(
                            r.constant(1),
                            options.startsWith("reduce") ? strategy.option("combine", "reduce") : strategy)
                    .completionSize(mode.contains("count") ? 2 : 100)
                    .aggregateController(controller)
                    .process(ROUTES.out);
            r.from("direct:" + name + "Flush").process(exchange -> controller.forceCompletionOfAllGroups());
        });
        return "direct:" + name;
    }

    private static void send(ValueForm form, String uri, int... ids) throws Exception {
        for (int n = 1; n <= ids.length; n++) {
            Object value = form.row(ids[n - 1], folder);
            Exception refusal = ROUTES.trySend(uri, value, "n", n, "of", ids.length, "form", form.name())
                    .getException();

            assertThat(refusal).as(form.name()).isNull();
        }
    }

    private static Object shown(Object result) {
        Converter converter = CamelConverter.of(ROUTES.context);
        return Plain.copy(result, leaf -> leaf instanceof Number ? leaf : Values.text(leaf, converter));
    }

    private static Object json(String cell) {
        String row = "{\"id\":$1,\"name\":\"é\"}";
        String text = row.replace("\"", "\\\\\"");
        return Json.parse(cell.replace("T12", "T1T2")
                .replaceAll("T(\\d)", "\"" + text + "\"")
                .replace("}\"\"{", "}{")
                .replaceAll("R(\\d)", row));
    }
}
