package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What the routes say about one collector now. It is replaced whenever they change. */
final class CurrentSetup {

    private final String name;
    private final String label;
    private final CamelContext context;
    private volatile CollectorLayout layout = CollectorLayout.UNCONSUMED;
    /** The last that was valid. It stays when the route is removed, so that the open sets can still end. */
    private volatile @Nullable Setup setup;

    CurrentSetup(String name, CamelContext context) {
        this.name = name;
        this.label = "collect:" + name;
        this.context = context;
    }

    String name() {
        return name;
    }

    String label() {
        return label;
    }

    CollectorLayout layout() {
        return layout;
    }

    /** Why sends to this collector fail, or null if they need not. */
    @Nullable
    String problem() {
        return layout.problem(label, context);
    }

    @Nullable
    Setup orNull() {
        return setup;
    }

    Setup get() {
        Setup current = setup;
        if (current == null) {
            throw new CollectException(String.valueOf(problem()));
        }
        return current;
    }

    void set(Setup next) {
        setup = next;
    }

    void set(CollectorLayout next) {
        layout = next;
    }
}
