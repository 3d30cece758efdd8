package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectHeaders;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import java.time.Duration;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.UseLatestAggregationStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchOptionsTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.onException(CollectException.class).handled(true).process(routes.errors);
            r.from("direct:discards").process(routes.discards);
            r.from("collect:x?" + options).process(routes.out);
        });
    }

    @InBothStores
    void aBatchThatTimesOutMayBeDiscardedOrRaised(String store) throws Exception {
        start("mode=count&count=2&timeout=1h&onTimeout=discard&discardUri=direct:discards" + store);
        routes.start(r -> {
            r.onException(CollectException.class).handled(true).process(routes.errors);
            r.from("collect:y?mode=count&count=2&timeout=1h&onTimeout=fail" + store)
                    .process(routes.out);
        });
        routes.send("collect:x?each=body", List.of("a", "b", "c"));
        routes.send("collect:y", "d");
        Operations.of(routes.context).expireAll("x");
        Operations.of(routes.context).expireAll("y");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertThat(routes.discards.nextBody()).isEqualTo(List.of("c"));
        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContaining("timed out: the batch had only 1 message");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aStopDiscardsABatchThatATimeoutWouldDiscard() throws Exception {
        start("mode=count&count=2&timeout=1h&onTimeout=discard&discardUri=direct:discards");
        routes.send("collect:x", "a");
        routes.context.stop();
        assertThat(routes.discards.nextBody()).isEqualTo(List.of("a"));
        assertThat(routes.out.size()).isZero();
    }

    @InBothStores
    void aClosedKeyTakesNoMore(String store) throws Exception {
        start("mode=count&count=1&correlate=header.k&rememberFor=1h&discardUri=direct:discards" + store);
        routes.send("collect:x", "a", "k", 1);
        routes.send("collect:x", "b", "k", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a"));
        assertThat(routes.discards.next().getMessage().getHeader(CollectHeaders.DISCARD_REASON))
                .isEqualTo("late");
    }

    @Test
    void aBatchThatIsCutForItsSizeDoesNotCloseItsKey() throws Exception {
        start("mode=manual&maxBytes=2&correlate=header.k&rememberFor=1h");
        routes.send("collect:x?each=body", List.of("aa", "bb", "cc"), "k", 1);
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly(List.of("aa"), List.of("bb"));
    }

    @Test
    void defaultsThatAreMeantForJoinsLeaveBatchesAlone() throws Exception {
        routes.component().getConfiguration().setOnTimeout("discard");
        routes.component().getConfiguration().setRememberFor("1h");
        start("mode=count&count=2&correlate=header.k&timeout=1s");
        routes.send("collect:x?each=body", List.of("a", "b", "c"), "k", 1);
        routes.advance(Duration.ofSeconds(1));
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a", "b"), List.of("c"));
    }

    @InBothStores
    void aRepeatReplacesTheFirstAndCountsOnce(String store) throws Exception {
        start("mode=count&count=3&maxBytes=3&distinctBy=header.id&discardUri=direct:discards" + store);
        for (String message : List.of("1a", "2b", "1c", "1d", "3e", "1f", "2g", "3h")) {
            routes.send("collect:x", message.substring(1), "id", message.substring(0, 1));
        }
        assertThat(routes.out.nextBody()).isEqualTo(List.of("d", "b", "e"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("f", "g", "h"));
        assertThat(List.of(routes.discards.nextBody(), routes.discards.nextBody()))
                .containsExactly("a", "c");
        assertThat(routes.trySend("collect:x", "i").getException())
                .hasMessageContaining("distinctBy=header.id finds nothing");
    }

    @InBothStores
    void aListThatIsRefusedLeavesNoValueCounted(String store) throws Exception {
        start("mode=count&count=3&maxBytes=9&distinctBy=body" + store);
        routes.send("collect:x", "a");
        assertThat(routes.trySend("collect:x?each=body", List.of("b", "a", "far too long"))
                        .getException())
                .isNotNull();
        routes.send("collect:x?each=body", List.of("c", "c", "b"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "c", "b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode=time&window=header.w                                  | Use a duration, or mode=mixed
            mode=mixed&count=2&window=1s&onTimeout=discard             | Set timeout, or remove onTimeout
            mode=count&count=2&rememberFor=1m                          | Set correlate, or remove it
            mode=auto&distinctBy=body                                  | distinctBy is not used by mode=auto
            mode=count&count=2&distinctBy=body&combine=string&keep=none | keep=none
            wires=a&correlate=none&endWithSource=true                  | endWithSource is not used by mode=slots
            mode=count&count=2&slide=3                                 | at most count
            mode=count&count=2&slide=1s                                | whole number
            mode=time&window=1s&slide=2s                               | at most window
            mode=mixed&count=2&window=1s&slide=1                       | Only mode=count and mode=time
            mode=count&count=2&slide=1&maxBytes=9                      | maxBytes
            mode=count&count=2&slide=1&correlate=header.k&rememberFor=1m | rememberFor
            mode=count&count=2&sendEmpty=true                          | Only mode=time
            mode=time&window=1s&correlate=header.k&sendEmpty=true      | Remove correlate
            mode=latest&wires=a&correlate=run                          | Only mode=slots
            mode=latest&wires=a&onDuplicate=queue                      | onDuplicate is not used by mode=latest
            mode=auto&correlate=header.k&partCount=header.n&firstIndex=1 | firstIndex is not used
            mode=manual&combine=#ending                                | Move that test to completionPredicate
            mode=manual&combine=#endingBefore                          | Move that test to completionPredicate
            """)
    void anOptionIsRefusedWhereItMakesNoSense(String options, String fix) {
        class Ending extends UseLatestAggregationStrategy implements org.apache.camel.Predicate {
            @Override
            public boolean matches(Exchange exchange) {
                return true;
            }
        }
        routes.context.getRegistry().bind("ending", new Ending());
        routes.context.getRegistry().bind("endingBefore", new UseLatestAggregationStrategy() {
            @Override
            public boolean canPreComplete() {
                return true;
            }
        });
        assertThatThrownBy(() -> start(options)).hasStackTraceContaining(fix);
    }
}
