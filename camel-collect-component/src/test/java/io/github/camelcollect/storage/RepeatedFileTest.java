package io.github.camelcollect.storage;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A file fails after some of its messages have been stored, and is read again. */
@ParameterizedClass
@EnumSource(Db.class)
class RepeatedFileTest {
    private static final String EACH = "collect:x?mode=count&count=1&combine=first";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @TempDir
    Path folder;

    private final Db db;
    private final AtomicInteger readings = new AtomicInteger();
    private String url;

    RepeatedFileTest(Db db) {
        this.db = db;
    }

    @BeforeEach
    void createDatabase() {
        url = db.create();
    }

    @Test
    void equalRowsAllCountAndAFileThatIsPutBackCountsAgain() throws Exception {
        Routes node = start(
                EACH, file -> file.split(body().tokenize("\n")).to("collect:x").end());
        assertThat(read(node, "a\nb\na")).containsExactly("a", "b", "a");
        assertThat(Operations.of(node.context).collector("x").toString()).contains("repeated=3");
        assertThat(read(node, "a\nb\na")).containsExactly("a", "b", "a");
        await().until(() -> Sql.count(url, "collect_origin") == 0);
    }

    @Test
    void aRowIsKnownByItsPositionWhateverTheRouteMakesOfIt() throws Exception {
        Routes node = start(
                EACH,
                file -> file.convertBodyTo(String.class)
                        .split()
                        .tokenize("\n")
                        .streaming()
                        .process(this::stamp)
                        .to("collect:x")
                        .end());
        assertThat(read(node, "a\na")).containsExactly("a@0", "a@0");
    }

    @Test
    void soIsARowOfAParallelSplitAndAWholeFile() throws Exception {
        Routes node = start(
                EACH,
                file -> file.split(body().tokenize("\n"))
                        .parallelProcessing()
                        .process(this::stamp)
                        .to("collect:x")
                        .end()
                        .process(this::stamp)
                        .to("collect:x"));
        assertThat(read(node, "a\nb")).containsExactlyInAnyOrder("a@0", "b@0", "a\nb@0");
    }

    @Test
    void behindASplitOfAListThatWasLookedUpTheValueIsComparedToo() throws Exception {
        Routes node = start(
                EACH,
                file -> file.setBody(exchange ->
                                readings.get() == 0 ? List.of("a", "b", "b") : List.of("new", "b", "a", "b", "b"))
                        .split(body())
                        .to("collect:x")
                        .end());
        assertThat(read(node, "?")).containsExactly("a", "b", "b", "new", "b");
    }

    @Test
    void eachSendOfALoopANestedSplitOrASharedRouteCountsOnce() throws Exception {
        Routes node = start(
                EACH,
                file -> file.convertBodyTo(String.class)
                        .loop(2)
                        .to("collect:x")
                        .end()
                        .multicast()
                        .parallelProcessing()
                        .to("direct:shared", "direct:shared")
                        .end()
                        .split(body().tokenize(";"))
                        .split(body().tokenize(","))
                        .to("collect:x")
                        .end()
                        .end());
        assertThat(read(node, "a,a;a")).containsExactly("a,a;a", "a,a;a", "a,a;a", "a,a;a", "a", "a", "a");
    }

    @Test
    void eachItemOfAListCountsOnce() throws Exception {
        Routes node = start(EACH, file -> file.to("collect:x?each=body"));
        assertThat(read(node, "[1, 1, 2]")).containsExactly(1, 1, 2);
    }

    @Test
    void aLongFileIsForgottenWholeBeforeItIsReadAgain() throws Exception {
        Routes node = start("collect:x?mode=count&count=2500", file -> file.to("collect:x?each=body"));
        List<Integer> rows = Collections.nCopies(2500, 7);
        assertThat(read(node, rows.toString())).containsExactly(rows);
        assertThat(read(node, rows.toString())).containsExactly(rows);
    }

    @Test
    void aSplitOfTheUnmarshalledBodyGoesByPositionAndOneOfAHeaderDoesNot() throws Exception {
        Routes node = start(
                EACH,
                file -> file.unmarshal()
                        .json()
                        .split(body())
                        .process(this::stamp)
                        .to("collect:x")
                        .end());
        assertThat(read(node, "[1, 1]")).containsExactly("1@0", "1@0");
        node.close();
        readings.set(0);
        node = start(
                EACH,
                file -> file.setHeader("list")
                        .exchange(exchange -> "a" + readings.get())
                        .split(header("list").tokenize(","))
                        .to("collect:x")
                        .end());
        assertThat(read(node, "?")).containsExactly("a0", "a1");
    }

