package io.github.camelcollect.internal.camel;

import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.camel.CamelContext;
import org.apache.camel.model.FromDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ModelLifecycleStrategy;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;
import org.apache.camel.spi.OnCamelContextInitializing;
import org.apache.camel.support.LifecycleStrategySupport;

/** Changes the URI of each {@code from} as its route is added to the model, which is before Camel first reads it. */
public record FromUris(UnaryOperator<String> change) implements ModelLifecycleStrategy {
    /** A context may still be in its constructor, and have no model yet, so this waits until it initializes. */
    public void applyIn(CamelContext context) {
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt((OnCamelContextInitializing) initializing -> {
            if (initializing instanceof ModelCamelContext model) {
                model.getRouteDefinitions().forEach(this::onAddRouteDefinition);
                model.addModelLifecycleStrategy(this);
            }
        }));
    }

    @Override
    public void onAddRouteDefinition(RouteDefinition route) {
        FromDefinition from = route.getInput();
        String uri = from == null ? null : from.getUri();
        String changed = uri == null ? null : change.apply(uri);
        if (!Objects.equals(changed, uri)) {
            from.setUri(changed);
        }
    }

    @Override
    public void onRemoveRouteDefinition(RouteDefinition route) {}

    @Override
    public void onAddRouteTemplateDefinition(RouteTemplateDefinition template) {}

    @Override
    public void onRemoveRouteTemplateDefinition(RouteTemplateDefinition template) {}
}
