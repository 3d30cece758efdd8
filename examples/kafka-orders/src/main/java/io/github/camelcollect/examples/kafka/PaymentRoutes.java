package io.github.camelcollect.examples.kafka;

import java.time.Duration;
import org.apache.camel.builder.RouteBuilder;

/** Joins each order with its payment, whichever comes first and on whichever node, and writes the pair to a table. */
final class PaymentRoutes extends RouteBuilder {
    /** With a group, a record's offset is committed once it is in the database. */
    private static final String CONSUMER = "?groupId=matching&autoOffsetReset=earliest";

    private final Duration patience;

    PaymentRoutes(Duration patience) {
        this.patience = patience;
    }

    @Override
    public void configure() {
        from("kafka:orders" + CONSUMER).routeId("order").to("collect:paid");
        from("kafka:payments" + CONSUMER).routeId("payment").to("collect:paid");

        // Where db and ledger are one database, the pair leaves the collector in the commit that writes its row.
        from("collect:paid?dataSource=#db&correlate=body.orderId&combine=object&parseJson=true" + "&timeout="
                        + patience.toMillis() + "&onTimeout=discard&discardUri=direct:review")
                .transacted()
                .marshal()
                .json()
                .to("sql:INSERT INTO paid (pair) VALUES (:#${bodyAs(String)})?dataSource=#ledger");

        from("direct:review").marshal().json().to("kafka:review");
    }
}
