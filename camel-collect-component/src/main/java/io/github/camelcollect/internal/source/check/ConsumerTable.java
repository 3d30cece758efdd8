package io.github.camelcollect.internal.source.check;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Component;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.BeanIntrospection;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * The consumers that have nothing to acknowledge: nobody keeps their messages until they say so, and would give them again after a
 * crash. Any other is taken to acknowledge. {@code ConsumerTableTest} checks the names and the options against Camel's catalog.
 */
public final class ConsumerTable {
    private static final String CLOCKS = "timer scheduler cron quartz once dataset";

    private static final String IN_PROCESS = """
            direct seda stub disruptor disruptor-vm kamelet browse event spring-event reactive-streams vertx stream shell
            ai-tool langchain4j-tools""";

    private static final String CALLERS_AND_SOCKETS = """
            rest rest-api rest-openapi platform-http servlet jetty undertow netty-http webhook cxf cxfrs spring-ws grpc thrift
            avro a2a coap coaps coap+tcp coaps+tcp netty mina vertx-websocket atmosphere-websocket cometd cometds irc xmpp jgroups""";

    private static final String WATCHERS = """
            file-watch jmx snmp plc4x milo-client milo-server asterisk atom rss weather git docker
            ssh pgevent spring-redis consul zookeeper ehcache jcache infinispan infinispan-embedded ignite-cache ignite-events
            hazelcast-instance hazelcast-list hazelcast-map hazelcast-multimap hazelcast-replicatedmap hazelcast-set hazelcast-topic
            kubernetes-config-maps kubernetes-custom-resources kubernetes-deployments kubernetes-events kubernetes-hpa
            kubernetes-namespaces kubernetes-nodes kubernetes-pods kubernetes-replication-controllers kubernetes-services
            openshift-deploymentconfigs""";

    static final Set<String> NOTHING_TO_ACKNOWLEDGE = Set.of(
            String.join(" ", CLOCKS, IN_PROCESS, CALLERS_AND_SOCKETS, WATCHERS).split("\\s+"));

    /** These only read, unless they have one of their options. Kafka without a group starts afresh each time. */
    static final Map<String, List<String>> ACKNOWLEDGES_ONLY_WITH = Map.of(
            "sql", List.of("onConsume", "onConsumeBatchComplete"),
            "mybatis", List.of("onConsume"),
            "jooq", List.of("consumeDelete"),
            "mongodb", List.of("persistentTailTracking"),
            "nats", List.of("jetstreamEnabled"),
            "kafka", List.of("groupId", "offsetRepository"));

    private ConsumerTable() {}

    public static boolean acknowledges(Endpoint endpoint) {
        String name = componentName(endpoint);
        // A component that is for sending, such as http:, answers a poll with a request of its own.
        if (NOTHING_TO_ACKNOWLEDGE.contains(name)
                || Stream.of(endpoint.getClass().getAnnotationsByType(UriEndpoint.class))
                        .anyMatch(UriEndpoint::producerOnly)) {
            return false;
        } else if (endpoint instanceof DelegateEndpoint wrapper) {
            // As master: is.
            return acknowledges(wrapper.getEndpoint());
        }
        List<String> options = ACKNOWLEDGES_ONLY_WITH.get(name);
        if (options != null) {
            return options.stream().anyMatch(option -> isSet(endpoint, option));
        }
        // A file that is left where it is, and of which no note is kept, is read again at each poll.
        return !isSet(endpoint, "noop") || isSet(endpoint, "idempotent");
    }

    /** The listeners of JMS and RabbitMQ acknowledge when they return, which with this option is as soon as a step has to wait. */
    static boolean acknowledgesEarly(Endpoint endpoint) {
        return endpoint instanceof DelegateEndpoint wrapper
                ? acknowledgesEarly(wrapper.getEndpoint())
                : isSet(endpoint, "asyncConsumer") && !isSet(endpoint, "transacted") && !isSet(endpoint, "synchronous");
    }

    /** The value of an option, which some endpoints keep in a bean of their own; null if there is none. */
    public static @Nullable Object option(Endpoint endpoint, String name) {
        BeanIntrospection beans = PluginHelper.getBeanIntrospection(endpoint.getCamelContext());
        Object configuration = beans.getOrElseProperty(endpoint, "configuration", endpoint, false);
        Object own = beans.getOrElseProperty(endpoint, name, null, false);
        return own != null || configuration == null ? own : beans.getOrElseProperty(configuration, name, null, false);
    }

    public static boolean isSet(Endpoint endpoint, String name) {
        return !Objects.equals(Objects.requireNonNullElse(option(endpoint, name), false), false);
    }

    /** The component's own name, and not the one that it is registered under. So a test that stubs {@code jms:} has {@code stub}. */
    private static String componentName(Endpoint endpoint) {
        Component component = endpoint.getComponent();
        String own = component == null ? null : component.getDefaultName();
        return own != null ? own : StringHelper.before(endpoint.getEndpointUri(), ":", "");
    }
}