    @Test
    void twoWiresOfOneFileMakeOneSet() throws Exception {
        Routes node = start(
                "collect:x?correlate=header.CamelFileName",
                file -> file.process(this::stamp).to("collect:x?wire=a").to("collect:x?wire=b"));
        assertThat(read(node, "f")).containsExactly(List.of("f@0", "f@0"));
    }

    @Test
    void theSetOfARunIsStoredOnce() throws Exception {
        Routes node = start(
                "collect:x",
                file -> file.split(body().tokenize("\n"))
                        .process(this::stamp)
                        .multicast()
                        .to("collect:x?wire=a", "collect:x?wire=b")
                        .end()
                        .end());
        assertThat(read(node, "a\na")).containsExactly(List.of("a@0", "a@0"), List.of("a@0", "a@0"));
    }

    @Test
    void soIsThatOfASplitHoweverLarge() throws Exception {
        Routes node = start(
                "collect:x?mode=auto",
                file -> file.split(body().tokenize("\n"))
                        .process(this::stamp)
                        .to("collect:x")
                        .end());
        String large = "b".repeat(300_000);
        assertThat(read(node, "a\n" + large)).containsExactly(List.of("a@0", large + "@0"));
    }

    @Test
    void soIsTheOuterSetOfNestedSplits() throws Exception {
        Routes node = nodes.create(url);
        RouteBuilder.addRoutes(
                node.context, routes -> routes.from("collect:inner?mode=auto").to("collect:x"));
        start(
                node,
                "collect:x?mode=auto",
                file -> file.split(body().tokenize(";"))
                        .split(body().tokenize(","))
                        .to("collect:inner")
                        .end()
                        .end());
        assertThat(read(node, "a,b;c")).containsExactly(List.of(List.of("a", "b"), List.of("c")));
    }

    @Test
    void aSplitThatIsRejoinedInMemoryCountsOnceWhereItIsStored() throws Exception {
        Routes node = nodes.create(null);

        try (HikariDataSource pool = Sql.pool(url)) {
            node.context.getRegistry().bind("db", pool);
            RouteBuilder.addRoutes(
                    node.context,
                    routes -> routes.from("collect:inner?mode=auto").to("collect:x"));
            start(
                    node,
                    EACH + "&dataSource=#db",
                    file -> file.split(body().tokenize(",")).to("collect:inner").end());
            assertThat(read(node, "a,b")).containsExactly(List.of("a", "b"));
            node.close();
        }
    }

    @Test
    void aFailureThatFillsASlotCountsOnce() throws Exception {
        Routes node = start(
                "collect:x?correlate=header.CamelFileName&onFail=omit",
                file -> file.onException(IOException.class)
                        .handled(true)
                        .end()
                        .split(body().tokenize("\n"))
                        .multicast()
                        .to("collect:x?wire=a")
                        .pipeline()
                        .throwException(new IOException("no b"))
                        .to("collect:x?wire=b")
                        .end()
                        .end()
                        .end());
        assertThat(read(node, "f")).hasSize(1);
        assertThat(Sql.count(url, "collect_key WHERE opened_at IS NOT NULL")).isZero();
    }

    @Test
    void aNodeThatWakesAfterAnotherHasDoneItsFileAddsNoMore() throws Exception {
        Semaphore awake = new Semaphore(0);
        Routes frozen = start(
                EACH,
                file -> file.split(body().tokenize("\n"))
                        .to("collect:x")
                        .process(row -> awake.acquire())
                        .end());
        Files.move(Files.writeString(folder.resolve("draft"), "a\nb\nc"), folder.resolve("in"));
        await().until(awake::hasQueuedThreads);
        readings.set(1);
        Routes other = start(
                EACH, file -> file.split(body().tokenize("\n")).to("collect:x").end());
        try {
            await().until(() -> readings.get() == 2 && Sql.count(url, "collect_origin") == 0);
        } finally {
            awake.release(3);
        }
        await().until(() -> readings.get() == 3 && Sql.count(url, "collect_closed") == 0);
        assertThat(frozen.out.size() + other.out.size()).isEqualTo(3);
    }

