package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;
import org.apache.camel.Endpoint;

/** A {@code collect:} endpoint, as the route model names it in a {@code from} or a {@code to}. */
public interface CollectorEndpoint extends Endpoint {

    TrackingListener junction();

    /** The options as those of a {@code from}. Throws {@link IllegalArgumentException} if they are not valid. */
    Settings settings();

    /** The options as those of a {@code to}. Throws {@link IllegalArgumentException} if they are not valid. */
    WireSettings wireSettings();

    /** Throws {@link IllegalArgumentException} if these options, as those of a {@code to}, do not fit the collector. */
    void checkAgainst(Settings collector);

    /** The URI that a {@code from} was given, in a form whose values Camel will not change. */
    String guard(String typedUri);
}
