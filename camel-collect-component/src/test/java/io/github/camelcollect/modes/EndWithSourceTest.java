package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EndWithSourceTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r ->
                r.from("collect:x?endWithSource=true&combine=string&" + options).process(routes.out));
    }

    @InBothStores
    void aSplitEndsTheBatchOfEveryKeyThoughItsLastPartIsFilteredOut(String store) throws Exception {
        start("mode=count&count=2&correlate=${body.substring(0,1)}" + store);
        routes.start(r -> r.from("direct:in")
                .split(r.body().tokenize(","))
                .streaming()
                .filter(r.body().isNotEqualTo("no"))
                .to("collect:x"));
        routes.send("collect:x", "c1");
        routes.send("direct:in", "a1,b1,a2,a3,no");

        assertThat(routes.out.nextBody()).isEqualTo("a1a2");
        List<Exchange> rest = List.of(routes.out.next(), routes.out.next());
        assertThat(rest).extracting(set -> set.getMessage().getBody()).containsExactlyInAnyOrder("a3", "b1");
        assertThat(Sink.setOf(rest.get(0)).getCompletedBy()).isEqualTo("source");
        assertThat(routes.collector("x").openSets()).isOne();
    }

    @InBothStores
    void aLaterBatchThatHasNothingOfTheSplitStaysOpen(String store) throws Exception {
        start("mode=count&count=2" + store);
        routes.start(r -> r.from("direct:in").split(r.body()).to("collect:x").process(exchange -> {
            routes.send("collect:x", "b");
            routes.send("collect:x", "c");
        }));
        routes.send("direct:in", List.of("a"));
        routes.send("collect:x", "d");
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly("ab", "cd");
    }

    @Test
    void partsThatAreStillInAQueueAreWaitedFor() throws Exception {
        CountDownLatch splitEnded = new CountDownLatch(1);
        start("mode=manual");
        routes.start(r -> {
            r.from("direct:in").split(r.body()).to("seda:work");
            r.from("seda:work").process(exchange -> splitEnded.await()).to("collect:x");
        });
        routes.send("direct:in", List.of("a", "b", "c"));
        splitEnded.countDown();
        assertThat(routes.out.nextBody()).isEqualTo("abc");
    }

    @Test
    void aPollEndsItsBatchesAndOnlyThenItsFilesAreMoved(@TempDir Path inbox) throws Exception {
        for (String name : List.of("a", "b", "c", "skipped")) {
            Files.writeString(inbox.resolve(name), name);
        }
        start("mode=manual");
        routes.start(r -> r.from("file:" + inbox + "?initialDelay=0&sortBy=file:name")
                .filter(r.simple("${file:name} != 'skipped'"))
                .to("collect:x"));
        assertThat(routes.out.nextBody()).isEqualTo("abc");
        await().until(() -> Files.exists(inbox.resolve(".camel/c")));
    }

    @Test
    void aSplitThatFailsEndsItsBatchesToo() throws Exception {
        start("mode=manual");
        routes.start(r -> r.from("direct:in")
                .split(r.body())
                .stopOnException()
                .validate(r.body().isNotEqualTo("bad"))
                .to("collect:x"));
        assertThat(routes.trySend("direct:in", List.of("a", "bad", "c")).getException())
                .isNotNull();
        assertThat(routes.out.nextBody()).isEqualTo("a");
    }

    @Test
    void aListIsItsOwnSourceUnlessItIsAPartOfASplit() throws Exception {
        start("mode=manual");
        routes.start(r -> r.from("direct:in").split(r.body()).to("collect:x?each=body"));
        routes.send("collect:x?each=body", List.of("a", "b"));
        routes.send("direct:in", List.of(List.of("c"), List.of("d")));
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly("ab", "cd");
    }
}
