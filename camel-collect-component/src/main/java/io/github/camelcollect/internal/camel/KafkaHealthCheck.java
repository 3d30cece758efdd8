package io.github.camelcollect.internal.camel;

import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkClient;

/** Camel's check asks only Kafka's own class whether it reaches a broker. This one also asks the clients that we have wrapped. */
public record KafkaHealthCheck(HealthCheck camels, KafkaConsumer consumer, BooleanSupplier reachesBroker)
        implements HealthCheck {

    /** Goes around the check that the consumer makes each time that it starts. */
    public static void install(KafkaConsumer consumer, BooleanSupplier reachesBroker) {
        HealthCheck camels = consumer.getHealthCheck();
        if (camels != null && !(camels instanceof KafkaHealthCheck)) {
            consumer.setHealthCheck(new KafkaHealthCheck(camels, consumer, reachesBroker));
        }
    }

    /** Camel's own test, by which a client of any other make is always ready. */
    public static boolean reachesBroker(Consumer<?, ?> client) {
        try {
            Object delegate = Reflection.field(client, "delegate");
            return !(Reflection.<Object>field(delegate, "client") instanceof ConsumerNetworkClient network)
                    || network.hasReadyNodes(System.currentTimeMillis());
        } catch (RuntimeCamelException ofAnotherMake) {
            return true;
        }
    }

    @Override
    public Result call(Map<String, Object> options) {
        Result result = camels.call(options);
        if (result.getState() != State.UP || reachesBroker.getAsBoolean()) {
            return result;
        }
        KafkaConfiguration configuration = consumer.getEndpoint().getConfiguration();
        return HealthCheckResultBuilder.on(this)
                .down()
                .message("KafkaConsumer is not ready")
                .details(result.getDetails())
                .detail("bootstrap.servers", String.valueOf(configuration.getBrokers()))
                .detail("group.id", configuration.getGroupId())
                .detail("route.id", consumer.getRouteId())
                .detail("topic", configuration.getTopic())
                .build();
    }

    @Override
    public String getId() {
        return camels.getId();
    }

    @Override
    public String getGroup() {
        return camels.getGroup();
    }

    @Override
    public boolean isEnabled() {
        return camels.isEnabled();
    }

    @Override
    public void setEnabled(boolean enabled) {
        camels.setEnabled(enabled);
    }
}
