package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.options.EventTimeSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.tracking.SendStepLookup;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What the routes say about one collector now. It is replaced whenever they change. */
public final class CurrentSetup {
    public final String name;
    public final String label;

    private final CamelContext context;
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

    public CurrentSetup(String name, CamelContext context) {
        this.name = name;
        this.label = "collect:" + name;
        this.context = context;
    }

    public CollectorLayout layout() {
        return layout;
    }

    /** Why sends to this collector fail, or null if they need not. */
    public @Nullable String problem() {
        return layout.problem(label, context);
    }

    public @Nullable Setup orNull() {
        return setup;
    }

    public Setup get() {
        Setup current = setup;
        if (current == null) {
            throw new CollectException(String.valueOf(problem()));
        }
        return current;
    }

    public void set(Setup next) {
        setup = next;
    }

    public void set(CollectorLayout next) {
        layout = next;
    }
}
