package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.options.StrategySettings;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What stands behind a public strategy: it reads the options once there is a context. */
public final class Strategy {
    private final Supplier<Map<String, Object>> options;
    private volatile @Nullable CamelContext context;
    private volatile @Nullable Combiner combiner;

    public Strategy(Supplier<Map<String, Object>> options) {
        this.options = options;
    }

    /** A bean may get its context before its options, so they are not read yet. */
    public void attach(CamelContext attached, Object facade) {
        StrategyRegistry steps = StrategyRegistry.of(attached);
        steps.register(facade, this);
        Combiner known = combiner;
        if (known != null && known.steps != steps) {
            combiner = null;
        }
        context = attached;
    }

    public @Nullable CamelContext context() {
        return context;
    }

    public StrategySettings settings() {
        return in(Objects.requireNonNull(context, "A strategy needs a CamelContext. Use it in a route.")).settings;
    }

    public Combiner in(CamelContext current) {
        Combiner known = combiner;
        if (known == null || known.context != current) {
            known = new Combiner(this, current, StrategySettings.read(current, options.get()));
            combiner = known;
        }
        return known;
    }
}
