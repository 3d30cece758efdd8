package io.github.camelcollect.examples.kafka;

import java.time.Duration;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualAsyncCommitFactory;

/** Joins each order with its payment, whichever comes first and on whichever node. */
final class PaymentRoutes extends RouteBuilder {
    /** With these, a record's offset is committed once it is in the database, and one whose send fails is read again. */
    private static final String CONSUMER = "?groupId=matching&autoOffsetReset=earliest&batching=true&maxPollRecords=500"
            + "&allowManualCommit=true&kafkaManualCommitFactory=#class:"
            + DefaultKafkaManualAsyncCommitFactory.class.getName();

    private final Duration patience;

    PaymentRoutes(Duration patience) {
        this.patience = patience;
    }

    @Override
    public void configure() {
        from("kafka:orders" + CONSUMER).routeId("order").to("collect:paid?each=body");
        from("kafka:payments" + CONSUMER).routeId("payment").to("collect:paid?each=body");

        from("collect:paid?dataSource=#db&correlate=body.orderId&combine=object&parseJson=true" + "&timeout="
                        + patience.toMillis() + "&onTimeout=discard&discardUri=direct:review")
                .marshal()
                .json()
                .to("kafka:paid");

        from("direct:review").marshal().json().to("kafka:review");
    }
}
