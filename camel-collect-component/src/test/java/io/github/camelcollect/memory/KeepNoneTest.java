package io.github.camelcollect.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.engine.DiscardReason;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.StreamCache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeepNoneTest {
    @RegisterExtension
    final Routes routes = new Routes();

    /** A spool file is gone once its exchange is. */
    private final Processor readStream = exchange -> {
        if (exchange.getMessage().getBody() instanceof StreamCache) {
            exchange.getMessage().setBody(exchange.getMessage().getBody(String.class));
        }
    };

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class)
                    .onWhen(r.variable("collect"))
                    .handled(true)
                    .process(readStream)
                    .process(routes.errors);
            r.from("collect:x?keep=none&" + options).process(readStream).process(routes.out);
        });
    }

    private static long spoolFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return files.filter(file -> file.getFileName().toString().matches("camel-collect.*\\.tmp"))
                    .count();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void itGivesWhatHoldingEveryMessageGives(int seed) throws Exception {
        Random random = new Random(seed);
        String shape = List.of(
                        "combine=string&joiner=;&prefix=[&suffix=]",
                        "combine=bytes&joiner=-",
                        "reduce=$append($A, [$I, payload])&initial=[]&fixup=[$N, $A]")
                .get(seed % 3);
        String mode = seed > 3
                ? "mode=count&count=7"
                : "mode=auto&correlate=header.set&partIndex=header.n&partCount=header.of&partInclude=${header.n} != 2";
        routes.start(r -> {
            for (String keep : List.of("all", "none")) {
                r.from("collect:" + keep + "?keep=" + keep + "&countTarget=header.count&headers="
                                + (seed % 2 == 0 ? "common&" : "merged&") + mode + "&" + shape)
                        .convertBodyTo(String.class)
                        .process(keep.equals("all") ? routes.errors : routes.out);
            }
        });

        for (int set = 0; set < 20; set++) {
            List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5, 6));
            Collections.shuffle(order, random);
            for (int n : order) {
                Object body =
                        random.nextBoolean() ? "é" + random.nextInt(100) : ("b" + n).getBytes(StandardCharsets.UTF_8);
                Object[] headers = {"set", set, "n", n, "of", 7, "h" + random.nextInt(2), random.nextInt(20) == 0};
                routes.send("collect:all", body, headers);
                routes.send("collect:none", body, headers);
            }
            Exchange held = routes.errors.next();
            Exchange folded = routes.out.next();
            assertThat(folded.getMessage().getBody())
                    .isEqualTo(held.getMessage().getBody());
            assertThat(folded.getMessage().getHeaders())
                    .isEqualTo(held.getMessage().getHeaders());
            assertThat(Sink.setOf(folded).getSize()).isEqualTo(Sink.setOf(held).getSize());
            assertThat(Sink.setOf(folded).getResults()).isEmpty();
        }
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @Test
    void aSumInOneWindowHoldsNothingAndIsNotCutAtMaxSetSize() throws Exception {
        routes.component().setMaxMemory("300kB");
        routes.frozen();
        start("mode=time&window=1m&reduce=$A + payload&initial=0");
        List<Object> ones = Collections.nCopies(1000, BigDecimal.ONE);

        IntStream.range(0, 1001).forEach(n -> routes.send("collect:x?each=body", ones));
        assertThat(routes.collectors().budget().held()).isLessThan(20_000);
        routes.advance(Duration.ofMinutes(1));

        assertThat(routes.out.nextBody()).isEqualTo(1_001_000);
    }

    @Test
    void aResultThatGrowsIsCounted() throws Exception {
        routes.component().setMaxMemory("300kB");
        start("mode=manual&reduce=$append($A, payload)&initial=[]");

        long taken = IntStream.range(0, 100)
                .filter(n -> routes.trySend("collect:x", "x".repeat(10_000)).getException() == null)
                .count();

        assertThat(taken).isBetween(20L, 30L);
        assertThat(routes.out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileLargerThanTheBudgetIsChangedInParallelAndWrittenBackInOrder(boolean camelSpools, @TempDir Path folder)
            throws Exception {
        List<String> rows = IntStream.range(0, 20_000)
                .mapToObj(n -> n + ",é" + "x".repeat(100))
                .toList();
        Files.writeString(
                Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "id,name\n" + String.join("\n", rows));
        long spooled = spoolFiles();
        routes.context.getStreamCachingStrategy().setSpoolEnabled(camelSpools);
        routes.component().setMaxMemory("500kB");

        routes.start(r -> {
            r.from("file:" + folder + "/in?initialDelay=0&delete=true&charset=UTF-8&moveFailed=failed")
                    .split()
                    .tokenize("\n", 1, true)
                    .streaming()
                    .parallelProcessing()
                    .process(row -> {
                        // The others must wait for this one, as they do not all fit.
                        if (row.getProperty(Exchange.SPLIT_INDEX, Integer.class) == 100) {
                            await().until(() -> routes.collectors().budget().held() > 490_000);
                        }
                        row.getMessage()
                                .setBody(row.getMessage().getBody(String.class).toUpperCase(Locale.ROOT));
                    })
                    .to("collect:x");
            r.from("collect:x?mode=auto&keep=none&combine=string&joiner=\\n&prefix=ID,NAME\\n&suffix=\\n")
                    .to("file:" + folder + "/out");
        });

        await().atMost(Duration.ofSeconds(30)).until(() -> !Files.exists(folder.resolve("in/a.csv")));
        assertThat(Files.readString(folder.resolve("out/a.csv"))
                        .equals("ID,NAME\n" + String.join("\n", rows).toUpperCase(Locale.ROOT) + "\n"))
                .isTrue();
        await().until(() -> routes.collectors().budget().held() == 0 && spoolFiles() <= spooled);
    }

    @Test
    void aMessageThatDoesNotFoldFailsItsOwnSendAndItsWholeList() throws Exception {
        start("mode=count&count=3&reduce=$A + payload.n&initial=0");
        routes.send("collect:x", Map.of("n", 1));

        assertThat(routes.trySend("collect:x", Map.of()).getException()).hasMessageContaining("It gave no value");
        assertThat(routes.trySend("collect:x?each=body", "[{\"n\": 50}, {\"n\": 60}, {\"n\": 70}, {}]")
                        .getException())
                .hasMessageContaining("index 3");
        routes.send("collect:x?each=body", "[{\"n\": 2}, {\"n\": 3}]");

        assertThat(routes.out.nextBody()).isEqualTo(6);
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"omit,1;3,true", "fail,'1;{\"success\":false,\"error\":\"bad\"};3',false"})
    void aPartThatFailsIsJudgedAsEver(String onFail, String body, boolean sent) throws Exception {
        start("mode=auto&combine=string&joiner=;&onFail=" + onFail);
        routes.start(r -> r.from("direct:rows")
                .split(r.body())
                .filter(r.body().isEqualTo(2))
                .throwException(new IllegalStateException("bad"))
                .end()
                .to("collect:x"));

        routes.trySend("direct:rows", List.of(1, 2, 3));

        Exchange set = (sent ? routes.out : routes.errors).next();
        assertThat(set.getMessage().getBody()).isEqualTo(body);
        assertThat(Sink.statusesOf(set)).containsExactly("failed");
    }

    @Test
    void aPartThatDoesNotFoldFailsTheSet() throws Exception {
        start("mode=auto&reduce=$A + payload&initial=0");
        routes.start(r -> r.from("direct:rows").split(r.body()).to("collect:x"));

        routes.send("direct:rows", List.of(1, "two", 3));

        assertThat(Sink.caughtBy(routes.errors.next()))
                .isInstanceOf(CombineException.class)
                .hasMessageContaining("index 1");
        assertThat(routes.collectors().budget().held()).isZero();
    }

    @Test
    void aTimeoutSendsThePartsBehindAGapAndAFoldedPartIsNotReplaced() throws Exception {
        routes.frozen();
        start("mode=auto&correlate=header.set&partIndex=header.n&combine=string&timeout=1m&onTimeout=partial");
        List.of(3, 0, 0).forEach(n -> routes.send("collect:x", "part" + n, "set", 1, "n", n));

        routes.advance(Duration.ofMinutes(1));

        Exchange partial = routes.out.next();
        assertThat(partial.getMessage().getBody()).isEqualTo("part0part3");
        assertThat(Sink.setOf(partial).getMissing()).containsExactly(1, 2);
        assertThat(routes.collector("x").statistics().discards(DiscardReason.DUPLICATE))
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"string,all", "string,none", "bytes,all", "bytes,none"})
    void aPrefixAndASuffixMakeOneDocument(String shape, String keep) throws Exception {
        routes.start(r -> {
            r.from("direct:items").split(r.body()).to("collect:x");
            r.from("collect:x?mode=auto&keep=" + keep + "&combine=" + shape
                            + "&prefix=<?xml version=\"1.0\"?>\\n<all>&suffix=</all>")
                    .convertBodyTo(String.class)
                    .process(routes.out);
        });
        String declared = "\uFEFF<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<i>é</i>";

        routes.send(
                "direct:items", List.of(declared, declared.getBytes(StandardCharsets.UTF_8), "<?xml-stylesheet?><i/>"));
        routes.send("direct:items", List.of());

        assertThat(routes.out.nextBody())
                .isEqualTo("<?xml version=\"1.0\"?>\n<all><i>é</i><i>é</i><?xml-stylesheet?><i/></all>");
        assertThat(routes.out.nextBody()).isEqualTo("<?xml version=\"1.0\"?>\n<all></all>");
    }

    @ParameterizedTest
    @CsvSource({
        "ISO-8859-1,ISO-8859-1,all",
        "windows-1252,windows-1252,none",
        "ISO-8859-1,UTF-8,all",
        "unknown,UTF-8,all"
    })
    void aDeclarationThatIsDroppedStillTellsHowToReadItsItem(String declared, String actual, String keep)
            throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&combine=string&prefix=<all>&suffix=</all>&keep=" + keep)
                .convertBodyTo(String.class)
                .process(routes.out));

        routes.send("collect:x", ("<?xml version='1.0' encoding='" + declared + "'?><i>é</i>").getBytes(actual));

        assertThat(routes.out.nextBody()).isEqualTo("<all><i>é</i></all>");
    }

    @Test
    void theBuilderTakesAPrefixAsItIsAndMaxBytesCountsIt() throws Exception {
        routes.start(r -> r.from(Collect.from("x")
                        .manual()
                        .string(",")
                        .prefix("\\n&[")
                        .suffix("]")
                        .maxBytes(8))
                .process(routes.out));

        routes.send("collect:x?each=body", List.of("1", "2", "3"));

        assertThat(routes.out.nextBody()).isEqualTo("\\n&[1,2]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mode=auto&combine=string&sortBy=body|sortBy needs them all",
                "mode=auto&reduce=$A&initial=0&reverse=true|reverse=true needs them all",
                "mode=auto&reduce=$A + payload / $N&initial=0|$N in the reduce expression needs them all",
                "mode=manual&combine=string&bisect=true|bisect=true needs them all",
                "mode=manual|combine=array needs all its messages",
                "combine=string|Option keep is not used by mode=slots"
            })
    void whatCannotBeFoldedOnArrivalIsRefusedAtStartUp(String options, String why) {
        assertThatThrownBy(() -> start(options)).hasStackTraceContaining(why);
    }
}
