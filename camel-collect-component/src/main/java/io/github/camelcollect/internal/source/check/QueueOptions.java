package io.github.camelcollect.internal.source.check;

import java.net.URISyntaxException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** What the URI of a {@code seda:} queue says. The endpoint is not asked, as whichever is made first decides the size of the queue. */
public final class QueueOptions {
    private QueueOptions() {}

    /** The option by which a send to this URI may drop its message without an error; null if there is none. */
    public static @Nullable String discardingOnSend(CamelContext context, String uri) {
        Map<String, Object> options = parse(uri);
        Component component = context.hasComponent(StringHelper.before(uri, ":", uri));
        if (component != null) {
            options.putIfAbsent(
                    "discardWhenFull",
                    PluginHelper.getBeanIntrospection(context)
                            .getOrElseProperty(component, "defaultDiscardWhenFull", false, false));
        }
        return has(options, "discardWhenFull", "true")
                ? "discardWhenFull"
                : has(options, "discardIfNoConsumers", "true") ? "discardIfNoConsumers" : null;
    }

    static boolean purgesWhenStopping(String uri) {
        return has(parse(uri), "purgeWhenStopping", "true");
    }

    /** Whether a sender to this URI goes on only when the queue's route is done. */
    static boolean hasSenderWait(String uri) {
        Map<String, Object> options = parse(uri);
        return has(options, "waitForTaskToComplete", "Always") || has(options, "exchangePattern", "InOut");
    }

    private static boolean has(Map<String, Object> options, String name, String value) {
        return value.equalsIgnoreCase(String.valueOf(options.get(name)));
    }

    private static Map<String, Object> parse(String uri) {
        try {
            // Camel takes the names of options in any case.
            Map<String, Object> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            options.putAll(URISupport.parseQuery(URISupport.extractQuery(uri), true));
            return options;
        } catch (URISyntaxException e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
    }
}
