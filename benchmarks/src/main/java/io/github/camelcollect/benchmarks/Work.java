package io.github.camelcollect.benchmarks;

import io.github.camelcollect.Collect;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy;

/** The jobs, and how each contender is set up to do them. */
public enum Work {
    KEYED,
    BATCH,
    FAN_OUT,
    SPLIT,
    MULTICAST_STRATEGY,
    SPLIT_STRATEGY,
    REDUCE,
    BYSTANDER,
    STORED_KEYED,
    STORED_BATCH,
    EACH_BATCH,
    EACH_KEYED,
    STORED_EACH_BATCH,
    STORED_EACH_KEYED;

    private static final List<String> WIRES = List.of("a", "b", "c");
    private static final List<Integer> THOUSAND =
            IntStream.range(0, 1000).boxed().toList();
    /** So many sets are open at once on each thread. */
    private static final int OVERLAP = 8;

    boolean isStored() {
        return name().startsWith("STORED");
    }

    Rig rig(Contender contender) throws Exception {
        Rig rig = new Rig();
        DataSource database = isStored() ? rig.closing(Postgres.emptySchema()) : null;
        return switch (this) {
            case KEYED, STORED_KEYED ->
                keyed(rig, new Joins(rig, contender, database).keyed(WIRES, Duration.ofMinutes(1)));
            case BATCH -> batch(rig, new Joins(rig, contender, null).batch(100), 100);
            case STORED_BATCH -> batch(rig, new Joins(rig, contender, database).batch(1000), 1000);
            case EACH_BATCH, STORED_EACH_BATCH -> new Lists(rig, contender, database).batch();
            case EACH_KEYED, STORED_EACH_KEYED -> new Lists(rig, contender, database).keyed(WIRES);
            case FAN_OUT -> fanOut(rig, contender);
            case SPLIT -> split(rig, contender);
            case MULTICAST_STRATEGY -> multicastStrategy(rig, contender);
            case SPLIT_STRATEGY ->
                sending(
                        rig.routes(r -> r.from("direct:in")
                                .split(r.body(), strategy(contender))
                                .process(exchange -> {})
                                .end()
                                .process(rig.sink)),
                        THOUSAND,
                        THOUSAND.size());
            case REDUCE -> reduce(rig, contender);
            case BYSTANDER -> bystander(rig, contender);
        };
    }

    private static Rig keyed(Rig rig, Joins.Inlet inlet) {
        return rig.steps(OVERLAP * WIRES.size(), (thread, round) -> {
            String[] keys = new String[OVERLAP];
            Arrays.setAll(keys, i -> thread + "-" + (round * OVERLAP + i));
            for (int wire = 0; wire < WIRES.size(); wire++) {
                for (String key : keys) {
                    inlet.send(wire, key, "value");
                }
            }
        });
    }

    private static Rig batch(Rig rig, Joins.Inlet inlet, int size) {
        return rig.steps(size, (thread, round) -> {
            for (int i = 0; i < size; i++) {
                inlet.send(0, "all", "value");
            }
        });
    }

    private static Rig fanOut(Rig rig, Contender contender) throws Exception {
        rig.routes(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b", "direct:c");
            for (String wire : WIRES) {
                RouteDefinition branch = r.from("direct:" + wire).setBody(r.constant(wire));
                switch (contender) {
                    case COLLECT -> branch.to("collect:x");
                    case FLOOR -> branch.process(rig.sink);
                    default -> branch.to("direct:join");
                }
            }
            if (contender == Contender.COLLECT) {
                r.from("collect:x").process(rig.sink);
            } else {
                Joins.aggregate(r.from("direct:join"), r.exchangeProperty(Exchange.CORRELATION_ID), contender)
                        .completionSize(3)
                        .process(rig.sink);
            }
        });
        return sending(rig, "value", WIRES.size());
    }

    private static Rig split(Rig rig, Contender contender) throws Exception {
        rig.routes(r -> {
            SplitDefinition parts = r.from("direct:in").split(r.body());
            if (contender == Contender.COLLECT) {
                parts.to("collect:x");
                r.from("collect:x?mode=auto").process(rig.sink);
            } else if (contender == Contender.FLOOR) {
                parts.process(rig.sink);
            } else {
                Joins.aggregate(parts, r.exchangeProperty(Exchange.CORRELATION_ID), contender)
                        .completionSize(r.exchangeProperty(Exchange.SPLIT_SIZE))
                        .process(rig.sink);
            }
        });
        return sending(rig, THOUSAND, THOUSAND.size());
    }

    private static Rig multicastStrategy(Rig rig, Contender contender) throws Exception {
        rig.routes(r -> {
            r.from("direct:in")
                    .multicast(strategy(contender))
                    .to("direct:a", "direct:b", "direct:c")
                    .end()
                    .process(rig.sink);
            WIRES.forEach(wire -> r.from("direct:" + wire).setBody(r.constant(wire)));
        });
        return sending(rig, "value", WIRES.size());
    }

    private static AggregationStrategy strategy(Contender contender) {
        return contender == Contender.COLLECT ? Collect.array() : new GroupedBodyAggregationStrategy();
    }

    /** Each sums a hundred ones. The peer is the cheapest way to do so with the step: its result is the next accumulator. */
    private static Rig reduce(Rig rig, Contender contender) throws Exception {
        Endpoint in = rig.context.getEndpoint("direct:in");
        if (contender == Contender.COLLECT) {
            rig.routes(r -> {
                r.from(in).to("collect:x");
                r.from("collect:x?mode=count&count=100&reduce=$A + payload&initial=0")
                        .process(exchange -> rig.cameOut(exchange.getMessage().getBody(Integer.class)));
            });
            return batch(rig, (wire, key, body) -> rig.template().sendBody(in, 1), 100);
        }
        rig.routes(r -> r.from(in).to("jsonata:classpath:sum.jsonata"));
        return rig.steps(100, (thread, round) -> {
            Object sum = 0;
            for (int i = 0; i < 100; i++) {
                sum = rig.template().requestBody(in, Map.of("sum", sum, "payload", 1));
            }
            rig.cameOut(Integer.parseInt(sum.toString()));
        });
    }

    private static Rig bystander(Rig rig, Contender contender) throws Exception {
        rig.routes(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            Stream.of("a", "b")
                    .forEach(name -> r.from("direct:" + name)
                            .filter(r.body().isNotNull())
                            .process(rig.sink));
            String idle = contender == Contender.COLLECT ? "collect:x" : "direct:x";
            r.from("direct:other").multicast().to(idle, idle);
            r.from(idle).process(rig.sink);
        });
        return sending(rig, "value", 2);
    }

    private static Rig sending(Rig rig, Object body, int messages) {
        Endpoint in = rig.context.getEndpoint("direct:in");
        return rig.steps(messages, (thread, round) -> rig.template().sendBody(in, body));
    }
}
