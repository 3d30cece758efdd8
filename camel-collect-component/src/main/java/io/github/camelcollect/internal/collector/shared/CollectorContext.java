package io.github.camelcollect.internal.collector.shared;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.EventTimeSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.tracking.SendStepLookup;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What all the parts of one collector share. Its layout and its setup are replaced whenever the routes change. */
public final class CollectorContext {
    public final String name;
    public final String label;
    public final CamelContext camel;
    public final Workers workers;

    /** Gives the time in microseconds since the epoch. */
    public final LongSupplier clock;

    public final MemoryBudget budget;
    public final MemoryBudget.Account account;
    public final Warnings warnings;

    private volatile CollectorLayout layout = CollectorLayout.UNCONSUMED;

    /** The last that was valid. It stays when the route is removed, so that the open sets can still end. */
    private volatile @Nullable Setup setup;

    /** What a collector runs by, from one change of the routes to the next. */
    public record Setup(CollectorLayout layout, Settings settings, Rule rule, SendStepLookup senders) {
        /** Whether its store can go on under these settings. */
        public boolean storesLike(Settings next) {
            return Objects.equals(settings.storage(), next.storage())
                    && (next.storage() == null || settings.mode() == next.mode());
        }

        /** Whether the sets that it has opened can go on under this layout and these settings. */
        public boolean holdsSetsLike(CollectorLayout nextLayout, Settings next) {
            return settings.rule().holdsSetsLike(next.rule())
                    && settings.overlaps() == next.overlaps()
                    && EventTimeSettings.holdSetsAlike(settings.eventTime(), next.eventTime())
                    && !(layout.correlation() == Correlation.SHARED && nextLayout.correlation() == Correlation.RUN);
        }
    }

    public CollectorContext(String name, CamelContext camel, Workers workers, LongSupplier clock, MemoryBudget budget) {
        this.name = name;
        this.camel = camel;
        this.workers = workers;
        this.clock = clock;
        this.budget = budget;
        label = "collect:" + name;
        account = budget.newAccount();
        warnings = new Warnings(label);
    }

    public CollectorLayout layout() {
        return layout;
    }

    /** Why sends to this collector fail, or null if they need not. */
    public @Nullable String problem() {
        return layout.problem(label, camel);
    }

    public @Nullable Setup setupOrNull() {
        return setup;
    }

    public Setup setup() {
        Setup current = setup;
        if (current == null) {
            throw new CollectException(String.valueOf(problem()));
        }
        return current;
    }

    public Settings settings() {
        return setup().settings;
    }

    public Rule rule() {
        return setup().rule;
    }

    public void set(Setup next) {
        setup = next;
    }

    public void set(CollectorLayout next) {
        layout = next;
    }
}
