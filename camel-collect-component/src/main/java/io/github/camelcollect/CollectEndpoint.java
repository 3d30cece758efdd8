package io.github.camelcollect;

import io.github.camelcollect.internal.options.beans.SendOptions;
import org.apache.camel.AsyncEndpoint;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Join the branches of a fan-out, batch messages, or rejoin a split, and shape the result. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "collect",
        title = "Collect",
        syntax = "collect:name",
        remote = false,
        generateConfigurer = false,
        category = Category.CORE,
        headersClass = CollectHeaders.class)
@SuppressWarnings("UnusedVariable") // The build reads the fields for the catalog.
public abstract class CollectEndpoint extends DefaultEndpoint implements AsyncEndpoint {

    /** The name of the collector. One route consumes it, and any number send to it. */
    @UriPath
    @Metadata(required = true)
    private final String name;

    /** With the next field, this tells the catalog where the options are declared. Neither holds their values. */
    @UriParam
    private @Nullable CollectConfiguration configuration;

    @UriParam
    private @Nullable SendOptions sendOptions;

    CollectEndpoint(String uri, CollectComponent component, String name) {
        super(uri, component);

        this.name = name;
    }

    public String getName() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return false;
    }
}
