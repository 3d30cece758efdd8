package io.github.camelcollect.internal.route.model;

import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/**
 * Where an endpoint URI leads.
 *
 * @param key the same for a send and the routes that consume it
 * @param uri a queue's, with its options; for anything else, the key
 */
public record Address(
        Kind kind, String key, String uri, @Nullable CollectorEndpoint collector) {
    static final Address UNKNOWN = new Address(Kind.EXTERNAL, "", "", null);
    /** A kamelet whose route Camel has yet to make. */
    static final Address KAMELET_TO_COME = new Address(Kind.EXTERNAL, "kamelet:", "kamelet:", null);

    private static final Pattern SCHEME = Pattern.compile("^([^:]*):(//)?(queue:)?");

    public enum Kind {
        /** The sender's own exchange goes through the other route, and comes back. */
        CALL,
        /** A copy goes to the other route, on another thread. */
        QUEUE,
        COLLECTOR,
        /** Whatever comes out at the other end is a new exchange. */
        EXTERNAL
    }

    public boolean inProcess() {
        return kind == Kind.CALL || kind == Kind.QUEUE;
    }

    /** The same for all the URIs of one endpoint or collector. */
    public String name() {
        return collector == null ? key : "collect:" + collector.getName();
    }

    /** The key of the sink inside the kamelet that this address calls. */
    public String sinkKey() {
        return key.replace("kamelet-source:", "kamelet-sink:");
    }

    /** The scheme and path of a URI, without its options. */
    public static String keyOf(String uri) {
        String base = URISupport.stripQuery(uri.strip());
        return SCHEME.matcher(base).replaceFirst("$1:");
    }

    /** Whether a key names a collector. The component may be registered under another name than "collect". */
    public static boolean isCollector(CamelContext context, String key) {
        String scheme = StringHelper.before(key, ":", key);
        return scheme.equals("collect") || context.hasComponent(scheme) instanceof CollectorComponent;
    }

    /** Resolves a URI, free of placeholders, that the route {@code routeId} consumes or sends to. */
    static Address of(CamelContext context, String uri, String routeId, boolean consumed) {
        String key = keyOf(uri);
        String scheme = StringHelper.before(key, ":", key);
        return switch (scheme) {
            case "direct" -> new Address(Kind.CALL, key, key, null);
            case "seda", "disruptor" -> new Address(Kind.QUEUE, key, uri, null);
            case "kamelet" -> kamelet(context, uri, key, routeId, consumed);
            case "ref" -> {
                Endpoint named = context.getRegistry().lookupByNameAndType(key.substring(4), Endpoint.class);
                yield named == null ? UNKNOWN : of(context, named.getEndpointUri(), routeId, consumed);
            }
            default -> {
                CollectorEndpoint collector =
                        isCollector(context, key) ? CollectorEndpoint.of(context.getEndpoint(uri)) : null;
                yield new Address(collector == null ? Kind.EXTERNAL : Kind.COLLECTOR, key, key, collector);
            }
        };
    }

    /** A kamelet is a route made from a template. Its user calls its source, and its sink calls its user. */
    private static Address kamelet(CamelContext context, String uri, String key, String routeId, boolean consumed) {
        boolean inside = key.equals("kamelet:source") || key.equals("kamelet:sink");
        Object instance = routeId;
        if (!inside) {
            // In a running context, to make the endpoint would start one more such route.
            Endpoint endpoint = context.isStarted() ? context.hasEndpoint(uri) : context.getEndpoint(uri);
            if (endpoint == null) {
                return KAMELET_TO_COME;
            }
            instance = PluginHelper.getBeanIntrospection(context)
                    .getOrElseProperty(unwrap(endpoint), "routeId", key, false);
        }
        String called = (inside == consumed ? "kamelet-source:" : "kamelet-sink:") + instance;
        return new Address(Kind.CALL, called, called, null);
    }

    /** The endpoint behind any interceptors and mocks. */
    static Endpoint unwrap(Endpoint endpoint) {
        return endpoint instanceof InterceptSendToEndpoint intercepted
                ? unwrap(intercepted.getOriginalEndpoint())
                : endpoint;
    }
}
