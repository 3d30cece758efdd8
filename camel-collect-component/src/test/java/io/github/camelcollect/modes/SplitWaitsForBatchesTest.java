package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code endWithSource}, a split ends when its batches are through. */
class SplitWaitsForBatchesTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    private final List<Object> events = new CopyOnWriteArrayList<>();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("direct:in").split(r.body()).to("collect:rows").end().process(done -> events.add("after"));
            r.from("collect:rows?endWithSource=true&combine=string&" + options)
                    .delay(50)
                    .convertBodyTo(String.class)
                    .validate(batch -> !batch.getMessage().getBody(String.class).contains("x"))
                    .process(batch -> events.add(batch.getMessage().getBody()));
            r.from("direct:discards").process(routes.discards);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&keep=none", "&bisect=true"})
    void theStepsAfterTheSplitRunAfterItsLastBatch(String options) throws Exception {
        start("mode=count&count=2" + options);

        routes.send("direct:in", List.of("a", "b", "c"));

        assertThat(events).containsExactly("ab", "c", "after");
    }

    @ParameterizedTest
    @CsvSource({"x b c,''", "a b x,''", "a b x,&keep=none", "a b x,&discardUri=direct:discards"})
    void theSplitFailsIfAnyOfItsBatchesFailed(String rows, String options) throws Exception {
        start("mode=count&count=2" + options);

        assertThat(routes.trySend("direct:in", List.of(rows.split(" ", -1))).getException())
                .hasMessageContaining("collect:rows: its route failed");

        assertThat(events).hasSize(1).doesNotContain("after");
    }

    @ParameterizedTest
    @CsvSource({"a x c,&bisect=true", "a a c,&distinctBy=body"})
    void aRowThatIsDiscardedOnPurposeDoesNotFailTheSplit(String rows, String options) throws Exception {
        start("mode=manual&discardUri=direct:discards" + options);

        routes.send("direct:in", List.of(rows.split(" ", -1)));

        assertThat(events).endsWith("after");
        assertThat(routes.discards.size()).isOne();
    }

    @Test
    void aSplitDoesNotWaitForBatchesThatAreStored() throws Exception {
        start("mode=manual&dataSource=#db&maxRedeliveries=0");

        routes.send("direct:in", List.of("x"));

        await().until(() ->
                Operations.of(routes.context).parkedSets("rows", 0, 1).total() == 1);
        assertThat(events).containsExactly("after");
    }

    @ParameterizedTest
    @CsvSource({"c,false", "c,true", "x,false"})
    void theSummaryOfTheSplitComesAfterItsLastBatch(String last, boolean streaming) throws Exception {
        start("mode=count&count=2");
        routes.start(r -> {
            r.from("direct:file")
                    .split(r.body())
                    .streaming(streaming)
                    .to("collect:rows")
                    .to("collect:summary");
            r.from("collect:summary?mode=auto&combine=summary")
                    .onException(BranchFailedException.class)
                    .handled(true)
                    .process(failed -> events.add("failed"))
                    .end()
                    .process(summary -> events.add("summary"));
        });

        routes.trySend("direct:file", List.of("a", "b", last));

        await().until(() -> events.contains("summary") || events.contains("failed"));
        assertThat(events).isEqualTo(last.equals("c") ? List.of("ab", "c", "summary") : List.of("ab", "failed"));
    }

    @Test
    void aBatchThatFailsDoesNotHaveTheGoodOnesSentAgain() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler()
                    .maximumRedeliveries(2)
                    .redeliveryDelay(0)
                    .logExhausted(false));
            r.from("direct:in").split(r.body()).to("collect:x");
            r.from("collect:x?mode=count&count=1&endWithSource=true&combine=first")
                    .validate(r.body().isNotEqualTo("x"))
                    .process(routes.out);
        });

        assertThat(routes.trySend("direct:in", List.of("a", "x")).getException())
                .isNotNull();

        assertThat(routes.out.size()).isOne();
    }

    @Test
    @Timeout(20)
    void aSplitBehindALaterCollectorDoesNotWaitForItself() throws Exception {
        routes.start(r -> {
            r.from("direct:in").split(r.body()).to("collect:x");
            r.from("collect:x?mode=count&count=9&endWithSource=true")
                    .process(routes.out)
                    .filter(batch -> batch.getMessage().getBody(List.class).size() > 1)
                    .split(r.body())
                    .to("collect:y");
            r.from("collect:y?mode=auto").setBody(r.constant(List.of("again"))).to("direct:in");
        });

        routes.send("direct:in", List.of("a", "b"));

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a", "b"), List.of("again"));
    }

    @Test
    @Timeout(20)
    void aSplitInTheCollectorsOwnRouteDoesNotWaitForItself() throws Exception {
        routes.start(r -> r.from("collect:x?mode=manual&endWithSource=true")
                .process(routes.out)
                .filter(batch -> batch.getMessage().getBody().equals(List.of("again")))
                .split(r.constant(List.of("a", "b")))
                .to("collect:x"));

        routes.send("collect:x?each=body", List.of("again"));

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("again"), List.of("a", "b"));
    }
}
