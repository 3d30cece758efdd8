package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Consumer;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.support.PropertyBindingSupport;

/** The consumers of camel-jms and camel-sjms, and of those built on them: {@code amqp:}, {@code activemq:} and {@code sjms2:}. */
final class Jms {

    private static final String SPRING = "jms.JmsEndpoint";
    private static final String SIMPLE = "sjms.SjmsEndpoint";

    private Jms() {}

    static boolean isConsumedBy(Consumer consumer) {
        Endpoint endpoint = unwrap(consumer.getEndpoint());
        return Reflection.isA(endpoint, SPRING) || Reflection.isA(endpoint, SIMPLE);
    }

    /**
     * By default a message is acknowledged whatever becomes of it. While a collector's database is down, the consumer would empty
     * its queue into sends that fail. So unless the user has chosen a mode, it acknowledges only what has got through its route.
     * That takes a transacted session, as under {@code CLIENT_ACKNOWLEDGE} Artemis counts a bad message's attempts against the next.
     */
    static void acknowledgeAfterRoute(Consumer consumer) {
        Endpoint endpoint = unwrap(consumer.getEndpoint());
        if (!isConsumedBy(consumer) || ConsumerTable.isSet(endpoint, "transacted")) {
            return;
        }
        Object mode = ConsumerTable.option(endpoint, "acknowledgementMode");
        if (Reflection.isA(endpoint, SIMPLE)) {
            // Only the URI tells the default from the same mode chosen on purpose.
            if (String.valueOf(mode).equals("AUTO_ACKNOWLEDGE")
                    && !endpoint.getEndpointUri().toLowerCase(Locale.ROOT).contains("acknowledgementmode=")) {
                set(endpoint, endpoint, Map.of("transacted", true));
            }
        } else if (Objects.equals(mode, -1) && !ConsumerTable.isSet(endpoint, "acknowledgementModeName")) {
            // The first container may have been made already, and a restart makes another from the options.
            Object container = Reflection.call(consumer, "getListenerContainer");
            if (container != null) {
                set(endpoint, container, Map.of("sessionTransacted", true, "exposeListenerSession", false));
            }
            // The route's own sends stay out of the transaction, or a request would never reach whoever answers it.
            set(
                    endpoint,
                    endpoint,
                    Map.of("transacted", true, "lazyCreateTransactionManager", false, "exposeListenerSession", false));
        }
    }

    private static void set(Endpoint of, Object target, Map<String, Object> options) {
        PropertyBindingSupport.build().withMandatory(true).bind(of.getCamelContext(), target, new HashMap<>(options));
    }

    /** The endpoint behind {@code master:} and the like. */
    private static Endpoint unwrap(Endpoint endpoint) {
        return endpoint instanceof DelegateEndpoint wrapper ? unwrap(wrapper.getEndpoint()) : endpoint;
    }
}
