package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.modes.Cases.eventually;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.Exchange;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With Artemis, inside this JVM. */
class BrokerTest {
    private static final String BROKER = "vm://41";
    private static final EmbeddedActiveMQ ARTEMIS = new EmbeddedActiveMQ();

    @RegisterExtension
    final Routes routes = new Routes();

    @BeforeAll
    static void startTheBroker() throws Exception {
        ARTEMIS.setConfiguration(new ConfigurationImpl()
                        .setPersistenceEnabled(false)
                        .setSecurityEnabled(false)
                        .setJMXManagementEnabled(false)
                        .addAcceptorConfiguration("vm", BROKER))
                .start();
    }

    @AfterAll
    static void stopTheBroker() throws Exception {
        ARTEMIS.stop();
    }

    @BeforeEach
    void connect() {
        JmsComponent jms = JmsComponent.jmsComponent(new ActiveMQConnectionFactory(BROKER + "?consumerWindowSize=0"));
        jms.getConfiguration().setReceiveTimeout(50);
        routes.context.addComponent("jms", jms);
    }

    @Test
    void partsAreRejoinedBehindTheBroker() throws Exception {
        rejoining(
                routes,
                "mode=auto&correlate=header.order&partIndex=header.i&partCount=header.n&acknowledge=atSend",
                r -> {
                    r.from("direct:in")
                            .split(r.body())
                            .streaming()
                            .setHeader("i", r.exchangeProperty(Exchange.SPLIT_INDEX))
                            .setHeader("n", r.exchangeProperty(Exchange.SPLIT_SIZE))
                            .to("jms:parts");
                    r.from("jms:parts?concurrentConsumers=3").to("collect:x");
                });
        for (int order = 1; order <= 8; order++) {
            routes.send("direct:in", texts(order), "order", order);
        }
        for (int i = 0; i < 8; i++) {
            Exchange joined = routes.out.next();
            assertThat(joined.getMessage().getBody())
                    .isEqualTo(texts(Integer.parseInt(setOf(joined).getKey())));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "batches, mode=mixed&count=4&window=200",
        "splits, mode=auto&correlate=header.k&partIndex=header.i&partCount=header.n&timeout=20s"
    })
    void whatTheRouteFailsOnIsRedeliveredWithNothingLost(String queue, String options) throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("jms:" + queue + "?concurrentConsumers=4&transacted=true&errorHandlerLoggingLevel=OFF")
                    .to("collect:x?await=true");
            r.from("collect:x?" + options)
                    .filter(exchange -> attempts.incrementAndGet() <= 2)
                    .throwException(new IllegalStateException("down"))
                    .end()
                    .split(r.body())
                    .process(routes.out);
        });
        int messages = queue.equals("batches") ? 20 : 4;
        upTo(messages).forEach(n -> routes.send("jms:" + queue, "m" + n, "k", "a", "i", n - 1, "n", messages));
        eventually(() -> ARTEMIS.getActiveMQServer().locateQueue(queue).getMessagesAcknowledged() == messages);
        List<Object> seen = new ArrayList<>();
        while (routes.out.size() > 0) {
            seen.add(routes.out.nextBody());
        }
        assertThat(seen).containsExactlyInAnyOrderElementsOf(texts(messages));
    }

    @Test
    void aFanInWhoseRouteFailsIsRolledBackWithNoOption() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        routes.start(r -> {
            r.errorHandler(r.defaultErrorHandler().logExhausted(false));
            r.from("jms:visits?transacted=true&errorHandlerLoggingLevel=OFF")
                    .multicast()
                    .parallelProcessing()
                    .to("collect:x?wire=a", "collect:x?wire=b");
            r.from("collect:x").validate(set -> attempts.incrementAndGet() > 2).process(routes.out);
        });

        routes.send("jms:visits", "ada");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("ada", "ada"));
        eventually(() -> ARTEMIS.getActiveMQServer().locateQueue("visits").getMessagesAcknowledged() == 1);
    }

    private static List<String> texts(int count) {
        return upTo(count).stream().map(n -> "m" + n).toList();
    }
}
