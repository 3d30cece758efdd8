package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.AggregateDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs each row of the README's table through {@code aggregate()} and through a collector. */
class ComparisonTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final Sink aggregated = new Sink();

    @Test
    void aBranchThrows() throws Exception {
        routes.start(r -> {
            r.from("direct:visit").multicast().to("direct:patient", "direct:cover");
            r.from("direct:patient").to("direct:aggregate", "collect:visit");
            r.from("direct:cover")
                    .routeId("cover")
                    .throwException(new IllegalStateException("down"))
                    .to("direct:aggregate", "collect:visit");
            pairs(r).completionTimeout(50).completionTimeoutCheckerInterval(10).process(aggregated);
            r.from("collect:visit")
                    .onException(BranchFailedException.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
        });

        routes.trySend("direct:visit", "Ada");

        assertThat(aggregated.next().getProperty(Exchange.AGGREGATED_COMPLETED_BY))
                .isEqualTo("timeout");
        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("cover", "down");
    }

    @Test
    void thePaymentComesFirst() throws Exception {
        joinOrdersWithPayments();

        routes.send("direct:payment", "payment");
        routes.send("direct:order", "order");

        assertThat(aggregated.nextBody()).isEqualTo(List.of("payment", "order"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("order", "payment"));
    }

    @Test
    void twoOrdersHaveOneKey() throws Exception {
        joinOrdersWithPayments();

        routes.send("direct:order", "order 1");
        routes.send("direct:order", "order 2");
        routes.send("direct:payment", "payment 1");
        routes.send("direct:payment", "payment 2");

        assertThat(aggregated.nextBody()).isEqualTo(List.of("order 1", "order 2"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("order 1", "payment 1"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("order 2", "payment 2"));
    }

    @Test
    void aFileIsInAnOpenBatch(@TempDir Path theirs, @TempDir Path ours) throws Exception {
        Files.writeString(theirs.resolve("a.txt"), "a");
        Files.writeString(ours.resolve("a.txt"), "a");
        Sink sent = new Sink();
        routes.start(r -> {
            r.from("file:" + theirs + "?initialDelay=0").to("direct:aggregate");
            pairs(r).process(aggregated);
            r.from("file:" + ours + "?initialDelay=0").to("collect:files").process(sent);
            r.from("collect:files?mode=count&count=2").process(routes.out);
        });

        sent.next();
        await().until(() -> Files.exists(theirs.resolve(".camel/a.txt")));
        assertThat(aggregated.size()).isZero();
        assertThat(ours.resolve("a.txt")).exists();

        routes.send("collect:files", "b");
        await().until(() -> Files.exists(ours.resolve(".camel/a.txt")));
        routes.close();
    }

    private void joinOrdersWithPayments() throws Exception {
        routes.start(r -> {
            r.from("direct:order").setHeader("id", r.constant(7)).to("direct:aggregate", "collect:paid");
            r.from("direct:payment").setHeader("id", r.constant(7)).to("direct:aggregate", "collect:paid");
            pairs(r).process(aggregated);
            r.from("collect:paid?correlate=header.id").process(routes.out);
        });
    }

    private static AggregateDefinition pairs(RouteBuilder r) {
        return r.from("direct:aggregate")
                .aggregate(r.constant(7), AggregationStrategies.groupedBody())
                .completionSize(2);
    }
}