    @Test
    void aSendThatIsTriedAgainIsTheSameMessage() throws Exception {
        AtomicInteger refusals = new AtomicInteger(1);
        Routes node = nodes.create(url);
        node.context.getRegistry().bind("never", (org.apache.camel.Predicate) exchange -> {
            if (refusals.getAndDecrement() > 0) {
                throw new IllegalStateException("not now");
            }
            return false;
        });
        start(
                node,
                EACH + "&completionPredicate=#never",
                file -> file.onException(CollectException.class)
                        .maximumRedeliveries(1)
                        .redeliveryDelay(0)
                        .end()
                        .split(body().tokenize("\n"))
                        .to("collect:x")
                        .end());
        assertThat(read(node, "a\nb")).containsExactly("a", "b");
        assertThat(refusals).hasValueLessThan(0);
    }

    @Test
    void aFileThatStaysInPlaceIsKnownAfterARestartUntilItChanges() throws Exception {
        Path file = Files.writeString(folder.resolve("in"), "a\nb");
        assertThat(rowsOfOneStart("&noop=true")).isEqualTo(2);
        assertThat(rowsOfOneStart("&noop=true")).isZero();
        Files.writeString(file, "a\nb\nc");
        assertThat(rowsOfOneStart("&noop=true")).isEqualTo(3);
        assertThat(rowsOfOneStart("&noop=true&idempotent=false")).isEqualTo(3);
        assertThat(rowsOfOneStart("&noop=true&idempotent=false")).isEqualTo(3);
    }

    @Test
    void aFileThatIsMovedBackFromItsWorkFolderCountsOnce() throws Exception {
        Files.writeString(folder.resolve("in"), "a\nb");
        // A failure leaves the file in that folder, as a crash does.
        readings.set(-1);
        assertThat(rowsOfOneStart("&preMove=.work&delete=true")).isEqualTo(2);
        Path file = Files.move(folder.resolve(".work/in"), folder.resolve("in"));
        assertThat(rowsOfOneStart("&preMove=.work&delete=true")).isZero();
        assertThat(file).doesNotExist();
    }

    /** Starts a node that polls once, and stops it. */
    private int rowsOfOneStart(String options) throws Exception {
        int before = readings.get();
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("file:" + folder + "?initialDelay=0&repeatCount=1" + options)
                    .split(body().tokenize("\n"))
                    .to("collect:x")
                    .end()
                    .filter(file -> readings.incrementAndGet() == 0)
                    .throwException(new IllegalStateException("this reading fails"));
            routes.from(EACH).process(own.out);
        });
        await().until(() -> readings.get() > before);
        node.close();
        return node.out.size();
    }

    private void stamp(Exchange exchange) {
        exchange.getMessage().setBody(exchange.getMessage().getBody(String.class) + "@" + readings.get());
    }

    private Routes start(String collector, Function<RouteDefinition, ProcessorDefinition<?>> steps) throws Exception {
        return start(nodes.create(url), collector, steps);
    }

    private Routes start(Routes node, String collector, Function<RouteDefinition, ProcessorDefinition<?>> steps)
            throws Exception {
        return node.start(routes -> {
            steps.apply(routes.from("file:" + folder + "?delete=true&initialDelay=0&delay=10&include=in"))
                    .process(file -> {
                        if (readings.incrementAndGet() == 1) {
                            throw new IllegalStateException("the first reading fails");
                        }
                    });
            if (collector.equals(EACH)) {
                routes.from("direct:shared").to("collect:x");
            }
            routes.from(collector).process(node.out);
        });
    }

    /** All that the collector sends for a file. Its time is always the same, as that of one that is put back. */
    private List<Object> read(Routes node, String content) throws Exception {
        Path draft = Files.writeString(folder.resolve("draft"), content);
        Files.setLastModifiedTime(draft, FileTime.fromMillis(1_000_000));
        Path file = Files.move(draft, folder.resolve("in"));
        await().until(() -> !Files.exists(file) && Sql.count(url, "collect_closed") == 0);
        assertThat(readings).hasValueGreaterThan(1);
        List<Object> bodies = new ArrayList<>();
        for (int left = node.out.size(); left > 0; left--) {
            bodies.add(node.out.nextBody());
        }
        return bodies;
    }
}
