package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With Artemis, inside this JVM. */
class RepeatedJmsMessageTest {
    private static final String BROKER = "vm://43";
    private static final String EACH = "collect:x?mode=count&count=1&combine=first";
    private static final EmbeddedActiveMQ ARTEMIS = new EmbeddedActiveMQ();

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final String url = Db.H2.create();
    private final Routes node = nodes.create(url);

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
        node.context.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory(BROKER)));
    }

    @Test
    void aMessageThatIsRolledBackAfterItsSendCountsOnce() throws Exception {
        AtomicInteger readings = new AtomicInteger();
        node.start(routes -> {
            routes.from("jms:in?transacted=true&receiveTimeout=50")
                    .removeHeaders("*")
                    .to("collect:x")
                    .process(message -> {
                        if (readings.incrementAndGet() % 2 == 1) {
                            throw new IllegalStateException("each first reading fails");
                        }
                    });
            routes.from(EACH).process(node.out);
        });
        node.send("jms:in", "equal");
        node.send("jms:in", "equal");
        await().until(() -> readings.get() == 4 && Sql.count(url, "collect_closed") == 0);
        assertThat(node.out.size()).isEqualTo(2);
    }

    /** Spring Boot's starter sets Camel's default mode on the component, though the user has written none. */
    @ParameterizedTest
    @CsvSource({
        "default, , '', first second",
        "acknowledgementModes, , '', first second",
        "starter, AUTO_ACKNOWLEDGE, '', first second",
        "chosen, , &acknowledgementModeName=AUTO_ACKNOWLEDGE, second",
        "chosenWithStarter, AUTO_ACKNOWLEDGE, &acknowledgementModeName=AUTO_ACKNOWLEDGE, second",
        "chosenForAll, DUPS_OK_ACKNOWLEDGE, '', second"
    })
    void aMessageThatFailsBeforeItIsStoredComesAgainUnlessAModeIsChosen(
            String queue, String componentMode, String mode, String stored) throws Exception {
        node.context
                .getComponent("jms", JmsComponent.class)
                .getConfiguration()
                .setAcknowledgementModeName(componentMode);
        AtomicInteger readings = new AtomicInteger();
        node.start(routes -> {
            routes.from("jms:" + queue + "?receiveTimeout=50" + mode)
                    .routeId("in")
                    .process(message -> {
                        if (readings.incrementAndGet() == 1) {
                            throw new IllegalStateException("the first reading fails");
                        }
                    })
                    .to("collect:x");
            routes.from(EACH).process(node.out);
        });
        for (int start = 0; start < 2; start++) {
            readings.set(0);
            node.send("jms:" + queue, "first");
            node.send("jms:" + queue, "second");
            for (String body : stored.split(" ", -1)) {
                assertThat(node.out.nextBody()).isEqualTo(body);
            }
            node.context.getRouteController().stopRoute("in");
            node.context.getRouteController().startRoute("in");
        }
    }

    @Test
    void eachSubscriberOfATopicCounts() throws Exception {
        node.start(routes -> {
            routes.from("jms:topic:news?receiveTimeout=50")
                    .setBody()
                    .constant("a")
                    .to("collect:x");
            routes.from("jms:topic:news?receiveTimeout=50")
                    .setBody()
                    .constant("b")
                    .to("collect:x");
            routes.from(EACH).process(node.out);
        });
        await().until(() ->
                ARTEMIS.getActiveMQServer().getActiveMQServerControl().getTotalConsumerCount() == 2);
        node.send("jms:topic:news", "news");
        assertThat(List.of(node.out.nextBody(), node.out.nextBody())).containsExactlyInAnyOrder("a", "b");
    }
}
