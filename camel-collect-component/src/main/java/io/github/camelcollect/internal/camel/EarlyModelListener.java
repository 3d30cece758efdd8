package io.github.camelcollect.internal.camel;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.model.Model;
import org.apache.camel.model.ModelLifecycleStrategy;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.service.BaseService;
import org.jspecify.annotations.Nullable;

/**
 * Has a listener hear of a context's routes from the first one on, though Camel has yet to make the component. This is
 * arranged while the context is in its constructor and has no model, so it waits for Camel's next sign of life. Adding
 * the first route gives one, by making the route controller.
 */
public final class EarlyModelListener extends LifecycleStrategySupport {

    private final ModelLifecycleStrategy listener;
    private final AtomicBoolean listening = new AtomicBoolean();

    private EarlyModelListener(ModelLifecycleStrategy listener) {
        this.listener = listener;
    }

    public static void add(CamelContext context, ModelLifecycleStrategy listener) {
        context.addLifecycleStrategy(new EarlyModelListener(listener));
    }

    @Override
    public void onServiceAdd(CamelContext context, Service service, @Nullable Route route) {
        listen(context);
    }

    @Override
    public void onContextInitializing(CamelContext context) {
        listen(context);
    }

    private void listen(CamelContext context) {
        boolean built = context instanceof BaseService service && !service.isNew();
        Model model = listening.get() || !built
                ? null
                : context.getCamelContextExtension().getContextPlugin(Model.class);
        if (model != null && listening.compareAndSet(false, true)) {
            model.getRouteDefinitions().forEach(listener::onAddRouteDefinition);
            model.addModelLifecycleStrategy(listener);
        }
    }
}
