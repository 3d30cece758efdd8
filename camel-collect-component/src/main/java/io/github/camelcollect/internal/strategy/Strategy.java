package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.options.StrategySettings;
import io.github.camelcollect.internal.wiring.StrategySteps;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A strategy's options, read once there is a context to read them in. */
public final class Strategy {
    private final Supplier<Map<String, Object>> options;
    private volatile @Nullable CamelContext context;
    private volatile @Nullable Combiner combiner;

    public Strategy(Supplier<Map<String, Object>> options) {
        this.options = options;
    }

    /** A bean may get its context before its options, so they are not read yet. */
    void attach(CamelContext attached) {
        StrategySteps steps = StrategySteps.of(attached);
        Combiner known = combiner;
        if (known != null && known.steps() != steps) {
            combiner = null;
        }
        context = attached;
    }

    @Nullable
    CamelContext context() {
        return context;
    }

    Combiner configured() {
        return in(Objects.requireNonNull(context, "A strategy needs a CamelContext. Use it in a route."));
    }

    Combiner in(Exchange exchange) {
        return in(exchange.getContext());
    }

    private Combiner in(CamelContext current) {
        Combiner known = combiner;
        if (known == null || known.context() != current) {
            known = new Combiner(current, StrategySettings.read(current, options.get()));
            combiner = known;
        }
        return known;
    }
}
