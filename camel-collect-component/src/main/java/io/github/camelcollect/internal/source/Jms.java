package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.support.PropertyBindingSupport;

/** The consumers of camel-jms and camel-sjms, and of those built on them: {@code amqp:}, {@code activemq:} and {@code sjms2:}. */
final class Jms {

    private static final String SPRING = "jms.JmsEndpoint";
    private static final String SIMPLE = "sjms.SjmsEndpoint";

    /** By its name, by its number in JMS, and by Camel's number for none. */
    private static final Set<String> DEFAULT_MODE = Set.of("AUTO_ACKNOWLEDGE", "1", "-1");

    private static final Pattern MODE_IN_URI = Pattern.compile("(?i)acknowledgementMode(Name)?=");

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
        if (!isConsumedBy(consumer) || hasChosenMode(endpoint)) {
            return;
        }
        if (Reflection.isA(endpoint, SIMPLE)) {
            set(endpoint, endpoint, Map.of("transacted", true));
        } else {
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

    /** Spring Boot's starters write each default onto the component, so the default mode counts as chosen only in the URI. */
    private static boolean hasChosenMode(Endpoint endpoint) {
        return ConsumerTable.isSet(endpoint, "transacted")
                || MODE_IN_URI.matcher(endpoint.getEndpointUri()).find()
                || Stream.of("acknowledgementMode", "acknowledgementModeName")
                        .map(option -> ConsumerTable.option(endpoint, option))
                        .anyMatch(mode -> mode != null && !DEFAULT_MODE.contains(mode.toString()));
    }

    private static void set(Endpoint of, Object target, Map<String, Object> options) {
        PropertyBindingSupport.build().withMandatory(true).bind(of.getCamelContext(), target, new HashMap<>(options));
    }

    /** The endpoint behind {@code master:} and the like. */
    private static Endpoint unwrap(Endpoint endpoint) {
        return endpoint instanceof DelegateEndpoint wrapper ? unwrap(wrapper.getEndpoint()) : endpoint;
    }
}
