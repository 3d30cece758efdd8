package io.github.camelcollect.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.support.ExpressionAdapter;
import org.jspecify.annotations.Nullable;

/** Lists of 500 small maps, sent with {@code each} or split into {@code aggregate()}. */
final class Lists {
    private static final int LENGTH = 500;
    private static final int BATCH = 100;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** Without Simple, which would slow the peer. */
    private static final Expression ID = new ExpressionAdapter() {
        @Override
        public @Nullable Object evaluate(Exchange exchange) {
            return ((Map<?, ?>) exchange.getMessage().getBody()).get("id");
        }
    };

    private final Rig rig;
    private final boolean ours;
    private final Joins joins;

    Lists(Rig rig, Contender contender, @Nullable DataSource database) {
        this.rig = rig;
        ours = contender == Contender.COLLECT;
        joins = new Joins(rig, contender, database);
    }

    Rig batch() throws Exception {
        rig.routes(r -> {
            if (ours) {
                r.from("direct:in").to("collect:x?each=body");
                r.from("collect:x?mode=count&count=" + BATCH + joins.stored()).process(rig.sink);
            } else {
                joins.aggregator(r.from("direct:in").split(r.body()), r.constant("all"), BATCH, Duration.ZERO)
                        .process(rig.sink);
            }
        });
        Endpoint in = rig.context.getEndpoint("direct:in");
        List<Object> rows = rows(0);
        return rig.steps(LENGTH, (thread, round) -> rig.template().sendBody(in, rows));
    }

    Rig keyed(List<String> wires) throws Exception {
        rig.routes(r -> {
            if (ours) {
                wires.forEach(wire -> r.from("direct:" + wire).routeId(wire).to("collect:x?each=body"));
                r.from("collect:x?correlate=body.id&timeout=" + TIMEOUT.toMillis() + joins.stored())
                        .process(rig.sink);
            } else {
                joins.aggregator(r.from("direct:in").split(r.body()), ID, wires.size(), TIMEOUT)
                        .process(rig.sink);
            }
        });
        List<Endpoint> inlets = wires.stream()
                .map(wire -> rig.context.getEndpoint("direct:" + (ours ? wire : "in")))
                .toList();
        return rig.steps(LENGTH * wires.size(), (thread, round) -> {
            List<Object> rows = rows(round);
            inlets.forEach(inlet -> rig.template().sendBody(inlet, rows));
        });
    }

    private static List<Object> rows(long round) {
        List<Object> rows = new ArrayList<>(LENGTH);
        for (int i = 0; i < LENGTH; i++) {
            Map<String, Object> row = new HashMap<>(4);
            row.put("id", Long.toString(round * LENGTH + i));
            row.put("amount", i);
            rows.add(row);
        }
        return rows;
    }
}
