package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import java.util.List;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsFromMessagesTest {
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
    void theLatestMessageThatHasACountSetsIt(String store) throws Exception {
        start("mode=count&count=header.n&correlate=header.k" + store);
        routes.send("collect:x", "a", "k", 1, "n", 5);
        routes.send("collect:x", "other", "k", 2);
        routes.send("collect:x", "b", "k", 1, "n", " 3.0");
        routes.send("collect:x", "c", "k", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b", "c"));

        List.of("d", "e", "f").forEach(body -> routes.send("collect:x", body, "k", 1));
        routes.send("collect:x", "g", "k", 1, "n", 2);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("d", "e", "f", "g"));
    }

    @ParameterizedTest
    @CsvSource({
        "count=header.n&window=1s,0,whole number",
        "count=header.n&window=1s,many,whole number",
        "count=2&window=${header.n},soon,duration"
    })
    void aValueThatIsNoAmountFailsItsSend(String options, String value, String fix) throws Exception {
        start("mode=mixed&" + options);
        assertThat(routes.trySend("collect:x", "a", "n", value).getException())
                .hasMessageContainingAll("'" + value + "'", fix);
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "mode=manual&timeout=header.t,6,timeout",
        "mode=mixed&count=9&window=header.t,5,window",
        "mode=auto&partCount=header.n&onTimeout=partial&timeout=header.t,6,timeout",
        "mode=auto&partCount=header.n&onTimeout=partial&deadline=header.t,5,timeout"
    })
    void aTimeInAMessageEndsItsSet(String options, int endsAt, String completedBy) throws Exception {
        start("correlate=header.k&" + options);
        routes.send("collect:x", "a", "k", 1, "n", 9, "t", 60_000);
        routes.send("collect:x", "b", "k", 1, "t", Duration.ofSeconds(5));
        routes.advance(Duration.ofSeconds(1));
        routes.send("collect:x", "c", "k", 1);
        routes.advance(Duration.ofSeconds(endsAt - 1).minusMillis(1));
        assertThat(routes.collector("x").openSets()).isOne();
        routes.advance(Duration.ofMillis(1));
        assertThat(routes.out.nextSet().getCompletedBy()).isEqualTo(completedBy);
    }

    @InBothStores
    void aWireMaySayHowLongItsSetWaits(String store) throws Exception {
        start("wires=a,b&correlate=header.k&timeout=header.t" + store);
        routes.send("collect:x?wire=a", "a", "k", 1, "t", "20ms");
        routes.advance(Duration.ofMillis(20));
        assertThat(Sink.caughtBy(routes.errors.next())).isInstanceOf(CollectTimeoutException.class);
    }

    @InBothStores
    void partsWithoutAnIndexGoInTheOrderOfTheirArrival(String store) throws Exception {
        start("mode=auto&correlate=header.k&partCount=header.n" + store);
        routes.send("collect:x", "c", "k", 1);
        routes.send("collect:x", "a", "k", 1, "n", 3);
        routes.send("collect:x", "b", "k", 1);
        Exchange set = routes.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of("c", "a", "b"));
        assertThat(Sink.setOf(set).getCompletedBy()).isEqualTo("parts");
    }

    @Test
    void theBuilderTakesExpressions() throws Exception {
        routes.start(r -> r.from(Collect.from("x").count(r.header("n")).timeout(r.header("t")))
                .process(routes.out));
        routes.send("collect:x", "a", "n", 1);
        routes.send("collect:x", "b", "t", "1s");
        routes.advance(Duration.ofSeconds(1));
        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody())).containsExactly(List.of("a"), List.of("b"));
    }
}
