package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import org.apache.camel.Endpoint;
import org.jspecify.annotations.Nullable;

/** A {@code collect:} endpoint, as the route model names it in a {@code from} or a {@code to}. */
public interface CollectorEndpoint extends Endpoint {

    /** The endpoint of ours behind this one, which an interceptor or a mock may have wrapped; null for any other. */
    static @Nullable CollectorEndpoint of(@Nullable Endpoint endpoint) {
        return endpoint != null && Address.unwrap(endpoint) instanceof CollectorEndpoint ours ? ours : null;
    }

    String getName();

    CollectorRef collectorRef();

    /** The options as those of a {@code from}. Throws {@link IllegalArgumentException} if they are not valid. */
    Settings settings();

    /** The options as those of a {@code to}. Throws {@link IllegalArgumentException} if they are not valid. */
    SendSettings wireSettings();

    /** The URI that a {@code from} was given, in a form whose values Camel will not change. */
    String guard(String typedUri);
}
