package io.github.camelcollect.examples.readings;

import org.apache.camel.builder.RouteBuilder;

/** Each partition is committed only up to its first reading that is not yet in the table. */
public final class ReadingRoutes extends RouteBuilder {
    @Override
    public void configure() {
        // The instance id lets a restart take over at once, before the broker has missed the process that died.
        from("kafka:readings?brokers={{input}}&groupId=import&groupInstanceId=one&autoOffsetReset=earliest"
                        + "&batching=true&maxPollRecords=500&pollTimeoutMs=200&batchingIntervalMs=200")
                .to("collect:readings?each=body");

        // A reading may come twice, so it is merged.
        from("collect:readings?count=500&window=200&correlate=body.device&parseJson=true")
                .to("sql:MERGE INTO readings VALUES (:#id, :#device, :#celsius)?batch=true&dataSource=#db");
    }
}
