package io.github.camelcollect;

import io.github.camelcollect.internal.options.beans.CompletionOptions;
import io.github.camelcollect.internal.strategy.Strategy;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** A {@link CollectStrategy} for YAML and XML routes, with the options as bean properties. They are read at start-up. */
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public non-sealed class CollectStrategyBean extends CompletionOptions implements StrategyFacade {
    /** The branches, comma separated, that a set goes on without. */
    @UriParam
    private @Nullable String optional;

    /** In aggregate, the expression that says which of the wires a message came by. */
    @UriParam
    private @Nullable String wireBy;

    /** The packages, comma separated, whose classes an aggregation repository may store as JSON. */
    @UriParam
    private @Nullable String storedTypes;

    /** The application's own Jackson 2 or 3 mapper, for the classes in storedTypes. */
    @UriParam
    private @Nullable Object objectMapper;

    final Strategy strategy = new Strategy(this::toMap);

    public void setOptional(@Nullable String optional) {
        this.optional = optional;
    }

    public void setWireBy(@Nullable String wireBy) {
        this.wireBy = wireBy;
    }

    public void setObjectMapper(@Nullable Object objectMapper) {
        this.objectMapper = objectMapper;
    }

    public void setStoredTypes(@Nullable String storedTypes) {
        this.storedTypes = storedTypes;
    }
}
