package io.github.camelcollect.internal.camel;

import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Camel versions on which this package's assumptions are tested. */
public final class CamelVersion {

    private static final Logger LOG = LoggerFactory.getLogger(CamelVersion.class);
    private static final List<String> TESTED = List.of("4.18", "4.22");

    private CamelVersion() {}

    public static void warnIfUntested(CamelContext context) {
        if (!isTested(context.getVersion())) {
            LOG.warn(
                    "collect: is tested on Camel {}, and this is {}. It follows runs through Camel's internals, so test that failed and skipped branches are still noticed.",
                    String.join(" or ", TESTED),
                    context.getVersion());
        }
    }

    static boolean isTested(String version) {
        return TESTED.stream().anyMatch(minor -> version.startsWith(minor + "."));
    }

    static IllegalStateException unsupported(Route route, String what) {
        return new IllegalStateException("collect: cannot follow the messages of route '" + route.getId()
                + "', because Camel " + route.getCamelContext().getVersion() + " " + what + ". Use Camel "
                + String.join(" or ", TESTED)
                + ", with its standard routing engine.");
    }
}
