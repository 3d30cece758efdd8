package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FanInTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource({
        "multicast,false", "wireTap,false", "seda,false", "recipientList,false",
        "multicast,true", "wireTap,true", "seda,true", "recipientList,true"
    })
    void overlappingRunsNeverMix(String fanOut, boolean pooled) throws Exception {
        int runs = 10_000;
        routes.pooled(pooled).start(r -> {
            RouteDefinition start = r.from("seda:start?concurrentConsumers=4&size=10000&pollTimeout=20");
            // Now and then, Camel's pool takes back a copy of a parallel fan-out that is still running.
            switch (fanOut) {
                case "multicast" ->
                    start.multicast().parallelProcessing(!pooled).to("direct:a", "direct:b");
                case "wireTap" -> start.wireTap("direct:a").wireTap("direct:b");
                case "seda" -> start.to("seda:a?blockWhenFull=true").to("seda:b?blockWhenFull=true");
                default -> start.recipientList(r.header("to")).parallelProcessing(!pooled);
            }
            for (String wire : List.of("a", "b")) {
                r.from(
                                fanOut.equals("seda")
                                        ? "seda:" + wire + "?concurrentConsumers=3&pollTimeout=20"
                                        : "direct:" + wire)
                        .setBody(r.simple(wire + "${body}"))
                        .to("collect:x");
            }
            r.from("collect:x").process(routes.out);
        });

        for (int run = 0; run < runs; run++) {
            routes.send("seda:start", run, "to", "direct:a,direct:b", "run", run);
        }

        Set<Object> seen = new HashSet<>();
        for (int i = 0; i < runs; i++) {
            Message joined = routes.out.next().getMessage();
            Object run = joined.getHeader("run");
            assertThat(joined.getBody()).isEqualTo(List.of("a" + run, "b" + run));
            seen.add(run);
        }
        assertThat(seen).hasSize(runs);
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @Test
    void twoReadsKeepTheirVariablesApart() throws Exception {
        Map<String, Object> patient = Map.of("resourceType", "Patient", "id", "synthetic-1");
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:cover", "direct:read");
            r.from("direct:read")
                    .routeId("fhir_read_1")
                    .setVariable("fhir", r.constant(Map.of("read", Map.of("id", "synthetic-1"))))
                    .setBody(r.constant(patient))
                    .to("collect:x");
            r.from("direct:cover")
                    .routeId("eligibility_1")
                    .setBody(r.constant(Map.of("eligible", true)))
                    .to("collect:x");
            r.from("collect:x")
                    .setHeader("id", r.simple("${variable.collect.results[0].variables[fhir][read][id]}"))
                    .process(routes.out);
        });

        routes.send("direct:start", "");

        Exchange joined = routes.out.next();
        assertThat(joined.getMessage().getBody()).isEqualTo(List.of(patient, Map.of("eligible", true)));
        assertThat(joined.getVariables()).containsOnlyKeys("collect");
        assertThat(joined.getMessage().getHeader("id")).isEqualTo("synthetic-1");
        JsonNode json = new ObjectMapper().valueToTree(Sink.setOf(joined));
        assertThat(json.at("/completedBy").asText()).isEqualTo("wires");
        assertThat(json.at("/results/0/source").asText()).isEqualTo("fhir_read_1");
        assertThat(json.at("/results/0/variables/fhir/read/id").asText()).isEqualTo("synthetic-1");
        assertThat(json.at("/results/1").fieldNames())
                .toIterable()
                .containsExactly("source", "index", "path", "status", "payload", "timestamp");
    }

    @Test
    void failedAndSkippedBranchesSettleTheirSlots() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b", "seda:c");
            r.from("direct:a").routeId("a").to("collect:x");
            r.from("direct:b")
                    .routeId("b")
                    .throwException(new IllegalStateException("down"))
                    .to("collect:x");
            r.from("seda:c?pollTimeout=20")
                    .routeId("c")
                    .filter(r.constant(false))
                    .to("collect:x");
            r.from("collect:x")
                    .onException(Exception.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
        });

        assertThat(routes.trySend("direct:start", "x").getException()).hasMessage("down");

        Exchange failed = routes.errors.next();
        assertThat(Sink.statusesOf(failed)).containsExactly("ok", "failed", "skipped");
        assertThat(Sink.caughtBy(failed))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContaining("wire 'b' failed: down");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void nestedSplitsAreRejoinedAtEachLevel() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .split(r.body())
                    .split(r.body())
                    .filter(r.simple("${body} != 3"))
                    .to("collect:lines");
            r.from("collect:lines?mode=auto").to("collect:orders");
            r.from("collect:orders?mode=auto").process(routes.out);
        });

        routes.send("direct:start", List.of(List.of(1, 2), List.of(), List.of(3, 4)));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(List.of(1, 2), List.of(), List.of(4)));
    }

    @Test
    void aStopSendsTheOpenBatchOnThroughSeda() throws Exception {
        routes.start(r -> {
            r.from("collect:x?mode=time&window=60s").to("seda:next");
            r.from("seda:next?pollTimeout=20").process(routes.out);
        });
        routes.send("collect:x", 1);
        routes.send("collect:x", 2);

        routes.close();

        Exchange batch = routes.out.next();
        assertThat(batch.getMessage().getBody()).isEqualTo(List.of(1, 2));
        assertThat(Sink.setOf(batch).getCompletedBy()).isEqualTo("stop");
    }
}
