package io.github.camelcollect.kills;

import io.github.camelcollect.kills.Workload.Message;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Two JMS queues, on an Artemis broker in this process that listens on loopback. */
final class Queues implements Source, AutoCloseable {
    private final String address = freeAddress();
    private final EmbeddedActiveMQ broker = new EmbeddedActiveMQ();

    Queues() throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration("tcp", address);
        // By default the broker drops a message after ten attempts, which an outage of the database uses up.
        configuration.addAddressSetting("#", new AddressSettings().setMaxDeliveryAttempts(-1));
        for (String wire : Workload.WIRES) {
            configuration.addQueueConfiguration(QueueConfiguration.of(wire).setRoutingType(RoutingType.ANYCAST));
        }
        broker.setConfiguration(configuration).start();
    }

    /** With a transaction manager, Spring would open a connection for each message, as there is no pool. */
    @Override
    public String uri() {
        return "jms:WIRE?transacted=true&lazyCreateTransactionManager=false";
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public boolean isBroker() {
        return true;
    }

    /** A queue with two consumers keeps no order, so it holds one message of each key at a time. */
    @Override
    public boolean canTakeRound() {
        return isDrained();
    }

    @Override
    public void offer(List<Message> messages) throws JMSException {
        try (var factory = new ActiveMQConnectionFactory(address);
                Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            Map<String, MessageProducer> producers = new HashMap<>();
            for (String wire : Workload.WIRES) {
                producers.put(wire, session.createProducer(session.createQueue(wire)));
            }
            for (Message message : messages) {
                producers.get(message.wire()).send(session.createTextMessage(message.body()));
            }
            session.commit();
        }
    }

    @Override
    public boolean isDrained() {
        return Workload.WIRES.stream()
                .allMatch(wire -> broker.getActiveMQServer().locateQueue(wire).getMessageCount() == 0);
    }

    @Override
    public void close() throws Exception {
        broker.stop();
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return "tcp://127.0.0.1:" + socket.getLocalPort();
        }
    }
}
