package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.tracking.Senders;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a collector its new rule and store when its routes change. Open sets stay, if they still make sense. */
final class Reconfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    private final CurrentSetup setup;
    private final OpenSets sets;
    private final Dispatcher dispatcher;
    private final LongSupplier clock;
    private final Function<StorageSettings, Store> durableStores;
    private long startedAt;

    Reconfiguration(
            CurrentSetup setup,
            OpenSets sets,
            Dispatcher dispatcher,
            LongSupplier clock,
            Function<StorageSettings, Store> durableStores) {
        this.setup = setup;
        this.sets = sets;
        this.dispatcher = dispatcher;
        this.clock = clock;
        this.durableStores = durableStores;
    }

    void apply(CollectorLayout next) {
        CollectorLayout previous = setup.layout();
        Settings settings = next.settings();
        if (settings != null) {
            configure(next, settings);
        }
        setup.set(next);
        if (dispatcher.isRunning() && !previous.description().equals(next.description())) {
            logLayout();
        }
    }

    private void configure(CollectorLayout next, Settings settings) {
        Setup before = setup.orNull();
        boolean movesStore = before == null || !storesAlike(before.settings(), settings);
        if (before == null) {
            startedAt = clock.getAsLong();
        } else if (movesStore
                || !before.settings().rule().holdsSetsLike(settings.rule())
                || before.settings().overlaps() != settings.overlaps()
                || (before.layout().correlation() == Correlation.SHARED && next.correlation() == Correlation.RUN)) {
            // The open sets make sense only under the old mode.
            sets.endInMemory();
        }
        Rule rule = settings.toRule(() -> setup.get().layout().roster(), startedAt, dispatcher::isRunning);
        setup.set(new Setup(next, settings, rule, new Senders(next.sends())));
        if (before != null && !before.rule().isTimed() && rule.isTimed()) {
            sets.dispatching(outbox -> sets.memory().updateAll(rule::catchUp, outbox));
        }
        if (movesStore) {
            sets.ifDurable(durable -> durable.database.close());
            StorageSettings storage = settings.storage();
            sets.use(storage == null ? sets.memory() : durableStores.apply(storage));
        }
    }

    private static boolean storesAlike(Settings one, Settings other) {
        return Objects.equals(one.storage(), other.storage()) && (one.storage() == null || one.mode() == other.mode());
    }

    void logLayout() {
        setup.layout().description().ifPresent(text -> LOG.info("{} {}", setup.label(), text));
    }
}
