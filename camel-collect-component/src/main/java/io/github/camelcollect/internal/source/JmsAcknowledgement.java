package io.github.camelcollect.internal.source;

import java.util.Objects;
import org.apache.camel.Consumer;

/**
 * By default a JMS consumer acknowledges a message before its route runs. While a collector's database is down, it would empty
 * its queue into sends that fail. So unless the user has chosen a mode, it acknowledges after the route.
 */
final class JmsAcknowledgement {
    private static final String AFTER_ROUTE = "CLIENT_ACKNOWLEDGE";

    private JmsAcknowledgement() {}

    /** Does nothing for any other consumer. It goes by names, as camel-jms may be absent. */
    static void afterRoute(Consumer consumer) {
        if (!consumer.getClass().getName().equals("org.apache.camel.component.jms.JmsConsumer")) {
            return;
        }
        Object options = get(consumer.getEndpoint(), "getConfiguration");
        if (get(options, "isTransacted").equals(false)
                && get(options, "getAcknowledgementMode").equals(-1)
                && ConsumedFile.call(options, "getAcknowledgementModeName") == null) {
            // The first container has been made already, and a restart makes another from the options.
            ConsumedFile.call(get(consumer, "getListenerContainer"), "setSessionAcknowledgeModeName", AFTER_ROUTE);
            ConsumedFile.call(options, "setAcknowledgementModeName", AFTER_ROUTE);
        }
    }

    private static Object get(Object owner, String getter) {
        return Objects.requireNonNull(ConsumedFile.call(owner, getter));
    }
}
