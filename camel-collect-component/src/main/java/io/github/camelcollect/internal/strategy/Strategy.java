package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.options.StrategySettings;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What stands behind a public strategy: it reads the options once there is a context, and tells Camel's steps apart. */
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
        if (known != null && known.steps() != steps) {
            combiner = null;
        }
        context = attached;
    }

    public @Nullable CamelContext context() {
        return context;
    }

    /** Has wrong options refused now. */
    public void start() {
        if (context != null) {
            settings();
        }
    }

    /** Called by multicast, recipientList and split. */
    public Exchange addBranch(@Nullable Exchange soFar, Exchange branch, Exchange input) {
        FanOut.of(in(input), this, input, soFar != null).add(branch, input);
        return input;
    }

    /** Called by aggregate, which starts from no exchange, and by enrich, which starts from one that holds no group. */
    public Exchange aggregate(@Nullable Exchange old, Exchange next) {
        return old != null && !AggregateAdapter.holdsGroup(old)
                ? Enrichment.combine(in(old), old, next)
                : in(next).aggregates().add(old, next);
    }

    public void timeout(Exchange input, int index, int total) {
        // aggregate() gives no index, and says on the exchange what ended its group.
        if (index >= 0 && !AggregateAdapter.holdsGroup(input)) {
            FanOut.of(in(input), this, input, true).timedOut(total);
        }
    }

    public void completeFanOut(@Nullable Exchange result, Exchange input) {
        completeGroup(result);
        FanOut.complete(in(input), this, result, input);
    }

    public void completeGroup(@Nullable Exchange group) {
        if (group != null && AggregateAdapter.holdsGroup(group)) {
            in(group).aggregates().complete(group);
        }
    }

    public void abandon(Exchange attempt) {
        AggregateAdapter.abandon(attempt);
    }

    public boolean canPreComplete() {
        return settings().set().mode() == Mode.PROPERTY_CHANGE;
    }

    public boolean endsBefore(Exchange old, Exchange next) {
        return in(next).aggregates().endsBefore(old, next);
    }

    StrategySettings settings() {
        return in(Objects.requireNonNull(context, "A strategy needs a CamelContext. Use it in a route."))
                .settings();
    }

    private Combiner in(Exchange exchange) {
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
