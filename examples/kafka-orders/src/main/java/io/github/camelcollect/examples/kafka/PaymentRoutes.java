package io.github.camelcollect.examples.kafka;

import java.time.Duration;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;

/** Joins each order with its payment, whichever comes first and on whichever node. */
final class PaymentRoutes extends RouteBuilder {
    /** A record whose send fails, as it does while the database is down, is polled again and not skipped. */
    private static final String CONSUMER = "?groupId=matching&autoOffsetReset=earliest&breakOnFirstError=true"
            + "&autoCommitEnable=false&allowManualCommit=true";

    private final Duration patience;

    PaymentRoutes(Duration patience) {
        this.patience = patience;
    }

    @Override
    public void configure() {
        from("kafka:orders" + CONSUMER).routeId("order").to("collect:paid").process(PaymentRoutes::commitOffset);
        from("kafka:payments" + CONSUMER).routeId("payment").to("collect:paid").process(PaymentRoutes::commitOffset);

        from("collect:paid?dataSource=#db&correlate=body.orderId&combine=object&parseJson=true" + "&timeout="
                        + patience.toMillis() + "&onTimeout=discard&discardUri=direct:review")
                .marshal()
                .json()
                .to("kafka:paid");

        from("direct:review").marshal().json().to("kafka:review");
    }

    /** The send has returned, so the record is in the database. */
    private static void commitOffset(Exchange exchange) {
        exchange.getMessage()
                .getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class)
                .commit();
    }
}
