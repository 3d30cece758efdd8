package io.github.camelcollect.internal.camel;

import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.camel.model.FromDefinition;
import org.apache.camel.model.ModelLifecycleStrategy;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;

/** Changes the URI of each {@code from} as its route is added to the model, which is before Camel first reads it. */
public record FromUris(UnaryOperator<String> change) implements ModelLifecycleStrategy {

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
